/* Levels and launches of known loops, their order against other tasks, and how they fail. */
#include "loops.h"

#include <stdlib.h>

enum { SIZE = 1000, MILLION = 1000000 };

typedef struct counts {
    int64_t levels, launches;
} counts;

static counts count(vs_region *root, vs_box range, vs_loop_shape shape) {
    vs_schedule *schedule = vs_schedule_create(root, range, shape);
    assert_non_null(schedule);
    counts found = {vs_schedule_levels(schedule), vs_schedule_launches(schedule)};
    vs_schedule_destroy(schedule);
    return found;
}

static void assert_counts(counts found, int64_t levels, int64_t launches) {
    assert_int_equal(found.levels, levels);
    assert_int_equal(found.launches, launches);
}

static void closed_forms_have_the_expected_levels(void **state) {
    (void)state;
    vs_runtime *runtime = start_quietly(NULL);
    vs_region *line =
        vs_region_create(runtime, "line", vs_box1(-VS_MAX_POINTS / 2, VS_MAX_POINTS / 2));
    vs_loop_shape halves = vs_shape_divisor(2);
    counts million = count(line, vs_box1(0, MILLION), halves);
    assert_int_equal(million.levels, 21);
    assert_in_range(million.launches, 5, 20);
    assert_counts(count(line, vs_box1(0, MILLION), with_grain(halves, 1)), 21, 20);
    assert_counts(count(line, vs_box1(0, 100), halves), 8, 1);
    assert_counts(count(line, vs_box1(5, 5), halves), 0, 0);
    assert_counts(count(line, vs_box1(0, 1 + 3 + 9), vs_shape_reverse(vs_shape_heap(3))), 3, 1);
    assert_counts(count(line, vs_box1(1, SIZE), vs_shape_divisor(INT64_MAX)), 1, 1);
    assert_int_equal(count(line, vs_region_bounds(line), halves).levels, 62 + 1 + 61);

    const int64_t previous[] = {-1, -2}, far[] = {-100000};
    assert_counts(count(line, vs_box1(0, VS_MAX_POINTS / 2), vs_shape_offsets(previous, 2)),
                  VS_MAX_POINTS / 2, 1);
    assert_counts(count(line, vs_box1(0, MILLION), vs_shape_offsets(far, 1)), 10, 10);
    assert_int_equal(count(line, vs_box1(0, VS_MAX_POINTS / 2), vs_shape_offsets(far, 1)).launches,
                     1);
    assert_int_equal(vs_stop(runtime), VS_OK);
}

static void large_tables_are_tiled_and_small_ones_are_not(void **state) {
    (void)state;
    vs_runtime *runtime = start_quietly(NULL);
    const int64_t side = INT64_C(1) << 31, offsets[] = {-1, 0, 0, -1};
    vs_region *table = vs_region_create(runtime, "table", vs_box2(0, side, 0, side));
    vs_loop_shape shape = vs_shape_offsets(offsets, 2);
    assert_counts(count(table, vs_box2(0, 50, 0, 50), shape), 1, 1);
    assert_in_range(count(table, vs_box2(0, 20000, 0, 20000), shape).launches, 30, 1000);
    assert_in_range(count(table, vs_region_bounds(table), shape).launches, 30, 10000);
    assert_int_equal(vs_stop(runtime), VS_OK);
}

static void inspection_finds_chains_and_depths(void **state) {
    (void)state;
    vs_runtime *runtime = start_quietly(NULL);
    vs_region *root = vs_region_create(runtime, "root", vs_box1(0, SIZE));
    int64_t sources[SIZE], order[SIZE];
    for (int64_t i = 0; i < SIZE; i++) sources[i] = i - 10;
    vs_loop_shape tens = vs_shape_points(field_of(root, "sources", sources));
    assert_counts(count(root, vs_box1(0, SIZE), tens), SIZE / 10, 1);

    for (int64_t i = 0; i < SIZE; i++) sources[i] = i % 2 ? i : i + 1;
    vs_loop_shape odd_first = with_grain(vs_shape_points(field_of(root, "sources", sources)), 1);
    vs_schedule *schedule = vs_schedule_create(root, vs_box1(0, SIZE), odd_first);
    assert_int_equal(vs_schedule_levels(schedule), 2);
    assert_int_equal(vs_schedule_order(schedule, order), VS_OK);
    for (int64_t k = 0; k < SIZE; k++)
        assert_int_equal(order[k], k < SIZE / 2 ? 2 * k + 1 : 2 * k - SIZE);
    assert_int_equal(vs_stop(runtime), VS_OK);
}

/* Lines of 1000 rows, in which a row needs the one before it and the one in the line above. */
static void a_grid_in_natural_order_gets_levels_of_blocks(void **state) {
    (void)state;
    enum { LINES = 50, ROWS = LINES * SIZE };
    static vs_range ranges[ROWS];
    static int64_t sources[2 * ROWS], order[ROWS];
    for (int64_t i = 0; i < ROWS; i++) {
        ranges[i] = (vs_range){2 * i, 2 * i + 2};
        sources[2 * i] = i - SIZE;
        sources[2 * i + 1] = i % SIZE ? i - 1 : -1;
    }
    vs_runtime *runtime = start_quietly(NULL);
    vs_region *rows = vs_region_create(runtime, "rows", vs_box1(0, ROWS));
    vs_region *entries = vs_region_create(runtime, "entries", vs_box1(0, 2 * ROWS));
    vs_loop_shape shape =
        vs_shape_rows(field_of_ranges(rows, ranges), field_of(entries, "columns", sources));
    vs_schedule *schedule = vs_schedule_create(rows, vs_box1(0, ROWS), with_grain(shape, 128));
    assert_in_range(vs_schedule_launches(schedule), LINES, 2 * LINES);
    vs_schedule_order(schedule, order);
    int64_t jumps = 0;
    for (int64_t k = 1; k < ROWS; k++) jumps += order[k] != order[k - 1] + 1;
    assert_in_range(jumps, LINES, ROWS / 16);
    assert_int_equal(vs_stop(runtime), VS_OK);
}

static int write_then_read_half(vs_task *task, vs_box run) {
    int64_t *r = VS_DATA(int64_t, task, 0);
    for (int64_t i = run.lo[0]; i < run.hi[0]; i++) {
        r[i] += 3 * i + 1;
        r[i] += r[i / 2];
    }
    return 0;
}

static void halves_from_zero_and_from_a_negative_start(void **state) {
    (void)state;
    static const char *const settings[] = {"workers=3", "workers=1", "analysis=warnock",
                                           "analysis=painter"};
    for (int trial = 0; trial < 16; trial++) {
        const int64_t start = trial % 2 ? -37 : 0, size = 50 - start;
        int64_t expected[SIZE], actual[SIZE], *r = expected - start;
        for (int64_t i = start; i < 50; i++) r[i] = i * i + 5;
        vs_runtime *runtime = start_quietly(settings[trial / 4]);
        vs_box all = vs_box1(start, 50);
        vs_region *root = vs_region_create(runtime, "root", all);
        vs_field *field = field_of(root, "r", expected);
        VS_WAVEFRONT(root, all, with_grain(vs_shape_divisor(2), trial / 2 % 2),
                     write_then_read_half, vs_recurrence(field));
        vs_export(field, all, actual, NULL);
        assert_int_equal(vs_stop(runtime), VS_OK);
        for (int64_t i = start; i < 50; i++) {
            r[i] += 3 * i + 1;
            r[i] += r[i / 2];
        }
        assert_memory_equal(actual, expected, (size_t)size * sizeof *actual);
    }
}

static int sum(vs_task *task) {
    const int64_t *values = VS_DATA(const int64_t, task, 0);
    int64_t total = 0;
    VS_FOR_POINTS (i, task, 0) total += values[i];
    VS_RESULT(int64_t, task) = total;
    return 0;
}

static int step_from_parent(vs_task *task, vs_box run) {
    int64_t *r = VS_DATA(int64_t, task, 0), *copy = VS_DATA(int64_t, task, 1);
    for (int64_t i = run.lo[0]; i < run.hi[0]; i++)
        copy[i] = r[i] += r[i / 2] + VS_INPUT(int64_t, task, 0);
    return 0;
}

static void a_loop_is_ordered_against_other_tasks(void **state) {
    (void)state;
    vs_runtime *runtime = start_quietly(NULL);
    vs_region *root = vs_region_create(runtime, "root", vs_box1(0, 1024));
    vs_partition *pieces = vs_partition_equal(root, 7);
    vs_field *r = vs_field_create(root, "r", VS_INT64),
             *copy = vs_field_create(root, "copy", VS_INT64);
    int64_t one = 1, total = 0;
    VS_FILL(r, pieces, one);
    vs_future *size = VS_LAUNCH(runtime, sum, vs_read(r, pieces), vs_returns(VS_INT64, VS_SUM));
    VS_WAVEFRONT(root, vs_box1(1, 1024), with_grain(vs_shape_divisor(2), 4), step_from_parent,
                 vs_recurrence(r), vs_write_at(copy, VS_AT_INDEX), vs_input(size));
    vs_future_destroy(size);
    VS_FILL(r, pieces, one);
    vs_future_wait(VS_LAUNCH(runtime, sum, vs_read(copy, pieces), vs_returns(VS_INT64, VS_SUM)),
                   &total, sizeof total);
    /* An index of k bits gets 1 + 1025 k, and the bits of 1 to 1023 add up to 9217. */
    assert_int_equal(total, 1023 + 1025 * 9217);
    assert_int_equal(vs_stop(runtime), VS_OK);
}

static int add_source(vs_task *task, vs_box run) {
    const int64_t c = *VS_ARGS_OF(int64_t, task);
    uint64_t *r = VS_DATA(uint64_t, task, 0);
    for (int64_t i = run.lo[0]; i < run.hi[0]; i++) r[i] += 1 + r[i / c];
    return 0;
}

/* Some calls are alike but for one number, and there are more of them than schedules are kept. */
static void repeated_loops_replay_and_stay_apart(void **state) {
    (void)state;
    vs_runtime *runtime = start_quietly(NULL);
    vs_region *root = vs_region_create(runtime, "root", vs_box1(0, SIZE));
    vs_field *field = vs_field_create(root, "r", VS_UINT64);
    uint64_t expected[SIZE] = {0}, actual[SIZE];
    for (int step = 0; step < 40; step++) {
        const int64_t c = step < 20 ? 3 - step % 2 : 9, end = SIZE - (step < 20 ? step / 2 % 5 : 0);
        VS_WAVEFRONT(root, vs_box1(1, end), with_grain(vs_shape_divisor(c), 100), add_source,
                     vs_recurrence(field), VS_ARGS(c));
        for (int64_t i = 1; i < end; i++) expected[i] += 1 + expected[i / c];
    }
    assert_true(vs_count(runtime, VS_COUNT_LAUNCHES_REPLAYED) > 0);
    vs_export(field, vs_box1(0, SIZE), actual, NULL);
    assert_int_equal(vs_stop(runtime), VS_OK);
    assert_memory_equal(actual, expected, sizeof actual);
}

static int do_nothing(vs_task *task, vs_box run) {
    (void)task;
    (void)run;
    return 0;
}

static void memory_is_flat_while_roots_and_ranges_change(void **state) {
    (void)state;
    enum { STEPS = 12000 };
    vs_runtime *runtime = start_quietly(NULL);
    vs_region *root = vs_region_create(runtime, "root", vs_box1(0, MILLION));
    int64_t peaks[2] = {0};
    if (vs_ranks(runtime) > 1) { /* too slow where ranks share cores */
        vs_stop(runtime);
        skip();
    }
    for (int step = 0; step < STEPS; step++) {
        vs_region *side = vs_region_create(runtime, "side", vs_box1(0, MILLION));
        vs_field *letters = vs_field_create(side, "letters", VS_INT8);
        VS_WAVEFRONT(root, vs_box1(0, step % 2 ? 9 : step), vs_shape_heap(2), do_nothing,
                     vs_read_at(letters, VS_AT_AXIS0));
        vs_field_destroy(letters);
        vs_region_destroy(side);
        int64_t held = vs_count(runtime, VS_COUNT_RUNTIME_BYTES), *peak = &peaks[2 * step / STEPS];
        if (held > *peak) *peak = held;
    }
    assert_int_equal(vs_stop(runtime), VS_OK);
    assert_true(peaks[1] <= peaks[0] + peaks[0] / 4);
}

static int mark_or_fail(vs_task *task, vs_box run) {
    int64_t *done = VS_DATA(int64_t, task, 0);
    for (int64_t i = run.lo[0]; i < run.hi[0]; i++) {
        if (i == 20 || i == 300 || i == 310 || i == 500)
            return vs_task_fail_at(task, (int64_t[]){i}, "%d%% wrong", 100);
        done[i] = 1;
    }
    return 0;
}

/* Each order meets the level from 256 to 511 before any other that fails. */
static void a_failure_ends_the_loop_at_its_level(void **state) {
    (void)state;
    static const int64_t grains[] = {0, 1, 16, 128, 200};
    for (int trial = 0; trial < 10; trial++) {
        const bool up = trial % 2;
        vs_loop_shape shape = with_grain(vs_shape_divisor(2), grains[trial / 2]);
        const int64_t start = up ? 0 : 21;
        vs_runtime *runtime = start_quietly(NULL);
        vs_region *root = vs_region_create(runtime, "root", vs_box1(0, SIZE));
        vs_field *field = vs_field_create(root, "done", VS_INT64);
        VS_WAVEFRONT(root, vs_box1(start, SIZE), up ? vs_shape_reverse(shape) : shape, mark_or_fail,
                     vs_recurrence(field));
        int64_t done[SIZE];
        assert_int_equal(read_back(field, root, done), VS_ERROR_TASK);
        assert_contains(vs_error_message(runtime), "mark_or_fail");
        stop_with(runtime, VS_ERROR_TASK, "index 300: 100% wrong");
        for (int64_t i = start; i < 256; i++) assert_int_equal(done[i], !up);
        for (int64_t i = 512; i < SIZE; i++) assert_int_equal(done[i], up);
    }
}

static int fail_silently(vs_task *task, vs_box run) {
    (void)task;
    return run.hi[0] > 3 ? 7 : 0;
}

static void a_failure_without_an_index_names_the_run(void **state) {
    (void)state;
    vs_runtime *runtime = start_quietly(NULL);
    vs_region *root = vs_region_create(runtime, "root", vs_box1(0, 9));
    VS_WAVEFRONT(root, vs_box1(2, 9), vs_shape_divisor(2), fail_silently,
                 vs_recurrence(vs_field_create(root, "r", VS_INT64)));
    stop_with(runtime, VS_ERROR_TASK, "run from 2 to 8");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(closed_forms_have_the_expected_levels),
        cmocka_unit_test(large_tables_are_tiled_and_small_ones_are_not),
        cmocka_unit_test(inspection_finds_chains_and_depths),
        cmocka_unit_test(a_grid_in_natural_order_gets_levels_of_blocks),
        cmocka_unit_test(halves_from_zero_and_from_a_negative_start),
        cmocka_unit_test(a_loop_is_ordered_against_other_tasks),
        cmocka_unit_test(repeated_loops_replay_and_stay_apart),
        cmocka_unit_test(memory_is_flat_while_roots_and_ranges_change),
        cmocka_unit_test(a_failure_ends_the_loop_at_its_level),
        cmocka_unit_test(a_failure_without_an_index_names_the_run),
    };
    prepare_ranks();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
