/* What a task is given, and its own mistakes. */
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

#include "common/kernels.h"

static int sum_until_seven(vs_task *task) {
    int64_t sum = 0;
    VS_FOR_POINTS (i, task, 0) {
        if (i == 2) continue;
        if (i == 7) break;
        sum += i;
    }
    VS_RESULT(int64_t, task) = sum;
    return 0;
}

static void break_leaves_all_the_runs(fixture *f) {
    vs_region *runs = vs_region_points(f->all, LIST(1, 2, 4, 6, 7, 8, 10, 11));
    assert_int_equal(value_of(f, VS_LAUNCH(f->rt, sum_until_seven, vs_read(f->x, runs), SUMMED)),
                     11);
}

static int mark_cells(vs_task *task) {
    vs_view view = VS_VIEW(int32_t, task, 0);
    for (int64_t b = 0; b < vs_task_box_count(task, 0); b++) {
        vs_box box = vs_task_box(task, 0, b);
        for (int64_t i = box.lo[0]; i < box.hi[0]; i++)
            for (int64_t j = box.lo[1]; j < box.hi[1]; j++)
                for (int64_t k = box.lo[2]; k < box.hi[2]; k++)
                    VS_AT3(int32_t, view, i, j, k) += (int32_t)(100 * i + 10 * j + k);
    }
    return 0;
}

static void boxes_cover_a_hollow_cube_once(fixture *f) {
    vs_box bounds = vs_box3(-1, 2, 1, 4, 2, 5);
    vs_region *cube = vs_region_create(f->rt, "cube", bounds);
    vs_field *marks = vs_field_create(cube, "marks", VS_INT32);
    vs_region *shell = vs_region_difference(cube, vs_region_points(cube, (int64_t[]){0, 2, 3}, 1));
    VS_LAUNCH(f->rt, mark_cells, vs_reduce(marks, vs_partition_equal(shell, 4), VS_SUM));
    int32_t found[27];
    expect_ok(f, vs_export(marks, bounds, found, NULL));
    for (int n = 0; n < 27; n++)
        assert_int_equal(found[n],
                         n == 13 ? 0 : 100 * (n / 9 - 1) + 10 * (n / 3 % 3 + 1) + n % 3 + 2);
}

static int total_of_arguments(vs_task *task) {
    enum { BYTES = 1 << 20 };
    const uint8_t *bytes = vs_task_arguments(task, BYTES);
    if ((uintptr_t)bytes % alignof(max_align_t) != 0) return vs_task_fail(task, "misaligned");
    VS_RESULT(int64_t, task) = bytes[0] + bytes[BYTES - 1] + vs_task_piece(task);
    return 0;
}

static void arguments_are_copied_at_the_launch(fixture *f) {
    static uint8_t bytes[1 << 20];
    memset(bytes, 5, sizeof bytes);
    VS_LAUNCH(f->rt, slow_assign, vs_write(f->x, f->all), BY(1));
    vs_future *sum =
        VS_LAUNCH(f->rt, total_of_arguments, vs_read(f->x, f->thirds), VS_ARGS(bytes), SUMMED);
    memset(bytes, 0, sizeof bytes);
    assert_int_equal(value_of(f, sum), 33);
}

static int subtract_inputs(vs_task *task) {
    VS_RESULT(int64_t, task) = VS_INPUT(int64_t, task, 0) - VS_INPUT(int64_t, task, 1);
    return 0;
}

static void a_task_needs_no_use(fixture *f) {
    VS_LAUNCH(f->rt, number, vs_write(f->x, f->thirds));
    vs_future *whole = VS_LAUNCH(f->rt, total, vs_read(f->x, f->thirds), SUMMED);
    vs_future *part = VS_LAUNCH(f->rt, total, vs_read(f->x, vs_piece(f->thirds, 2)),
                                vs_returns(VS_INT64, VS_NO_OPERATOR));
    vs_future *rest = VS_LAUNCH(f->rt, subtract_inputs, vs_input(whole), SUMMED, vs_input(part));
    int64_t first_time = 0;
    expect_ok(f, vs_future_wait(rest, &first_time, sizeof first_time));
    assert_int_equal(first_time, 28);
    assert_int_equal(value_of(f, rest), 28);
    assert_null(VS_LAUNCH(f->rt, nothing, vs_read(f->x, f->all)));
}

static int check_alignment(vs_task *task) {
    uintptr_t data = (uintptr_t)vs_task_data(task, 0, VS_BYTES, VS_MAX_ALIGNMENT);
    return data % VS_MAX_ALIGNMENT != 0;
}

static void elements_and_buffers_are_aligned(fixture *f) {
    static const uint8_t zeros[VS_MAX_ALIGNMENT];
    vs_field *pages = vs_field_create_sized(f->all, "pages", sizeof zeros, VS_MAX_ALIGNMENT);
    vs_operator op = vs_operator_create(f->rt, "keep", sizeof zeros, zeros, keep_left);
    VS_LAUNCH(f->rt, check_alignment, vs_read_write(pages, f->thirds));
    VS_LAUNCH(f->rt, check_alignment, vs_reduce(pages, f->halos, op));
    expect_ok(f, vs_wait(f->rt));
}

static void an_index_launch_is_a_loop_even_when_it_interferes(fixture *f) {
    fill(f, f->x, f->all, 1);
    VS_LAUNCH(f->rt, add_total, vs_read_write(f->x, f->thirds), vs_read(f->x, f->halos));
    expect_values(f, f->x, 6, 6, 6, 6, 12, 12, 12, 12, 17, 17, 17, 17);
}

/* ---- Mistakes ---- */

static int make_mistake(vs_task *task) {
    switch (*VS_ARGS_OF(int64_t, task)) {
    case 0: (void)VS_DATA(int64_t, task, 2); break;
    case 1: (void)VS_DATA(int64_t, task, -1); break;
    case 2: (void)VS_DATA(double, task, 0); break;
    case 3: (void)VS_VIEW(uint64_t, task, 0); break;
    case 4: (void)VS_DATA(int64_t, task, 1); break;
    case 5: (void)vs_task_runs(task, 1); break;
    case 6: (void)vs_task_box(task, 0, 1); break;
    case 7: (void)vs_task_box_count(task, 9); break;
    case 8: (void)vs_task_bounds(task, 9); break;
    case 9: (void)vs_task_arguments(task, 9); break;
    case 10: (void)VS_INPUT(int64_t, task, 1); break;
    case 11: (void)VS_INPUT(double, task, 0); break;
    case 12: VS_RESULT(float, task) = 0; break;
    case 13: (void)vs_task_field(task, 9); break;
    default: (void)vs_task_region(task, 0, vs_box2(0, 1, 0, 1)); break;
    }
    abort(); /* a mistake ends the body */
}

static void a_mistake_ends_the_body_and_is_named(fixture *f) {
    static const char *const causes[] = {"use 2",   "use -1", "xs|double", "xs|uint64", "2-D",
                                         "2-D",     "box 1",  "use 9",     "use 9",     "9|8",
                                         "input 1", "double", "float",     "use 9",     "box"};
    for (int64_t i = 0; i < (int64_t)(sizeof causes / sizeof *causes); i++) {
        vs_region *grid = vs_region_create(f->rt, "grid", vs_box2(0, 2, 0, 2));
        vs_field *cells = vs_field_create(grid, "cells", VS_INT64);
        vs_future *input = VS_LAUNCH(f->rt, total, vs_read(f->y, f->all), SUMMED);
        VS_LAUNCH(f->rt, make_mistake, vs_read(f->x, f->thirds), vs_read(cells, grid), BY(i),
                  vs_input(input), SUMMED);
        assert_int_equal(vs_wait(f->rt), VS_ERROR_TASK);
        expect_error(f, VS_ERROR_TASK, "make_mistake|tasks.c");
        expect_error(f, VS_ERROR_TASK, causes[i]);
        restart(f, "");
    }
}

static void asking_for_what_was_not_given_fails(fixture *f) {
    VS_LAUNCH(f->rt, add, vs_read_write(f->x, f->all));
    vs_wait(f->rt);
    expect_error(f, VS_ERROR_TASK, "add|arguments");
    restart(f, "");
    VS_LAUNCH(f->rt, total, vs_read(f->x, f->all));
    vs_wait(f->rt);
    expect_error(f, VS_ERROR_TASK, "total|result");
}

typedef struct intrusion {
    const fixture *f;
    int way;
} intrusion;

static int intrude(vs_task *task) {
    const intrusion *given = VS_ARGS_OF(intrusion, task);
    const fixture *f = given->f;
    if (given->way == 0) VS_LAUNCH(f->rt, assign, vs_write(f->y, f->all), BY(1));
    if (given->way == 1) vs_wait(f->rt);
    if (given->way == 2) vs_partition_equal(f->all, 2);
    if (given->way == 3) VS_FILL(f->y, f->all, (int64_t){1});
    return 0;
}

static void a_task_may_not_act_as_the_program(fixture *f) {
    static const char *const calls[] = {"vs_launch", "vs_wait", "vs_partition_equal", "vs_fill"};
    for (int way = 0; way < 4; way++) {
        intrusion given = {f, way};
        VS_LAUNCH(f->rt, intrude, vs_read(f->x, f->thirds), VS_ARGS(given));
        assert_int_equal(vs_wait(f->rt), VS_ERROR_ARGUMENT);
        expect_error(f, VS_ERROR_ARGUMENT, "intrude");
        expect_error(f, VS_ERROR_ARGUMENT, calls[way]);
        expect_everywhere(f, f->y, 0);
        restart(f, "");
    }
}

const test task_tests[] = {TEST_ONCE(break_leaves_all_the_runs),
                           TEST(boxes_cover_a_hollow_cube_once),
                           TEST(arguments_are_copied_at_the_launch),
                           TEST(a_task_needs_no_use),
                           TEST_ONCE(elements_and_buffers_are_aligned),
                           TEST(an_index_launch_is_a_loop_even_when_it_interferes),
                           TEST_ONCE(a_mistake_ends_the_body_and_is_named),
                           TEST_ONCE(asking_for_what_was_not_given_fails),
                           TEST(a_task_may_not_act_as_the_program),
                           {0}};
