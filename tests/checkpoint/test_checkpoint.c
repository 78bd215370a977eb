/* Runs on any number of ranks, which all make the same checks. */
#include "sample.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static char path[64], partial[80];
static bool leads; /* this rank is the one that touches files */

static int name_files(void **state) {
    (void)state;
    vs_runtime *runtime = vs_start(NULL);
    leads = vs_rank(runtime) == 0;
    snprintf(path, sizeof path, "on%dranks.h5", vs_ranks(runtime));
    snprintf(partial, sizeof partial, "%s.partial", path);
    return vs_stop(runtime) != VS_OK;
}

static int remove_files(void **state) {
    (void)state;
    if (leads) remove(path);
    return 0;
}

static void save_generation(const field_plan *plans, int64_t generation) {
    sample s = sample_start(plans);
    sample_set(&s, generation, 4);
    sample_save(&s, path, generation);
    stop_with(s.runtime, VS_OK, "");
}

static void any_partition_loads_what_another_saved(void **state) {
    (void)state;
    save_generation(LARGE_FIELDS, 1);
    assert_int_equal(saved_generation(LARGE_FIELDS, path, 7), 1);
    if (leads) assert_int_not_equal(access(partial, F_OK), 0);
}

static void the_fixture_of_version_1_loads(void **state) {
    (void)state;
    assert_int_equal(saved_generation(SMALL_FIELDS, FIXTURE, 3), 42);
}

static void a_load_comes_between_earlier_and_later_tasks(void **state) {
    (void)state;
    sample s = sample_start(SMALL_FIELDS);
    int64_t generation = 0;
    sample_set(&s, 1, 3);
    sample_save(&s, path, 1);
    sample_set(&s, 2, 2);
    sample_load(&s, path, &generation);
    sample_expect(&s, 1, 3);
    stop_with(s.runtime, VS_OK, "");
}

static void parts_load_alone(void **state) {
    (void)state;
    sample s = sample_start((field_plan[]){SMALL_FIELDS[1], {0}});
    int64_t generation = 0;
    vs_load(s.runtime, FIXTURE, NULL, 0, &generation, sizeof generation);
    assert_int_equal(generation, 42);
    vs_load(s.runtime, FIXTURE, s.fields, 1, NULL, 0);
    sample_expect(&s, 42, 2);
    stop_with(s.runtime, VS_OK, "");
}

static void a_checkpoint_may_hold_no_values(void **state) {
    (void)state;
    sample s = sample_start((field_plan[]){{"empty", VS_DOUBLE, 8, {1, {3}, {3}}}, {0}});
    for (int count = 0; count <= 1; count++) {
        vs_save(s.runtime, path, s.fields, count, NULL, 0);
        assert_int_equal(vs_load(s.runtime, path, s.fields, count, NULL, 0), VS_OK);
    }
    sample_load(&s, path, &(int64_t){0});
    stop_with(s.runtime, VS_ERROR_FILE, "it has no blob");
}

/* Every row is spread over all ranks, so most of a rank's share has to come from the others. */
static void no_rank_is_sent_more_than_its_share(void **state) {
    (void)state;
    enum { ROWS = 6, ROW_BYTES = 1 << 20 };
    sample s = sample_start((field_plan[]){{"a", VS_INT8, 1, {2, {0}, {ROWS, ROW_BYTES}}}, {0}});
    const int ranks = vs_ranks(s.runtime);
    sample_set(&s, 1, ranks);
    sample_save(&s, path, 1);
    vs_wait(s.runtime);
    int64_t received = vs_count(s.runtime, VS_COUNT_BYTES_RECEIVED);
    stop_with(s.runtime, VS_OK, "");
    assert_in_range(received, ranks > 1, (ROWS + ranks - 1) / ranks * ROW_BYTES);
}

static void a_thousand_fields_fit(void **state) {
    (void)state;
    enum { COUNT = 1000 };
    static vs_field *fields[COUNT];
    sample s = sample_start(SMALL_FIELDS);
    for (int i = 0; i < COUNT; i++) {
        char name[64];
        snprintf(name, sizeof name, "%0*d", 1 + i % 63, i);
        fields[i] = vs_field_create(s.roots[2], name, VS_INT32);
    }
    const int32_t saved = 7, later = 8;
    int32_t loaded[4];
    VS_FILL(fields[COUNT - 1], s.roots[2], saved);
    vs_save(s.runtime, path, fields, COUNT, NULL, 0);
    VS_FILL(fields[COUNT - 1], s.roots[2], later);
    vs_load(s.runtime, path, fields + COUNT - 1, 1, NULL, 0);
    vs_export(fields[COUNT - 1], SMALL_FIELDS[2].bounds, loaded, NULL);
    stop_with(s.runtime, VS_OK, "");
    assert_int_equal(loaded[3], saved);
}

static void a_mismatch_is_refused(void **state) {
    (void)state;
    static const struct {
        field_plan plan;
        const char *cause;
    } cases[] = {
        {{"other", VS_INT32, 4, {1, {0}, {5}}}, "it has no field 'other'"},
        {{"counts", VS_UINT32, 4, {1, {0}, {5}}}, "its field 'counts' is "},
        {{"counts", VS_BYTES, 4, {1, {0}, {5}}}, "the program's is 4-byte elements on [0, 5)"},
        {{"counts", VS_INT32, 4, {1, {0}, {6}}}, "on [0, 6)"},
        {{"counts", VS_INT32, 4, {1, {1}, {6}}}, "on [1, 6)"},
        {{"counts", VS_INT32, 4, {2, {0, 0}, {5, 1}}}, "on [0, 5) x [0, 1)"},
        {{"records", VS_BYTES, 4, {3, {0, 0, 0}, {2, 1, 2}}}, "is 3-byte elements"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        expect_refusal((field_plan[]){SMALL_FIELDS[0], cases[i].plan, {0}}, FIXTURE,
                       cases[i].cause);

    sample s = sample_start(SMALL_FIELDS);
    vs_load(s.runtime, FIXTURE, NULL, 0, &(int32_t){0}, sizeof(int32_t));
    stop_with(s.runtime, VS_ERROR_FILE, "its blob has 8 bytes, and the program's has 4");
}

static void flip_bit_before_end(long distance) {
    FILE *file = fopen(path, "r+b");
    fseek(file, -distance, SEEK_END);
    int byte = fgetc(file);
    fseek(file, -distance, SEEK_END);
    fputc(byte ^ 1, file);
    fclose(file);
}

static void a_bad_file_is_refused(void **state) {
    (void)state;
    const field_plan plans[] = {SMALL_FIELDS[0], LARGE_FIELDS[0], {0}};
    expect_refusal(plans, "absent.h5", "absent.h5: cannot open: No such file");
    expect_refusal(plans, ".", "not a regular file");
    expect_refusal(plans, __FILE__, "not an HDF5 file");

    save_generation(plans, 1);
    if (leads) flip_bit_before_end(100); /* in the last rank's share */
    expect_refusal(plans, path, "damaged: 'line' does not match its checksum");
    if (leads) assert_int_equal(truncate(path, 1 << 20), 0);
    expect_refusal(plans, path, "it is truncated");
    if (leads) assert_int_equal(truncate(path, 0), 0);
    expect_refusal(plans, path, "it is empty");
}

/* The last rank alone runs out of room, at the start or part of the way through. */
static void a_failed_write_leaves_the_previous_checkpoint(void **state) {
    (void)state;
    const field_plan plans[] = {LARGE_FIELDS[0], {0}};
    save_generation(plans, 1);
    signal(SIGXFSZ, SIG_IGN);
    for (rlim_t room = 100; room < 5000000; room *= 200) {
        sample s = sample_start(plans);
        sample_set(&s, 2, 3);
        struct rlimit usual;
        getrlimit(RLIMIT_FSIZE, &usual);
        if (vs_rank(s.runtime) == vs_ranks(s.runtime) - 1)
            setrlimit(RLIMIT_FSIZE, &(struct rlimit){room, usual.rlim_max});
        vs_status status = sample_save(&s, path, 2);
        setrlimit(RLIMIT_FSIZE, &usual);
        assert_int_equal(status, VS_ERROR_FILE);
        stop_with(s.runtime, VS_ERROR_FILE, "cannot write: File too large");
        assert_int_equal(saved_generation(plans, path, 2), 1);
        if (leads) assert_int_not_equal(access(partial, F_OK), 0);
    }
}

static void one_program_saves_to_a_path_at_a_time(void **state) {
    (void)state;
    FILE *other = leads ? fopen(partial, "w") : NULL;
    if (other) flock(fileno(other), LOCK_EX);
    sample s = sample_start(SMALL_FIELDS);
    sample_save(&s, path, 1);
    stop_with(s.runtime, VS_ERROR_FILE, "another program is saving to it");

    if (other) fclose(other);
    save_generation(SMALL_FIELDS, 2);
    assert_int_equal(saved_generation(SMALL_FIELDS, path, 1), 2);
}

static int give_up(vs_task *task) { return vs_task_fail(task, "gave up"); }

static void only_what_an_error_spared_is_saved(void **state) {
    (void)state;
    sample s = sample_start(SMALL_FIELDS);
    sample_set(&s, 5, 3);
    vs_field *lost = vs_field_create(s.roots[0], "lost", VS_DOUBLE);
    VS_LAUNCH(s.runtime, give_up, vs_write(lost, s.roots[0]));
    assert_int_equal(vs_wait(s.runtime), VS_ERROR_TASK);
    assert_int_equal(sample_save(&s, path, 5), VS_OK);
    assert_int_equal(vs_save(s.runtime, path, &lost, 1, NULL, 0), VS_ERROR_TASK);
    stop_with(s.runtime, VS_ERROR_TASK, "gave up");
    assert_int_equal(saved_generation(SMALL_FIELDS, path, 2), 5);
}

static void bad_arguments_are_refused(void **state) {
    (void)state;
    static const struct {
        const char *name, *path;
        int count;
        size_t blob_size;
        vs_status status;
        const char *cause;
    } cases[] = {
        {"grid", "unused.h5", 2, 0, VS_ERROR_ARGUMENT, "two of the fields are named 'grid'"},
        {"a/b", "unused.h5", 2, 0, VS_ERROR_ARGUMENT, "'a/b' cannot name a dataset"},
        {"_blob", "unused.h5", 2, 0, VS_ERROR_ARGUMENT, "'_blob' cannot name a dataset"},
        {"fine", NULL, 2, 0, VS_ERROR_ARGUMENT, "the path is NULL"},
        {"fine", "unused.h5", -1, 0, VS_ERROR_ARGUMENT, "negative"},
        {"fine", "unused.h5", 2, 1, VS_ERROR_ARGUMENT, "the blob is NULL"},
        {"fine", "unused.h5", 2, VS_MAX_BLOB + 1, VS_ERROR_LIMIT, "past the limit"},
        {"fine", "unused.h5", VS_MAX_SAVED_FIELDS + 1, 0, VS_ERROR_LIMIT, "more than the limit"},
        {"fine", "absent/unused.h5", 2, 0, VS_ERROR_FILE, "No such file or directory"},
        {"fine", ".", 2, 0, VS_ERROR_FILE, "not a regular file"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        sample s = sample_start(SMALL_FIELDS);
        vs_field *fields[] = {s.fields[0], vs_field_create(s.roots[1], cases[i].name, VS_INT8)};
        assert_int_equal(
            vs_save(s.runtime, cases[i].path, fields, cases[i].count, NULL, cases[i].blob_size),
            cases[i].status);
        stop_with(s.runtime, cases[i].status, cases[i].cause);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_partition_loads_what_another_saved),
        cmocka_unit_test(the_fixture_of_version_1_loads),
        cmocka_unit_test(a_load_comes_between_earlier_and_later_tasks),
        cmocka_unit_test(parts_load_alone),
        cmocka_unit_test(a_checkpoint_may_hold_no_values),
        cmocka_unit_test(no_rank_is_sent_more_than_its_share),
        cmocka_unit_test(a_thousand_fields_fit),
        cmocka_unit_test(a_mismatch_is_refused),
        cmocka_unit_test(a_bad_file_is_refused),
        cmocka_unit_test(a_failed_write_leaves_the_previous_checkpoint),
        cmocka_unit_test(one_program_saves_to_a_path_at_a_time),
        cmocka_unit_test(only_what_an_error_spared_is_saved),
        cmocka_unit_test(bad_arguments_are_refused),
    };
    return cmocka_run_group_tests(tests, name_files, remove_files);
}
