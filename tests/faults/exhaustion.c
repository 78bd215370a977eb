/* Running out of memory, of threads, or of patience. */
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "common/kernels.h"
#include "common/process.h"
#include "scarcity.h"

enum { LENGTH = 600, PIECES = 40, ROUNDS = 12 };

static int delegate(vs_task *task) {
    vs_region *whole = vs_task_region(task, 0, vs_task_bounds(task, 0));
    VS_SPAWN(task, add, vs_reduce(vs_task_field(task, 0), whole, VS_SUM), BY(1));
    VS_SPAWN(task, multiply, vs_read_write(vs_task_field(task, 0), whole), BY(1));
    return 0;
}

static int mix_in_half(vs_task *task, vs_box run) {
    int64_t *x = VS_DATA(int64_t, task, 0);
    for (int64_t i = run.lo[0]; i < run.hi[0]; i++) x[i] ^= x[i / 2] / 3;
    return 0;
}

static void sweep_twice(vs_region *all, vs_field *x, int64_t *room) {
    vs_field *half = vs_field_create(all, "half", VS_INT64);
    for (int i = 0; i < LENGTH; i++) room[i] = i / 2;
    vs_import(half, vs_box1(0, LENGTH), room, NULL);
    vs_loop_shape shapes[] = {vs_shape_divisor(2), vs_shape_points(half)};
    for (int i = 0; i < 2; i++) {
        shapes[i].grain = 64;
        VS_WAVEFRONT(all, vs_box1(LENGTH / 4, LENGTH), shapes[i], mix_in_half, vs_recurrence(x));
    }
}

/* Uses every part of the library. Returns the status of the export that gives `values`. */
static vs_status use_everything(vs_runtime *rt, int64_t *values) {
    vs_box bounds = vs_box1(0, LENGTH);
    vs_region *all = vs_region_create(rt, "all", bounds);
    vs_field *x = vs_field_create(all, "x", VS_INT64);
    vs_field *index = vs_field_create(all, "index", VS_INT64);
    vs_partition *own = vs_partition_equal(all, PIECES);
    vs_partition *halos = vs_partition_grow(own, 2);
    for (int i = 0; i < LENGTH; i++) values[i] = i * 7 % PIECES;
    vs_import(index, bounds, values, NULL);
    vs_partition *colours = vs_partition_by_colour(all, index, PIECES);
    vs_partition *ghosts = vs_partition_union(vs_partition_image(all, index, own),
                                              vs_partition_preimage(all, index, halos));
    VS_FILL(x, colours, (int64_t){1});
    for (int round = 0; round < ROUNDS; round++) {
        VS_LAUNCH(rt, add, vs_reduce(x, ghosts, VS_SUM), BY(round));
        vs_future *sum = VS_LAUNCH(rt, total, vs_read(index, halos), SUMMED);
        VS_LAUNCH(rt, add_input, vs_read_write(x, own), vs_input(sum));
        vs_future_destroy(sum);
    }
    VS_LAUNCH(rt, delegate, vs_read_write(x, colours));
    vs_partition_destroy(vs_regroup(own, index, PIECES, &x, 1, NULL));
    VS_COPY(x, vs_region_box(all, vs_box1(1, LENGTH)), x,
            vs_region_box(all, vs_box1(0, LENGTH - 1)));
    sweep_twice(all, x, values);
    vs_field_destroy(index);
    vs_evict(x, all);
    return vs_export(x, bounds, values, NULL);
}

/* Returns whether anything was refused. Whatever is reported as done must be right. */
static bool run_in_scarcity(const char *settings, int64_t granted, bool for_good,
                            const int64_t *expected) {
    static int64_t values[LENGTH];
    holdings before = held();
    capture_stderr();
    refuse_after(granted, for_good);
    vs_runtime *runtime = vs_start(settings);
    vs_status exported = runtime != NULL ? use_everything(runtime, values) : VS_ERROR_MEMORY;
    vs_status status = runtime != NULL ? vs_stop(runtime) : VS_ERROR_MEMORY;
    bool refused = stop_refusing();
    const char *said = captured_stderr();
    holdings after = held();

    const char *problem = NULL;
    if (status != VS_OK && (status != VS_ERROR_MEMORY || !refused)) problem = "the wrong status";
    if (status != VS_OK && runtime != NULL && strlen(said) == 0) problem = "no message";
    if (status == VS_OK && (exported != VS_OK || memcmp(values, expected, sizeof values) != 0))
        problem = "wrong values and no error";
    if (after.blocks != before.blocks) problem = "a leaked block";
    if (after.mapped_bytes != before.mapped_bytes) problem = "a leaked mapping";
    if (after.threads != before.threads) problem = "a leaked thread";
    if (problem != NULL)
        fail_msg("refusing request %" PRId64 "%s gives %s: status %d, %s", granted,
                 for_good ? " and all later ones" : "", problem, status, said);
    return refused;
}

static void refuse_each_request(fixture *f, const char *settings) {
    enum { EVERY_ONE_UP_TO = 60 };
    const int64_t density = sanitized() ? 6 : 16; /* there, the heap makes many more requests */
    static int64_t expected[LENGTH];
    expect_ok(f, use_everything(f->rt, expected));
    expect_ok(f, vs_wait(f->rt));
    int64_t granted = 0;
    while (run_in_scarcity(settings, granted, false, expected) +
               run_in_scarcity(settings, granted, true, expected) >
           0)
        granted += granted < EVERY_ONE_UP_TO ? 1 : scaled(1 + granted / density, 1);
    print_message("%" PRId64 " requests\n", granted);
    assert_true(granted > 10);
}

static void each_request_may_be_refused(fixture *f) { refuse_each_request(f, current_settings()); }

static void checking_and_reporting_may_run_short(fixture *f) {
    refuse_each_request(f, "workers=2,check=on");
    refuse_each_request(f, "workers=2,report=/dev/null,trace=/dev/null,graph=/dev/null");
}

static void a_field_too_large_for_the_machine_is_an_error(fixture *f) {
    const int64_t lengths[] = {VS_MAX_POINTS, INT64_C(1) << 50};
    for (int i = 0; i < 2; i++) {
        vs_region *root = vs_region_create(f->rt, "vast", vs_box1(0, lengths[i]));
        assert_null(vs_field_create(root, "too much", VS_DOUBLE));
        expect_error(f, VS_ERROR_MEMORY, "too much");
        expect_everywhere(f, f->x, 0);
        restart(f, "");
    }
}

/* The address range can be had, but touching it would get the process killed. */
static void a_piece_too_large_for_the_machine_is_an_error(fixture *f) {
    int64_t memory = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    vs_region *root = vs_region_create(f->rt, "vast", vs_box1(0, memory));
    vs_field *field = vs_field_create(root, "too much", VS_DOUBLE);
    VS_LAUNCH(f->rt, nothing, vs_write(field, vs_partition_equal(root, 2)));
    assert_int_equal(vs_wait(f->rt), VS_ERROR_MEMORY);
    expect_error(f, VS_ERROR_MEMORY, "too much");
}

static int dawdle(vs_task *task) {
    tally(task);
    usleep(2400000);
    return 0;
}

static void a_stalled_wait_says_once_what_it_waits_for(fixture *f) {
    restart(f, "workers=2,stall=1");
    atomic_int started = 0;
    VS_LAUNCH(f->rt, dawdle, vs_read_write(f->x, f->all), TALLY(&started));
    VS_LAUNCH(f->rt, add, vs_read_write(f->x, f->thirds), BY(1));
    assert_true(await_count(&started, 1));
    capture_stderr();
    vs_status status = vs_wait(f->rt);
    const char *said = captured_stderr();
    expect_ok(f, status);
    assert_non_null(strstr(said, "dawdle"));
    assert_non_null(strstr(said, "exhaustion.c"));
    assert_ptr_equal(strchr(said, '\n'), said + strlen(said) - 1);
    expect_everywhere(f, f->x, 1);
}

int main(int argc, char **argv) {
    static const test tests[] = {TEST(each_request_may_be_refused),
                                 TEST_ONCE(checking_and_reporting_may_run_short),
                                 TEST_ONCE(a_field_too_large_for_the_machine_is_an_error),
                                 TEST_ONCE(a_piece_too_large_for_the_machine_is_an_error),
                                 TEST_ONCE(a_stalled_wait_says_once_what_it_waits_for),
                                 {0}};
    return run_suites(argc, argv, (const test *const[]){tests, NULL});
}
