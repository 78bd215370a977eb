/* Children of tasks. */
#include "common/kernels.h"

static vs_region *whole_use(vs_task *task, int use) {
    return vs_task_region(task, use, vs_task_bounds(task, use));
}

static int delegate_ten(vs_task *task) {
    VS_SPAWN(task, add, vs_reduce(vs_task_field(task, 0), whole_use(task, 0), VS_SUM), BY(10));
    return 0;
}

static void a_childs_buffer_joins_its_parents(fixture *f) {
    VS_LAUNCH(f->rt, add, vs_reduce(f->x, f->thirds, VS_SUM), BY(1));
    VS_LAUNCH(f->rt, delegate_ten, vs_reduce(f->x, f->thirds, VS_SUM));
    expect_everywhere(f, f->x, 11);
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
                            {0}};
