/* Checking mode names each kind of wrong declaration, and passes what is right. */
#include "common/assertions.h"
#include "common/process.h"

#include <stdatomic.h>

enum { POINTS = 300000, PIECES = 3, EACH = POINTS / PIECES };

typedef struct program {
    vs_runtime *runtime;
    vs_region *root;
    vs_field *x, *y;
    vs_partition *own;
} program;

static int count_up(vs_task *task) {
    double *x = VS_DATA(double, task, 0);
    VS_FOR_POINTS (i, task, 0) x[i] = (double)i;
    return 0;
}

static program start(void) {
    program self = {.runtime = start_quietly("check=on")};
    self.root = vs_region_create(self.runtime, "line", vs_box1(0, POINTS));
    self.x = vs_field_create(self.root, "x", VS_DOUBLE);
    self.y = vs_field_create(self.root, "y", VS_DOUBLE);
    self.own = vs_partition_equal(self.root, PIECES);
    VS_LAUNCH(self.runtime, count_up, vs_write(self.x, self.own));
    return self;
}

static void expect(vs_runtime *runtime, const char *task, const char *finding) {
    vs_wait(runtime);
    assert_contains(vs_error_message(runtime), task);
    assert_contains(vs_error_message(runtime), "check.c:");
    stop_with(runtime, VS_ERROR_CHECK, finding);
}

/* Piece 1 adds to the point in its arguments. */
static int poke(vs_task *task) {
    double *values = VS_DATA(double, task, 0);
    if (vs_task_piece(task) == 1) values[*VS_ARGS_OF(int64_t, task)] += 1e-3;
    return 0;
}

static void stray_writes(void **state) {
    (void)state;
    static const struct {
        vs_clause_kind privilege;
        int64_t point;
        const char *finding;
    } cases[] = {
        {VS_READ_WRITE, 200000, "wrote point 200000, outside the region of use 0 (read-write"},
        {VS_READ_WRITE, 99999, "wrote point 99999, outside"},
        {VS_READ_WRITE, 7, "read or wrote point 7, outside the region of use 0"},
        {VS_READ_WRITE, -5000, "point -5000, outside"},
        {VS_READ, 100005, "wrote point 100005 through use 0 (read, field 'x')"},
        {VS_REDUCE, 200001, "reduced into point 200001, outside the region of use 0 (reduce"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        program self = start();
        VS_LAUNCH(self.runtime, poke,
                  vs_use(cases[i].privilege, self.x, VS_WHERE(self.own), VS_SUM),
                  VS_ARGS(cases[i].point));
        expect(self.runtime, "poke, piece 1", cases[i].finding);
    }
}

static void a_reduction_between_scattered_points(void **state) {
    (void)state;
    program self = start();
    int64_t points[] = {1, 10, 12, 14, 250000}, starts[] = {0, 1, 5}, point = 13;
    VS_LAUNCH(self.runtime, poke,
              vs_reduce(self.x, vs_partition_points(self.root, points, starts, 2), VS_SUM),
              VS_ARGS(point));
    expect(self.runtime, "poke", "reduced into point 13");
}

static int skip_one(vs_task *task) {
    double *y = VS_DATA(double, task, 0);
    VS_FOR_POINTS (i, task, 0)
        if (i != 123456) y[i] = 0;
    return 0;
}

static int add_one(vs_task *task) {
    double *y = VS_DATA(double, task, 0);
    VS_FOR_POINTS (i, task, 0) y[i] = 2 * y[i] + 1;
    return 0;
}

static void writes_that_need_old_values(void **state) {
    (void)state;
    program self = start();
    VS_LAUNCH(self.runtime, skip_one, vs_write(self.y, self.own));
    expect(self.runtime, "skip_one, piece 1",
           "did not set point 123456 of use 0 (write, field 'y')");
    self = start();
    VS_LAUNCH(self.runtime, add_one, vs_write(self.y, self.own));
    expect(self.runtime, "add_one, piece 0", "point 0 of use 0 (write, field 'y') depends on old");
}

static int set_all_but(vs_task *task) {
    vs_box most = vs_task_bounds(task, 0), last = most;
    last.lo[0] = most.hi[0] -= 2;
    last.hi[0] -= *VS_ARGS_OF(int64_t, task);
    vs_field *y = vs_task_field(task, 0);
    VS_DATA(double, task, 0)[most.lo[0]++] = 0;
    VS_SPAWN(task, count_up, vs_write(y, vs_task_region(task, 0, most)));
    VS_SPAWN(task, count_up, vs_read_write(y, vs_task_region(task, 0, last)));
    return 0;
}

static void a_parent_and_its_children_must_set_every_point(void **state) {
    (void)state;
    program self = start();
    VS_LAUNCH(self.runtime, set_all_but, vs_write(self.y, self.own), VS_ARGS((int64_t){0}));
    assert_int_equal(vs_wait(self.runtime), VS_OK);
    VS_LAUNCH(self.runtime, set_all_but, vs_write(self.y, self.own), VS_ARGS((int64_t){1}));
    expect(self.runtime, "set_all_but, piece 0", "it and its children did not set point 99999 of");
}

static int draw_all_but(vs_task *task) {
    static atomic_int draws;
    double *y = VS_DATA(double, task, 0), drawn = ++draws;
    VS_FOR_POINTS (i, task, 0)
        if (i != *VS_ARGS_OF(int64_t, task)) y[i] = drawn;
    return 0;
}

static void a_body_that_never_repeats_is_named_and_must_still_set_every_point(void **state) {
    (void)state;
    program self = start();
    capture_stderr();
    VS_LAUNCH(self.runtime, draw_all_but, vs_write(self.y, self.own), VS_ARGS((int64_t){-1}));
    vs_status status = vs_wait(self.runtime);
    assert_contains(captured_stderr(), "task draw_all_but");
    assert_int_equal(status, VS_OK);
    VS_LAUNCH(self.runtime, draw_all_but, vs_write(self.y, self.own), VS_ARGS((int64_t){7}));
    expect(self.runtime, "draw_all_but, piece 0", "did not set point 7 of");
}

static int shift(vs_task *task) {
    double *y = VS_DATA(double, task, 0);
    const double *x = VS_DATA(const double, task, 1);
    VS_FOR_POINTS (i, task, 0) y[i] = i + 1 < POINTS ? x[i + 1] : 0;
    return 0;
}

static int compare_with_neighbour(vs_task *task) {
    const double *x = VS_DATA(const double, task, 0);
    int64_t first = vs_task_bounds(task, 0).lo[0];
    VS_RESULT(double, task) = first > 0 && x[first - 1] < x[first] ? 1 : 2;
    return 0;
}

static void stray_reads(void **state) {
    (void)state;
    program self = start();
    VS_LAUNCH(self.runtime, shift, vs_write(self.y, self.own), vs_read(self.x, self.own));
    expect(self.runtime, "shift, piece 0", "depends on point 100000, outside the region of use 1");
    self = start();
    VS_LAUNCH(self.runtime, compare_with_neighbour, vs_read(self.x, self.own),
              vs_returns(VS_DOUBLE, VS_MIN));
    expect(self.runtime, "compare_with_neighbour, piece 1", "depends on point 99999");
}

static int past_the_column(vs_task *task) {
    vs_view view = VS_VIEW(int32_t, task, 0);
    VS_AT2(int32_t, view, view.box.lo[0] + 2, view.box.hi[1]) = 1;
    return 0;
}

static void a_stray_write_in_two_dimensions(void **state) {
    (void)state;
    program self = start();
    vs_region *grid = vs_region_create(self.runtime, "grid", vs_box2(-4, 4, 0, 20));
    vs_partition *halves = vs_partition_tiles(grid, (int64_t[]){1, 2});
    VS_LAUNCH(self.runtime, past_the_column,
              vs_read_write(vs_field_create(grid, "g", VS_INT32), halves));
    expect(self.runtime, "past_the_column, piece 0", "wrote point (-2, 10)");
}

static void fold_sum(void *values, const void *contributions, size_t count) {
    for (size_t i = 0; i < count; i++) ((double *)values)[i] += ((const double *)contributions)[i];
}

static void fold_least(void *values, const void *contributions, size_t count) {
    double *least = values;
    const double *offered = contributions;
    for (size_t i = 0; i < count; i++)
        if (offered[i] < least[i]) least[i] = offered[i];
}

static int do_nothing(vs_task *task) {
    (void)task;
    return 0;
}

static void false_identities(void **state) {
    (void)state;
    program self = start();
    vs_operator op =
        vs_operator_create(self.runtime, "plus", sizeof(double), &(double){1}, fold_sum);
    VS_LAUNCH(self.runtime, do_nothing, vs_reduce(self.x, self.own, op));
    expect(self.runtime, "do_nothing", "identity of operator 'plus' is not one");

    /* This one is right for every value but the field's. */
    self = start();
    op = vs_operator_create(self.runtime, "least", sizeof(double), &(double){1000}, fold_least);
    VS_LAUNCH(self.runtime, do_nothing, vs_reduce(self.x, self.own, op));
    VS_LAUNCH(self.runtime, do_nothing, vs_read(self.x, self.own));
    expect(self.runtime, "do_nothing, piece 0", "it changes the value at point 1001 of use 0");
}

typedef struct padded {
    char flag;
    double value;
} padded;

static int set_members(vs_task *task) {
    padded *items = VS_DATA(padded, task, 0);
    const double *x = VS_DATA(const double, task, 1);
    VS_FOR_POINTS (i, task, 0) {
        items[i].flag = 1;
        items[i].value = x[i];
    }
    return 0;
}

static void right_programs_pass(void **state) {
    (void)state;
    program self = start();
    vs_field *items = vs_field_create_sized(self.root, "items", sizeof(padded), _Alignof(padded));
    vs_partition *halo = vs_partition_grow(self.own, 1);
    int64_t point = EACH + 1;
    VS_LAUNCH(self.runtime, shift, vs_write(self.y, self.own), vs_read(self.x, halo));
    VS_LAUNCH(self.runtime, add_one, vs_read_write(self.y, self.own));
    VS_LAUNCH(self.runtime, poke, vs_reduce(self.y, self.own, VS_SUM), VS_ARGS(point));
    VS_LAUNCH(self.runtime, set_members, vs_write(items, self.own), vs_read(self.y, self.own));
    padded got[3];
    assert_int_equal(vs_export(items, vs_box1(EACH - 1, EACH + 2), got, NULL), VS_OK);
    assert_true(got[0].value == 2.0 * EACH + 1 && got[2].value == 2.0 * (EACH + 2) + 1 + 1e-3);
    assert_int_equal(vs_stop(self.runtime), VS_OK);
}

static atomic_int last_piece, descents;

static int note_order(vs_task *task) {
    int piece = (int)vs_task_piece(task);
    descents += atomic_exchange(&last_piece, piece) > piece;
    return 0;
}

static void independent_tasks_are_shuffled(void **state) {
    (void)state;
    vs_runtime *runtime = vs_start("check=on,workers=1,mpi=off");
    vs_region *root = vs_region_create(runtime, "line", vs_box1(0, 100));
    vs_field *x = vs_field_create(root, "x", VS_INT8);
    VS_LAUNCH(runtime, note_order, vs_read(x, vs_partition_equal(root, 100)));
    assert_int_equal(vs_stop(runtime), VS_OK);
    assert_in_range(descents, 20, 80);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stray_writes),
        cmocka_unit_test(a_reduction_between_scattered_points),
        cmocka_unit_test(writes_that_need_old_values),
        cmocka_unit_test(a_parent_and_its_children_must_set_every_point),
        cmocka_unit_test(a_body_that_never_repeats_is_named_and_must_still_set_every_point),
        cmocka_unit_test(stray_reads),
        cmocka_unit_test(a_stray_write_in_two_dimensions),
        cmocka_unit_test(false_identities),
        cmocka_unit_test(right_programs_pass),
        cmocka_unit_test(independent_tasks_are_shuffled),
    };
    prepare_ranks();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
