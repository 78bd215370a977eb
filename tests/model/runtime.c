/* Starting and stopping, settings, workers and counters. */
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/kernels.h"
#include "common/process.h"

typedef struct counting {
    vs_runtime *rt;
    vs_field *counts;
    vs_partition *pieces;
} counting;

static counting start_counting(void) {
    vs_runtime *runtime = start_runtime("");
    vs_region *root = vs_region_create(runtime, "root", vs_box1(0, POINTS));
    return (counting){runtime, vs_field_create(root, "counts", VS_INT64),
                      vs_partition_grow(vs_partition_equal(root, 4), POINTS)};
}

static void count(counting counting, int64_t amount) {
    VS_LAUNCH(counting.rt, add, vs_read_write(counting.counts, counting.pieces), BY(amount));
}

static void runtimes_follow_each_other(fixture *f) {
    for (int64_t run = 1; run <= 3; run++) {
        counting only = start_counting();
        count(only, run);
        expect_everywhere(f, only.counts, 4 * run);
        assert_int_equal(vs_stop(only.rt), VS_OK);
    }
}

static void two_runtimes_work_at_once(fixture *f) {
    counting first = start_counting();
    counting second = start_counting();
    for (int round = 0; round < 5; round++) {
        count(first, 1);
        count(second, 2);
    }
    expect_everywhere(f, first.counts, 20);
    vs_on_error(first.rt, NULL, NULL);
    vs_partition_grow(first.pieces, -1);
    assert_int_equal(vs_stop(first.rt), VS_ERROR_ARGUMENT);
    expect_everywhere(f, second.counts, 40);
    assert_int_equal(vs_stop(second.rt), VS_OK);
}

/* Starts with just these settings, whatever the test was started with. */
static vs_runtime *start_with(const char *settings, const char *environment) {
    const char *outer = getenv("VIEWSHED_OPTIONS");
    char *kept = strdup(outer != NULL ? outer : "");
    setenv("VIEWSHED_OPTIONS", environment, 1);
    vs_runtime *runtime = vs_start(settings);
    setenv("VIEWSHED_OPTIONS", kept, 1);
    free(kept);
    return runtime;
}

static int workers_with(const char *settings, const char *environment) {
    vs_runtime *runtime = start_with(settings, environment);
    int workers = vs_workers(runtime);
    assert_int_equal(vs_stop(runtime), VS_OK);
    return workers;
}

static void settings_read_as_people_type_them(fixture *f) {
    (void)f;
    assert_int_equal(workers_with("workers=3", ""), 3);
    assert_int_equal(workers_with(" Workers = 3 , analysis=PAINTER,\n", ""), 3);
    assert_int_equal(workers_with("workers=1,workers=2", ""), 2);
    assert_int_equal(workers_with("workers=3,replay=off", "workers=2"), 2);
    assert_int_equal(workers_with(NULL, "workers=4"), 4);
}

static void expect_bad_setting(const char *settings, const char *environment, const char *named) {
    capture_stderr();
    vs_runtime *runtime = start_with(settings, environment);
    vs_region *root = vs_region_create(runtime, "root", vs_box1(0, 1));
    bool names_it = strstr(vs_error_message(runtime), named) != NULL;
    vs_status status = vs_stop(runtime);
    const char *said = captured_stderr();
    assert_null(root);
    assert_true(names_it);
    assert_int_equal(status, VS_ERROR_SETTING);
    assert_non_null(strstr(said, named));
}

static void a_bad_setting_is_named(fixture *f) {
    (void)f;
    expect_bad_setting("wrokers=2", "", "wrokers");
    expect_bad_setting("", "colour=red", "VIEWSHED_OPTIONS");
    expect_bad_setting("workers", "", "workers");
    expect_bad_setting("workers=0", "", "workers");
    expect_bad_setting("workers=2x", "", "2x");
    expect_bad_setting("workers=99999999999999999999", "", "workers");
    expect_bad_setting("window=-1", "", "window");
    expect_bad_setting("analysis=zbuffer", "", "raycast");
    expect_bad_setting("replay=maybe", "", "maybe");
    expect_bad_setting("workers=2;replay=off", "", "workers");
}

static void default_workers_follow_the_affinity_mask(fixture *f) {
    cpu_set_t allowed;
    cpu_set_t one;
    assert_int_equal(sched_getaffinity(0, sizeof allowed, &allowed), 0);
    int share = CPU_COUNT(&allowed) / f->ranks;
    expect_between(workers_with(NULL, ""), 1, f->ranks == 1 ? share : share + 1);
    cpu_set_t after;
    assert_int_equal(sched_getaffinity(0, sizeof after, &after), 0);
    assert_true(CPU_EQUAL(&after, &allowed));
    CPU_ZERO(&one);
    CPU_SET((size_t)sched_getcpu(), &one);
    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
    int workers = workers_with(NULL, "");
    assert_int_equal(sched_setaffinity(0, sizeof allowed, &allowed), 0);
    assert_int_equal(workers, 1);
}

static void the_launching_thread_is_one_of_the_workers(fixture *f) {
    int64_t before = thread_count();
    for (int workers = 1; workers <= 4; workers += 3) {
        vs_runtime *runtime = start_with(workers == 1 ? "workers=1" : "workers=4", "");
        VS_LAUNCH(runtime, nothing, BY(0));
        expect_ok(f, vs_wait(runtime));
        expect_between(thread_count() - before, workers - 1, workers - 1);
        assert_int_equal(vs_stop(runtime), VS_OK);
    }
}

static void idle_workers_use_no_cpu(fixture *f) {
    VS_LAUNCH(f->rt, add, vs_read_write(f->x, f->halos), BY(1));
    expect_ok(f, vs_wait(f->rt));
    usleep(30000);
    int64_t before = cpu_microseconds();
    usleep(100000);
    expect_between(cpu_microseconds() - before, 0, 5000);
}

static void workers_run_tasks_while_the_program_is_elsewhere(fixture *f) {
    if (f->ranks > 1 || vs_workers(f->rt) == 1) return;
    usleep(20000); /* they are asleep by now */
    atomic_int ran = 0;
    VS_LAUNCH(f->rt, slow_assign, vs_write(f->x, f->all), BY(1));
    VS_LAUNCH(f->rt, tally, vs_read_write(f->x, f->halos), TALLY(&ran));
    assert_true(await_count(&ran, 3));
    expect_ok(f, vs_wait(f->rt));
}

static void counters_count(fixture *f) {
    VS_LAUNCH(f->rt, add, vs_read_write(f->x, f->thirds), BY(1));
    VS_LAUNCH(f->rt, add, vs_read_write(f->x, f->all), BY(1));
    expect_ok(f, vs_wait(f->rt));
    assert_int_equal(vs_count(f->rt, VS_COUNT_LAUNCHES), 2);
    assert_int_equal(sum_over_ranks(f, vs_count(f->rt, VS_COUNT_TASKS)), 4);
    assert_true(vs_count(f->rt, VS_COUNT_RUNTIME_BYTES) > 0);
    for (vs_counter c = VS_COUNT_BYTES_SENT; f->ranks == 1 && c <= VS_COUNT_CONTROL_MESSAGES; c++)
        assert_int_equal(vs_count(f->rt, c), 0);
    assert_int_equal(vs_count(f->rt, (vs_counter)99), 0);
    f->expected_end = vs_error(f->rt);
}

static void cache_pieces_grow_with_the_data(fixture *f) {
    int64_t for_a_gib = vs_cache_pieces(f->rt, 1024 * MIB);
    expect_between(vs_cache_pieces(f->rt, 0), 1, for_a_gib);
    expect_between(for_a_gib, 16, 1 << 18);
    expect_between(vs_cache_pieces(f->rt, INT64_MAX), for_a_gib, VS_MAX_PIECES);
    assert_int_equal(most_over_ranks(f, for_a_gib), for_a_gib);
}

static void a_null_runtime_is_an_error(fixture *f) {
    (void)f;
    assert_int_equal(vs_error(NULL), VS_ERROR_ARGUMENT);
    assert_non_null(vs_error_message(NULL));
    assert_int_equal(vs_stop(NULL), VS_ERROR_ARGUMENT);
    vs_on_error(NULL, NULL, NULL);
    assert_int_equal(vs_count(NULL, VS_COUNT_TASKS), 0);
    assert_int_equal(vs_rank(NULL), 0);
}

const test runtime_tests[] = {TEST(runtimes_follow_each_other),
                              TEST(two_runtimes_work_at_once),
                              TEST_ONCE(settings_read_as_people_type_them),
                              TEST_ONCE(a_bad_setting_is_named),
                              TEST_ONCE(default_workers_follow_the_affinity_mask),
                              TEST_ONCE(the_launching_thread_is_one_of_the_workers),
                              TEST_ONCE(idle_workers_use_no_cpu),
                              TEST_ONCE(workers_run_tasks_while_the_program_is_elsewhere),
                              TEST(counters_count),
                              TEST_ONCE(cache_pieces_grow_with_the_data),
                              TEST_ONCE(a_null_runtime_is_an_error),
                              {0}};
