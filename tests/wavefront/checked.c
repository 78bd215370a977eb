/* With check=on, a body that strays from its shape is caught, however its loop was cut. */
#include "loops.h"

typedef enum stray { NONE, READS_PREVIOUS, READS_THIRD, WRITES_PARENT } stray;

static int from_parent(vs_task *task, vs_box run) {
    const stray way = *VS_ARGS_OF(stray, task);
    int64_t *r = VS_DATA(int64_t, task, 0);
    for (int64_t i = run.lo[0]; i < run.hi[0]; i++) {
        r[i] = i + r[way == READS_PREVIOUS ? i - 1 : way == READS_THIRD ? i / 3 : i / 2];
        if (way == WRITES_PARENT) r[i / 2]++;
    }
    return 0;
}

static int from_neighbours(vs_task *task, vs_box run) {
    const int64_t *extra = *VS_ARGS_OF(int64_t *, task);
    const vs_view r = VS_VIEW(uint64_t, task, 0);
    for (int64_t i = run.lo[0]; i < run.hi[0]; i++)
        for (int64_t j = run.lo[1]; j < run.hi[1]; j++)
            VS_AT2(uint64_t, r, i, j) = 1 + VS_AT2(uint64_t, r, i - 1, j) +
                                        VS_AT2(uint64_t, r, i, j - 1) +
                                        VS_AT2(uint64_t, r, i + extra[0], j + extra[1]);
    return 0;
}

static void finish(vs_runtime *runtime, bool strayed, const char *body) {
    if (!strayed) {
        assert_int_equal(vs_stop(runtime), VS_OK);
        return;
    }
    vs_wait(runtime);
    assert_contains(vs_error_message(runtime), body);
    stop_with(runtime, VS_ERROR_CHECK, "results");
}

/* The shape is i / 2, as a divisor or as a field. */
static void check_halves(int64_t size, bool inspected, stray way) {
    vs_runtime *runtime = start_quietly("check=on");
    vs_region *root = vs_region_create(runtime, "root", vs_box1(0, size));
    vs_loop_shape shape = vs_shape_divisor(2);
    if (inspected) {
        int64_t *parents = test_malloc((size_t)size * sizeof *parents);
        for (int64_t i = 0; i < size; i++) parents[i] = i / 2;
        shape = vs_shape_points(field_of(root, "parents", parents));
        test_free(parents);
    }
    VS_WAVEFRONT(root, vs_box1(1, size), shape, from_parent,
                 vs_recurrence(vs_field_create(root, "results", VS_INT64)), VS_ARGS(way));
    finish(runtime, way != NONE, "from_parent");
}

static void strays_from_a_tree(void **state) {
    (void)state;
    static const int64_t sizes[] = {10, 3000, 300000};
    for (size_t k = 0; k < 2 * sizeof sizes / sizeof *sizes; k++)
        for (stray way = NONE; way <= WRITES_PARENT; way++) check_halves(sizes[k / 2], k % 2, way);
}

static void check_table(int64_t side, int64_t down, int64_t right) {
    static const int64_t declared[] = {-1, 0, 0, -1};
    const int64_t *extra = (int64_t[]){down, right};
    vs_runtime *runtime = start_quietly("check=on");
    vs_region *root = vs_region_create(runtime, "root", vs_box2(-2, side + 2, -2, side + 2));
    VS_WAVEFRONT(root, vs_box2(0, side, 0, side), vs_shape_offsets(declared, 2), from_neighbours,
                 vs_recurrence(vs_field_create(root, "results", VS_UINT64)), VS_ARGS(extra));
    finish(runtime, down != 0 || right != 0, "from_neighbours");
}

static void strays_from_offsets(void **state) {
    (void)state;
    for (int64_t side = 6; side <= 600; side *= 10) {
        check_table(side, 0, 0);
        check_table(side, -1, -1);
        check_table(side, -1, 1);
        check_table(side, 0, -2);
        check_table(side, 1, 0);
    }
}

static int fail_silently(vs_task *task, vs_box run) {
    (void)task;
    return run.lo[0] == 4 ? 7 : 0;
}

static void a_failure_is_still_described(void **state) {
    (void)state;
    vs_runtime *runtime = start_quietly("check=on");
    vs_region *root = vs_region_create(runtime, "root", vs_box1(0, 9));
    VS_WAVEFRONT(root, vs_box1(0, 9), vs_shape_divisor(2), fail_silently,
                 vs_recurrence(vs_field_create(root, "results", VS_INT64)));
    stop_with(runtime, VS_ERROR_TASK, "from 4 to 4: it returned 7");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(strays_from_a_tree),
        cmocka_unit_test(strays_from_offsets),
        cmocka_unit_test(a_failure_is_still_described),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
