/* Data from the launching program: copy, import, export, access and regroup. */
#include "common/kernels.h"

static void a_column_is_copied_onto_another(fixture *f) {
    vs_box bounds = vs_box2(0, 3, 0, 3);
    vs_region *grid = vs_region_create(f->rt, "grid", bounds);
    vs_field *cells = vs_field_create(grid, "cells", VS_INT64);
    int64_t values[] = {0, 1, 2, 3, 4, 5, 6, 7, 8};
    expect_ok(f, vs_import(cells, bounds, values, NULL));
    expect_ok(f, VS_COPY(cells, vs_region_box(grid, vs_box2(0, 3, 0, 1)), cells,
                         vs_region_box(grid, vs_box2(0, 3, 2, 3))));
    expect_ok(f, vs_export(cells, bounds, values, NULL));
    assert_memory_equal(values, ((int64_t[]){2, 1, 2, 5, 4, 5, 8, 7, 8}), sizeof values);
}

static void a_copy_may_overlap_itself(fixture *f) {
    VS_LAUNCH(f->rt, number, vs_write(f->x, f->thirds));
    expect_ok(f, VS_COPY(f->x, vs_region_box(f->all, vs_box1(2, 12)), f->x,
                         vs_region_box(f->all, vs_box1(0, 10))));
    expect_values(f, f->x, 0, 1, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9);
}

static void strides_may_be_negative_or_zero(fixture *f) {
    const int64_t values[] = {1, 2, 3, 4, 5, 6};
    expect_ok(f, vs_import(f->x, vs_box1(0, 3), &values[5], (int64_t[]){-16}));
    expect_ok(f, vs_import(f->x, vs_box1(3, 5), &values[2], (int64_t[]){0}));
    expect_values(f, f->x, 6, 4, 2, 3, 3, 0);
}

static void each_rank_imports_its_own_box_and_one_exports_all(fixture *f) {
    int64_t own[] = {f->rank + 1, f->rank + 1, f->rank + 1};
    expect_ok(f, vs_import(f->x, vs_box1(2 * f->rank, 2 * f->rank + 3), own, NULL));
    int64_t found[POINTS] = {0};
    bool last = f->rank == f->ranks - 1;
    expect_ok(f, vs_export(f->x, vs_box1(0, last ? POINTS : 0), last ? found : NULL, NULL));
    for (int i = 0; last && i < POINTS; i++)
        assert_int_equal(found[i], i > 2 * f->ranks ? 0 : i == 0 ? 1 : (i + 1) / 2);
}

static void access_sees_earlier_tasks_and_later_ones_see_it(fixture *f) {
    VS_LAUNCH(f->rt, slow_assign, vs_write(f->x, f->thirds), BY(4));
    VS_LAUNCH(f->rt, add, vs_reduce(f->x, f->halves, VS_SUM), BY(1));
    vs_view view;
    expect_ok(f, vs_access(f->x, vs_region_box(f->all, vs_box1(3, 6)), VS_READ_WRITE, &view));
    VS_LAUNCH(f->rt, add, vs_read_write(f->x, vs_piece(f->thirds, 2)), BY(1));
    assert_int_equal(view.box.lo[0], 3);
    for (int i = 0; i < 3; i++) ((int64_t *)view.data)[i] *= 10 + i;
    vs_release(f->x);
    expect_values(f, f->x, 5, 5, 5, 50, 55, 60, 5, 5, 6, 6, 6, 6);
}

static void readers_may_be_launched_during_a_read_access(fixture *f) {
    VS_LAUNCH(f->rt, number, vs_write(f->x, f->thirds));
    vs_view view;
    expect_ok(f, vs_access(f->x, f->all, VS_READ, &view));
    assert_int_equal(sum_over(f, f->x, f->all), 66);
    assert_int_equal(((const int64_t *)view.data)[11], 11);
}

static void waiting_for_some_points_waits_for_their_writers(fixture *f) {
    atomic_int ran = 0;
    VS_LAUNCH(f->rt, slow_assign, vs_write(f->x, f->all), BY(1));
    VS_LAUNCH(f->rt, tally, vs_reduce(f->x, f->thirds, VS_SUM), TALLY(&ran));
    expect_ok(f, vs_wait_for(f->x, f->all));
    assert_int_equal(sum_over_ranks(f, ran), 3);
}

static void waiting_for_some_points_leaves_other_tasks_running(fixture *f) {
    if (f->ranks > 1 || vs_workers(f->rt) == 1) return;
    atomic_int arrived = 0;
    VS_LAUNCH(f->rt, meet, vs_read_write(f->x, vs_piece(f->halves, 0)), TALLY(&arrived));
    assert_true(await_count(&arrived, 1));
    VS_LAUNCH(f->rt, add, vs_read_write(f->x, vs_piece(f->halves, 1)), BY(1));
    expect_ok(f, vs_wait_for(f->x, vs_piece(f->halves, 1)));
    assert_int_equal(sum_over(f, f->x, vs_piece(f->halves, 1)), 6);
    arrived++;
    expect_ok(f, vs_wait(f->rt));
}

static void regroup_is_stable(fixture *f) {
    vs_field *moved_to = vs_field_create(f->all, "moved_to", VS_INT64);
    VS_LAUNCH(f->rt, number, vs_write(f->x, f->thirds));
    int64_t keys[] = {2, 0, 0, 2, 3, 0, 2, 2, 3, 0, 0, 2};
    expect_ok(f, vs_import(f->y, vs_box1(0, POINTS), keys, NULL));
    vs_partition *groups = vs_regroup(f->thirds, f->y, 4, (vs_field *[]){f->x, f->y}, 2, moved_to);
    expect_values(f, f->x, 1, 2, 5, 9, 10, 0, 3, 6, 7, 11, 4, 8);
    expect_values(f, f->y, 0, 0, 0, 0, 0, 2, 2, 2, 2, 2, 3, 3);
    expect_values(f, moved_to, 5, 0, 1, 6, 10, 2, 7, 8, 11, 3, 4, 9);
    assert_int_equal(vs_region_size(vs_piece(groups, 1)), 0);
    expect_points(vs_piece(groups, 2), 5, 6, 7, 8, 9);
}

const test data_tests[] = {TEST(a_column_is_copied_onto_another),
                           TEST(a_copy_may_overlap_itself),
                           TEST_ONCE(strides_may_be_negative_or_zero),
                           TEST(each_rank_imports_its_own_box_and_one_exports_all),
                           TEST(access_sees_earlier_tasks_and_later_ones_see_it),
                           TEST(readers_may_be_launched_during_a_read_access),
                           TEST(waiting_for_some_points_waits_for_their_writers),
                           TEST(waiting_for_some_points_leaves_other_tasks_running),
                           TEST(regroup_is_stable),
                           {0}};
