/* What is refused before anything runs, and the reason given. */
#include "loops.h"

enum { SIZE = 8 };

static vs_runtime *runtime;
static vs_region *line, *square;
static vs_field *values;

static void begin(void) {
    runtime = start_quietly("workers=1");
    line = vs_region_create(runtime, "line", vs_box1(0, SIZE));
    square = vs_region_create(runtime, "square", vs_box2(0, SIZE, 0, SIZE));
    values = vs_field_create(line, "values", VS_INT64);
}

static int never_runs(vs_task *task, vs_box run) {
    (void)task;
    (void)run;
    fail();
    return 1;
}

static void end_refused(vs_status returned, vs_status status, const char *reason) {
    assert_int_equal(returned, status);
    stop_with(runtime, status, reason);
}

/* Each argument is evaluated in a fresh runtime. */
#define REFUSED(root, range, shape, status, reason)                                                \
    (begin(),                                                                                      \
     end_refused(VS_WAVEFRONT(root, range, shape, never_runs, VS_ARGS(line)), status, reason))
#define REFUSED_SHAPE(root, shape, reason)                                                         \
    REFUSED(root, vs_region_bounds(root), shape, VS_ERROR_ARGUMENT, reason)
#define REFUSED_USES(reason, ...)                                                                  \
    (begin(), end_refused(VS_WAVEFRONT(line, vs_box1(0, SIZE), vs_shape_divisor(2), never_runs,    \
                                       __VA_ARGS__),                                               \
                          VS_ERROR_ARGUMENT, reason))

static vs_region *root_of(vs_box bounds) { return vs_region_create(runtime, "root", bounds); }

static void divisors_that_give_no_levels(void **state) {
    (void)state;
    REFUSED_SHAPE(line, vs_shape_divisor(1), "divisor 1 gives no levels");
    REFUSED_SHAPE(line, vs_shape_heap(0), "divisor 0");
    REFUSED_SHAPE(line, vs_shape_divisors((int64_t[]){2, -3}, 2), "divisor -3");
    REFUSED_SHAPE(line, vs_shape_divisors(NULL, 2), "NULL");
    REFUSED_SHAPE(line, vs_shape_divisors((int64_t[]){2}, 0), "no divisor");
    REFUSED_SHAPE(square, vs_shape_divisor(2), "1-D");
    REFUSED(root_of(vs_box1(-4, 4)), vs_box1(-4, 4), vs_shape_reverse(vs_shape_divisor(2)),
            VS_ERROR_ARGUMENT, "negative");
}

static void offsets_that_point_forward(void **state) {
    (void)state;
    REFUSED_SHAPE(line, vs_shape_offsets((int64_t[]){-1, 2}, 2), "offset 2 points forward");
    REFUSED_SHAPE(square, vs_shape_offsets((int64_t[]){-1, 1, 0, 1}, 2), "(0, 1) points forward");
    REFUSED_SHAPE(square, vs_shape_offsets((int64_t[]){1, -1}, 1), "(1, -1) points forward");
    REFUSED_SHAPE(line, vs_shape_reverse(vs_shape_offsets((int64_t[]){-1}, 1)), "reversed");
    REFUSED(line, vs_box1(0, SIZE), vs_shape_offsets((int64_t[]){-1}, VS_MAX_SHAPE + 1),
            VS_ERROR_LIMIT, "limit");
}

static void arithmetic_that_would_overflow(void **state) {
    (void)state;
    vs_box huge = vs_box1(0, VS_MAX_POINTS), low = vs_box1(-5, 5);
    REFUSED(root_of(huge), huge, vs_shape_reverse(vs_shape_heap(4)), VS_ERROR_LIMIT, "overflow");
    REFUSED(root_of(low), low, vs_shape_offsets((int64_t[]){INT64_MIN}, 1), VS_ERROR_LIMIT,
            "overflow");
    REFUSED(root_of(low), low, vs_shape_stencil((int64_t[]){-INT64_MAX + 2}, 1), VS_ERROR_LIMIT,
            "overflow");
}

static void ranges_that_do_not_fit(void **state) {
    (void)state;
    vs_loop_shape halves = vs_shape_divisor(2);
    REFUSED(line, vs_box1(0, SIZE + 1), halves, VS_ERROR_ARGUMENT, "outside");
    REFUSED(line, vs_box2(0, 1, 0, 1), halves, VS_ERROR_ARGUMENT, "axes");
    REFUSED(vs_region_box(line, vs_box1(1, 3)), vs_box1(1, 3), halves, VS_ERROR_ARGUMENT, "root");
    REFUSED_SHAPE(line, with_grain(halves, -1), "grain");
}

static vs_loop_shape pointing(const int64_t *points) {
    return vs_shape_points(field_of(line, "parent", points));
}

static void structures_that_are_broken(void **state) {
    (void)state;
    /* Index 1 leads to the cycle 4, 6, 5 without being on it. */
    const int64_t cycle[SIZE] = {0, 6, 1, 2, 6, 4, 5, -1}, astray[SIZE] = {0, 0, 0, 99};
    REFUSED_SHAPE(line, pointing(cycle), "index 4 is on a cycle");
    REFUSED_SHAPE(line, vs_shape_reverse(pointing(cycle)), "index 4 is on a cycle");
    REFUSED_SHAPE(line, pointing(astray), "index 3 needs 99");
    REFUSED_SHAPE(line, vs_shape_points(vs_field_create(line, "real", VS_DOUBLE)), "integer");
    REFUSED_SHAPE(line, vs_shape_points(vs_field_create(root_of(vs_box1(0, SIZE)), "f", VS_INT64)),
                  "root");
    REFUSED_SHAPE(line, vs_shape_points(NULL), "NULL");
    REFUSED_SHAPE(line, vs_shape_rows(values, values), "vs_range");
    const vs_range rows[SIZE] = {{0, 1}, {1, 2}, {2, SIZE + 1}};
    REFUSED_SHAPE(line, vs_shape_rows(field_of_ranges(line, rows), values), "entries of index 2");
}

static void uses_that_chunking_would_change(void **state) {
    (void)state;
    REFUSED_USES("may only be read", vs_read_write(values, line));
    REFUSED_USES("may only be read", vs_reduce(values, line, VS_SUM));
    REFUSED_USES("partition", vs_read(values, vs_partition_equal(line, 2)));
    REFUSED_USES("result", vs_recurrence(values), vs_returns(VS_INT64, VS_SUM));
    REFUSED_USES("named once", vs_read(values, line), vs_recurrence(values));
    REFUSED_USES("cannot be changed", vs_write_at(values, VS_AT_SOURCES));
    REFUSED_USES("VS_AT_ENTRIES", vs_read_at(values, VS_AT_ENTRIES));
    REFUSED_USES("axis", vs_read_at(values, VS_AT_AXIS1));
    REFUSED_USES("root", vs_recurrence(vs_field_create(square, "other", VS_INT64)));
    REFUSED_USES("cover", vs_read_at(vs_field_create(root_of(vs_box1(0, 3)), "short", VS_INT8),
                                     VS_AT_AXIS0));
    REFUSED_USES("NULL", vs_recurrence(NULL));
}

static void process_wait_is_no_setting(void **state) {
    (void)state;
    stop_with(vs_start("process_wait=on"), VS_ERROR_SETTING, "docs/wavefronts.md");
}

static void calls_after_an_error_do_nothing(void **state) {
    (void)state;
    begin();
    vs_schedule *good = vs_schedule_create(line, vs_box1(0, SIZE), vs_shape_divisor(2));
    vs_schedule *bad = vs_schedule_create(line, vs_box1(0, SIZE), vs_shape_divisor(1));
    assert_null(bad);
    assert_int_equal(vs_schedule_levels(bad), 0);
    assert_int_not_equal(VS_SWEEP(bad, never_runs, vs_recurrence(values)), VS_OK);
    vs_schedule_destroy(bad);
    end_refused(VS_SWEEP(good, never_runs, vs_recurrence(values)), VS_ERROR_ARGUMENT, "divisor 1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(divisors_that_give_no_levels),
        cmocka_unit_test(offsets_that_point_forward),
        cmocka_unit_test(arithmetic_that_would_overflow),
        cmocka_unit_test(ranges_that_do_not_fit),
        cmocka_unit_test(structures_that_are_broken),
        cmocka_unit_test(uses_that_chunking_would_change),
        cmocka_unit_test(process_wait_is_no_setting),
        cmocka_unit_test(calls_after_an_error_do_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
