/* Children of tasks: what they see, how their buffers are folded, and what is refused. */
#include "common/kernels.h"

static vs_region *part(vs_task *task, int use, int64_t lo, int64_t hi) {
    return vs_task_region(task, use, vs_box1(lo, hi));
}

static vs_region *whole_use(vs_task *task, int use) {
    return vs_task_region(task, use, vs_task_bounds(task, use));
}

static int fill_add_and_read(vs_task *task) {
    const fixture *f = VS_ARGS_OF(fixture, task);
    VS_SPAWN(task, assign, vs_write(f->x, f->all), BY(5));
    VS_SPAWN(task, add, vs_reduce(f->x, f->thirds, VS_SUM), BY(1));
    VS_SPAWN(task, add_total, vs_read_write(f->y, f->all), vs_read(f->x, f->all));
    return 0;
}

static void children_and_outsiders_see_the_same_values(fixture *f) {
    VS_LAUNCH(f->rt, fill_add_and_read, vs_write(f->x, f->all), vs_read_write(f->y, f->all),
              VS_ARGS(*f));
    expect_everywhere(f, f->y, 6 * POINTS);
    expect_everywhere(f, f->x, 6);
}

static int descend(vs_task *task) {
    int64_t left = *VS_ARGS_OF(int64_t, task);
    VS_DATA(int64_t, task, 0)[0]++;
    if (left > 1)
        VS_SPAWN(task, descend, vs_read_write(vs_task_field(task, 0), whole_use(task, 0)),
                 BY(left - 1));
    return 0;
}

static void spawning_has_no_deepest_level(fixture *f) {
    int64_t depth = scaled(3000, 1000000);
    VS_LAUNCH(f->rt, descend, vs_read_write(f->x, f->all), BY(depth));
    expect_values(f, f->x, depth, 0);
}

/* ---- Folds ---- */

static int delegate_ten(vs_task *task) {
    VS_SPAWN(task, add, vs_reduce(vs_task_field(task, 0), whole_use(task, 0), VS_SUM), BY(10));
    return 0;
}

static void a_childs_buffer_joins_its_parents(fixture *f) {
    VS_LAUNCH(f->rt, add, vs_reduce(f->x, f->thirds, VS_SUM), BY(1));
    VS_LAUNCH(f->rt, delegate_ten, vs_reduce(f->x, f->thirds, VS_SUM));
    expect_everywhere(f, f->x, 11);
}

static int add_real(vs_task *task) {
    double *values = VS_DATA(double, task, 0);
    VS_FOR_POINTS (point, task, 0) values[point] += *VS_ARGS_OF(double, task);
    return 0;
}

/* In launch order each three come to 0, and in any other order some 1 is left. */
static int spawn_cancelling_sums(vs_task *task) {
    static const double terms[] = {1e16, 1, -1e16};
    for (int i = 0; i < 300; i++)
        VS_SPAWN(task, add_real,
                 vs_reduce(vs_task_field(task, 0), part(task, 0, 0, POINTS), VS_SUM),
                 VS_ARGS(terms[i % 3]));
    return 0;
}

static void buffers_fold_in_launch_order(fixture *f) {
    vs_field *reals = vs_field_create(f->all, "reals", VS_DOUBLE);
    VS_LAUNCH(f->rt, spawn_cancelling_sums, vs_read_write(reals, f->halves));
    VS_LAUNCH(f->rt, spawn_cancelling_sums, vs_reduce(reals, f->halos, VS_SUM));
    double values[POINTS];
    expect_ok(f, vs_export(reals, vs_box1(0, POINTS), values, NULL));
    for (int point = 0; point < POINTS; point++) assert_true(values[point] == 0);
}

static int spawn_mixed_operators(vs_task *task) {
    const fixture *f = VS_ARGS_OF(fixture, task);
    VS_SPAWN(task, assign, vs_write(f->x, f->all), BY(1));
    VS_SPAWN(task, add, vs_reduce(f->x, f->thirds, VS_SUM), BY(2));
    VS_SPAWN(task, multiply, vs_reduce(f->x, f->halves, VS_PRODUCT), BY(3));
    VS_SPAWN(task, add, vs_reduce(f->x, f->halos, VS_SUM), BY(4));
    return 0;
}

static void operators_keep_their_order(fixture *f) {
    VS_LAUNCH(f->rt, spawn_mixed_operators, vs_write(f->x, f->all), VS_ARGS(*f));
    expect_values(f, f->x, 13, 13, 13, 17, 17, 13, 13, 17, 17, 13, 13, 13);
}

static int spawn_over_both_uses(vs_task *task) {
    const fixture *f = VS_ARGS_OF(fixture, task);
    VS_DATA(int64_t, task, 0)[4] += 100;
    VS_SPAWN(task, add, vs_reduce(f->x, vs_task_region(task, 0, vs_box1(3, 99)), VS_SUM), BY(10));
    VS_SPAWN(task, add, vs_reduce(f->x, f->all, VS_SUM), BY(1));
    return 0;
}

static void one_buffer_may_go_to_a_sparse_buffer_and_to_the_field(fixture *f) {
    vs_region *even = vs_region_points(f->all, LIST(0, 2, 4, 6, 8, 10));
    VS_LAUNCH(f->rt, spawn_over_both_uses, vs_reduce(f->x, even, VS_SUM),
              vs_read_write(f->x, vs_region_difference(f->all, even)), VS_ARGS(*f));
    expect_values(f, f->x, 1, 1, 1, 1, 111, 1, 11, 1, 11, 1, 11, 1);
}

static int halve_and_add(vs_task *task) {
    vs_box own = vs_task_bounds(task, 0);
    int64_t *values = VS_DATA(int64_t, task, 0), middle = (own.lo[0] + own.hi[0]) / 2;
    VS_FOR_POINTS (point, task, 0) values[point]++;
    if (middle == own.lo[0]) return 0;
    vs_field *field = vs_task_field(task, 0);
    VS_SPAWN(task, halve_and_add, vs_reduce(field, part(task, 0, INT64_MIN, middle), VS_SUM));
    VS_SPAWN(task, halve_and_add, vs_reduce(field, part(task, 0, middle, INT64_MAX), VS_SUM));
    return 0;
}

static void buffers_fold_up_through_every_generation(fixture *f) {
    VS_LAUNCH(f->rt, halve_and_add, vs_reduce(f->x, f->all, VS_SUM));
    expect_values(f, f->x, 4, 5, 5, 4, 5, 5, 4, 5, 5, 4, 5, 5);
}

/* ---- Families of no member, and of very many ---- */

static int spawn_on_nothing(vs_task *task) {
    vs_region *empty = part(task, 0, 50, 40);
    if (vs_task_piece(task) > 0)
        VS_SPAWN(task, add, vs_reduce(vs_task_field(task, 0), empty, VS_SUM), BY(1));
    VS_DATA(int64_t, task, 0)[4 * vs_task_piece(task)] = 7;
    return 0;
}

static void a_family_may_be_empty(fixture *f) {
    VS_LAUNCH(f->rt, spawn_on_nothing, vs_read_write(f->x, f->thirds));
    expect_values(f, f->x, 7, 0, 0, 0, 7, 0, 0, 0, 7, 0, 0, 0);
}

enum { MANY = 6000 };

static int spawn_a_running_sum(vs_task *task) {
    vs_field *field = vs_task_field(task, 0);
    for (int64_t point = 0; point < MANY; point++)
        VS_SPAWN(task, assign, vs_write(field, part(task, 0, point, point + 1)), BY(1));
    for (int64_t point = 1; point < MANY; point++)
        VS_SPAWN(task, add_total, vs_read_write(field, part(task, 0, point, point + 1)),
                 vs_read(field, part(task, 0, point - 1, point)));
    return 0;
}

static void a_family_may_be_wide(fixture *f) {
    vs_region *line = vs_region_create(f->rt, "long", vs_box1(0, MANY));
    vs_field *field = vs_field_create(line, "sums", VS_INT64);
    VS_LAUNCH(f->rt, spawn_a_running_sum, vs_write(field, line));
    assert_int_equal(sum_over(f, field, line), MANY * (MANY + 1) / 2);
}

/* ---- Failures and refusals ---- */

typedef struct watched {
    atomic_int *dependent, *bystander;
} watched;

static int spawn_two_failures(vs_task *task) {
    const watched *counts = VS_ARGS_OF(watched, task);
    vs_field *x = vs_task_field(task, 0);
    VS_SPAWN(task, slow_assign, vs_write(x, part(task, 0, 0, 1)), BY(1));
    VS_SPAWN(task, give_up, vs_read_write(x, part(task, 0, 0, 1)), BY(1));
    VS_SPAWN(task, give_up, vs_reduce(x, part(task, 0, 1, 2), VS_SUM), BY(2));
    VS_SPAWN(task, tally, vs_read(x, part(task, 0, 1, 3)), TALLY(counts->dependent));
    VS_SPAWN(task, tally, vs_read(x, part(task, 0, 2, 4)), TALLY(counts->bystander));
    return 0;
}

static void the_earliest_failure_is_told_and_only_dependents_are_skipped(fixture *f) {
    atomic_int dependent = 0, bystander = 0;
    watched counts = {&dependent, &bystander};
    VS_LAUNCH(f->rt, spawn_two_failures, vs_read_write(f->x, f->all), VS_ARGS(counts));
    assert_int_equal(vs_wait(f->rt), VS_ERROR_TASK);
    expect_error(f, VS_ERROR_TASK, "spawn_two_failures|give_up|gave up at 1");
    assert_int_equal(sum_over_ranks(f, dependent), 0);
    assert_int_equal(sum_over_ranks(f, bystander), 1);
}

static int spawn_and_fail(vs_task *task) {
    VS_SPAWN(task, tally, TALLY(VS_ARGS_OF(watched, task)->dependent));
    return vs_task_fail(task, "second thoughts");
}

static void a_failed_parent_has_no_children(fixture *f) {
    atomic_int ran = 0;
    watched counts = {&ran, NULL};
    VS_LAUNCH(f->rt, spawn_and_fail, VS_ARGS(counts));
    assert_int_equal(vs_wait(f->rt), VS_ERROR_TASK);
    expect_error(f, VS_ERROR_TASK, "second thoughts");
    assert_int_equal(sum_over_ranks(f, ran), 0);
}

typedef struct mistake {
    const fixture *f;
    vs_partition *derived;
    size_t way;
} mistake;

static const char *const mistake_messages[] = {
    "nothing|use 0 (read)|point 0|'ys'|may only reduce into it, with sum",
    "nothing|use 0 (reduce)|'ys'|may only reduce",
    "nothing|use 0 (write) and use 1 (read) conflict|point 3",
    "nothing|piece 0|conflict",
    "nothing|2 pieces|3",
    "nothing|derived partition",
    "nothing|NULL field",
    "nothing|cannot reduce into field 'xs'",
    "2-D box|'xs'",
    "use 2|2 uses",
    "vs_spawn|NULL",
};

static int make_mistake(vs_task *task) {
    const mistake *given = VS_ARGS_OF(mistake, task);
    const fixture *f = given->f;
    switch (given->way) {
    case 0: VS_SPAWN(task, nothing, vs_read(f->y, f->all)); break;
    case 1: VS_SPAWN(task, nothing, vs_reduce(f->y, f->all, VS_MAX)); break;
    case 2:
        VS_SPAWN(task, nothing, vs_write(f->x, part(task, 0, 0, 4)),
                 vs_read(f->x, part(task, 0, 3, 6)));
        break;
    case 3: VS_SPAWN(task, nothing, vs_write(f->x, f->thirds), vs_read(f->x, f->halos)); break;
    case 4: VS_SPAWN(task, nothing, vs_read(f->x, f->thirds), vs_read(f->x, f->halves)); break;
    case 5: VS_SPAWN(task, nothing, vs_read(f->x, given->derived)); break;
    case 6: VS_SPAWN(task, nothing, vs_read(NULL, f->all)); break;
    case 7: VS_SPAWN(task, nothing, vs_reduce(f->x, f->all, 999)); break;
    case 8: vs_task_region(task, 0, vs_box2(0, 1, 0, 1)); break;
    case 9: vs_task_field(task, 2); break;
    default: vs_spawn(task, NULL); break;
    }
    return 0;
}

static void mistakes_are_refused_by_name(fixture *f) {
    for (size_t way = 0; way < sizeof mistake_messages / sizeof *mistake_messages; way++) {
        vs_partition *by_colour = vs_partition_by_colour(f->all, f->x, 2);
        mistake given = {f, vs_partition_pick(by_colour, LIST(1, 0)), way};
        VS_LAUNCH(f->rt, make_mistake, vs_read_write(f->x, f->all), vs_reduce(f->y, f->all, VS_SUM),
                  VS_ARGS(given));
        assert_int_equal(vs_wait(f->rt), VS_ERROR_TASK);
        expect_error(f, VS_ERROR_TASK, mistake_messages[way]);
        restart(f, "");
    }
}

typedef struct reach {
    const fixture *f;
    vs_region *half;
    int way;
} reach;

static int overreach(vs_task *task) {
    const reach *given = VS_ARGS_OF(reach, task);
    const fixture *f = given->f;
    vs_region *half = given->half;
    switch (given->way) {
    case 0: VS_SPAWN(task, add, vs_read_write(f->x, f->all), BY(1)); break;
    case 1: VS_SPAWN(task, add, vs_read_write(f->y, half), BY(1)); break;
    case 2: VS_SPAWN(task, add, vs_reduce(f->y, half, VS_SUM), BY(1)); break;
    default: VS_SPAWN(task, add, vs_read_write(f->x, half), BY(1), SUMMED); break;
    }
    return 0;
}

static void a_child_may_not_ask_for_more_than_its_parent_has(fixture *f) {
    static const char *const causes[] = {"xs", "ys", "ys", "result"};
    for (int way = 0; way < 4; way++) {
        vs_region *half = vs_piece(f->halves, 0);
        reach given = {f, half, way};
        VS_LAUNCH(f->rt, overreach, vs_read_write(f->x, half), vs_read(f->y, half), VS_ARGS(given));
        assert_int_equal(vs_wait(f->rt), VS_ERROR_TASK);
        expect_error(f, VS_ERROR_TASK, "add|spawn.c");
        expect_error(f, VS_ERROR_TASK, causes[way]);
        expect_everywhere(f, f->y, 0);
        restart(f, "");
    }
}

static int delegate_failure(vs_task *task) {
    VS_SPAWN(task, give_up, vs_read_write(vs_task_field(task, 0), whole_use(task, 0)), BY(3));
    return 0;
}

static void a_failed_child_fails_its_parent(fixture *f) {
    atomic_int ran = 0;
    VS_LAUNCH(f->rt, delegate_failure, vs_read_write(f->x, vs_piece(f->thirds, 0)));
    VS_LAUNCH(f->rt, tally, vs_read(f->x, f->thirds), TALLY(&ran));
    assert_int_equal(vs_wait(f->rt), VS_ERROR_TASK);
    expect_error(f, VS_ERROR_TASK, "give_up|gave up at 3");
    assert_int_equal(sum_over_ranks(f, ran), 2);
}

const test spawn_tests[] = {TEST(a_childs_buffer_joins_its_parents),
                            TEST(children_and_outsiders_see_the_same_values),
                            TEST(spawning_has_no_deepest_level),
                            TEST_ONCE(a_child_may_not_ask_for_more_than_its_parent_has),
                            TEST(a_failed_child_fails_its_parent),
                            TEST(buffers_fold_in_launch_order),
                            TEST(operators_keep_their_order),
                            TEST(one_buffer_may_go_to_a_sparse_buffer_and_to_the_field),
                            TEST(buffers_fold_up_through_every_generation),
                            TEST(a_family_may_be_empty),
                            TEST(a_family_may_be_wide),
                            TEST(the_earliest_failure_is_told_and_only_dependents_are_skipped),
                            TEST(a_failed_parent_has_no_children),
                            TEST_ONCE(mistakes_are_refused_by_name),
                            {0}};
