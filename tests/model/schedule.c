/* What is ordered, what is not, and what working that out costs. */
#include <string.h>
#include <unistd.h>

#include "common/kernels.h"
#include "common/process.h"

static void expect_to_meet(fixture *f, vs_clause first, vs_clause second) {
    if (f->ranks > 1 || vs_workers(f->rt) == 1) return;
    atomic_int arrived = 0;
    VS_LAUNCH(f->rt, meet, first, TALLY(&arrived));
    VS_LAUNCH(f->rt, meet, second, TALLY(&arrived));
    expect_ok(f, vs_wait(f->rt));
}

static void tasks_that_do_not_interfere_run_together(fixture *f) {
    vs_region *even = vs_region_points(f->all, LIST(0, 2, 4));
    vs_region *odd = vs_region_points(f->all, LIST(1, 3, 5));
    expect_to_meet(f, vs_read(f->x, f->all), vs_read(f->x, f->all));
    expect_to_meet(f, vs_reduce(f->x, f->all, VS_MAX), vs_reduce(f->x, f->all, VS_MAX));
    expect_to_meet(f, vs_read_write(f->x, f->all), vs_read_write(f->y, f->all));
    expect_to_meet(f, vs_read_write(f->x, even), vs_read_write(f->x, odd));
}

static int double_the_block(vs_task *task) {
    vs_view to = VS_VIEW(int64_t, task, 0);
    vs_view from = VS_VIEW(const int64_t, task, 1);
    for (int64_t i = 0; i < 3; i++) VS_AT2(int64_t, to, i, 0) = 2 * VS_AT2(int64_t, from, i, 2);
    return 0;
}

static void interleaved_blocks_are_disjoint(fixture *f) {
    vs_box bounds = vs_box2(0, 3, 0, 3);
    vs_region *grid = vs_region_create(f->rt, "grid", bounds);
    vs_field *cells = vs_field_create(grid, "cells", VS_INT64);
    vs_partition *columns = vs_partition_tiles(grid, (int64_t[]){1, 3});
    int64_t values[] = {0, 1, 2, 3, 4, 5, 6, 7, 8};
    expect_ok(f, vs_import(cells, bounds, values, NULL));
    VS_LAUNCH(f->rt, double_the_block, vs_write(cells, vs_piece(columns, 0)),
              vs_read(cells, vs_piece(columns, 2)));
    expect_ok(f, vs_export(cells, bounds, values, NULL));
    assert_memory_equal(values, ((int64_t[]){4, 1, 2, 10, 4, 5, 16, 7, 8}), sizeof values);
    expect_to_meet(f, vs_read_write(cells, vs_piece(columns, 0)),
                   vs_read_write(cells, vs_piece(columns, 2)));
}

static void a_short_reader_waits_for_a_slow_writer(fixture *f) {
    for (int i = 0; i < 200; i++) /* so that the launching thread takes to running it */
        VS_LAUNCH(f->rt, add_total, vs_read_write(f->y, f->all), vs_read(f->x, f->all));
    expect_ok(f, vs_wait(f->rt));
    VS_LAUNCH(f->rt, slow_assign, vs_write(f->x, f->all), BY(1));
    VS_LAUNCH(f->rt, add_total, vs_read_write(f->y, f->all), vs_read(f->x, f->all));
    expect_everywhere(f, f->y, POINTS);
}

static void launch_and_wait_many_times(fixture *f) {
    const int64_t rounds = scaled(f->ranks == 1 ? 2000 : 20, 1000000);
    vs_region *first = vs_region_box(f->all, vs_box1(0, 1));
    for (int64_t round = 0; round < rounds; round++) {
        VS_LAUNCH(f->rt, add, vs_read_write(f->x, first), BY(1));
        expect_ok(f, vs_wait(f->rt));
    }
    expect_values(f, f->x, rounds, 0);
}

static int total_of_uses(vs_task *task) {
    int64_t sum = 0;
    for (int use = 0; use < *VS_ARGS_OF(int64_t, task); use++)
        VS_FOR_POINTS (i, task, use) sum += VS_DATA(const int64_t, task, use)[i];
    VS_RESULT(int64_t, task) = sum;
    return 0;
}

static vs_future *launch_on_points(fixture *f, vs_field *field, vs_partition *points, int uses) {
    static vs_clause clauses[VS_MAX_CLAUSES];
    int64_t count = uses;
    for (int i = 0; i < uses; i++)
        clauses[i] = vs_read(field, vs_piece(points, (int64_t)i * 7 % vs_partition_pieces(points)));
    clauses[uses] = VS_ARGS(count);
    clauses[uses + 1] = SUMMED;
    return vs_launch(f->rt, &(vs_launch_info){sizeof(vs_launch_info), total_of_uses, NULL, NULL, 0,
                                              uses + 2, clauses});
}

static void one_task_follows_a_thousand(fixture *f) {
    vs_region *root = vs_region_create(f->rt, "thousand", vs_box1(0, 1000));
    vs_field *ones = vs_field_create(root, "ones", VS_INT64);
    vs_partition *points = vs_partition_equal(root, 1000);
    for (int i = 0; i < 1000; i++)
        VS_LAUNCH(f->rt, assign, vs_write(ones, vs_piece(points, i)), BY(1));
    assert_int_equal(value_of(f, launch_on_points(f, ones, points, 64)), 64);
    assert_int_equal(sum_over(f, ones, root), 1000);
    assert_int_equal(value_of(f, launch_on_points(f, ones, points, VS_MAX_CLAUSES - 2)),
                     VS_MAX_CLAUSES - 2);
}

static void a_loop_may_rotate_through_pieces(fixture *f) {
    for (int round = 0; round < 900; round++)
        VS_LAUNCH(f->rt, add, vs_read_write(f->x, vs_piece(f->thirds, round % 3)), BY(1));
    expect_everywhere(f, f->x, 300);
}

/* The analysis's work in a round that goes through so many partitions, each cut elsewhere. */
static int64_t work_per_round(fixture *f, int partitions) {
    enum { LENGTH = 4000, PIECES = 4, ROUNDS = 4, MOST = 20 };
    restart(f, "replay=off");
    vs_region *root = vs_region_create(f->rt, "long", vs_box1(0, LENGTH));
    vs_field *field = vs_field_create(root, "counts", VS_INT64);
    vs_partition *cuts[MOST];
    for (int k = 0; k < partitions; k++) {
        vs_box boxes[PIECES];
        for (int i = 0; i < PIECES; i++)
            boxes[i] = vs_box1(i == 0 ? 0 : i * 1000 + 7 * k, (i + 1) * 1000 + 7 * k);
        cuts[k] = vs_partition_boxes(root, boxes, PIECES);
    }
    for (int launch = 0; launch < ROUNDS * partitions; launch++)
        VS_LAUNCH(f->rt, add, vs_read_write(field, cuts[launch % partitions]), BY(1));
    int64_t work = vs_count(f->rt, VS_COUNT_ANALYSIS_WORK);
    assert_int_equal(sum_over(f, field, root), (int64_t)LENGTH * ROUNDS * partitions);

    return sum_over_ranks(f, work) / ROUNDS;
}

static void cost_is_linear_in_the_partitions_used(fixture *f) {
    int64_t with_5 = work_per_round(f, 5);

    assert_true(with_5 > 0);
    int64_t slack =
        strstr(current_settings(), "warnock") ? 3 : 1; /* its sets only split: k times as many */
    expect_between(work_per_round(f, 10), with_5, 3 * with_5 * slack);
    expect_between(work_per_round(f, 20), with_5, 7 * with_5 * slack);
}

static int fibonacci(vs_task *task) {
    const uint64_t *before = VS_DATA(const uint64_t, task, 1);
    VS_FOR_POINTS (i, task, 0) VS_DATA(uint64_t, task, 0)[i] = before[i - 1] + before[i - 2] + 1;
    return 0;
}

static void a_long_chain_costs_the_same_all_along(fixture *f) {
    const int64_t length = scaled(f->ranks == 1 ? 10000 : 2000, 100000);
    vs_region *root = vs_region_create(f->rt, "chain", vs_box1(-2, length));
    vs_field *terms = vs_field_create(root, "terms", VS_UINT64);
    vs_partition *points = vs_partition_equal(root, length + 2);
    uint64_t expected[] = {0, 0};
    int64_t work[11] = {0};
    for (int64_t i = 0; i < length; i++) {
        vs_region *before = vs_region_box(root, vs_box1(i - 2, i));
        VS_LAUNCH(f->rt, fibonacci, vs_write(terms, vs_piece(points, i + 2)),
                  vs_read(terms, before));
        vs_region_destroy(before);
        expected[i % 2] = expected[0] + expected[1] + 1;
        work[i * 10 / length + 1] = vs_count(f->rt, VS_COUNT_ANALYSIS_WORK);
    }
    uint64_t found[2];
    expect_ok(f, vs_export(terms, vs_box1(length - 2, length), found, NULL));
    assert_memory_equal(found, expected, sizeof found);
    expect_between(sum_over_ranks(f, work[10] - work[9]), 0, 2 * sum_over_ranks(f, work[1]));
}

static void a_value_waits_for_late_ranks(fixture *f) {
    if (f->rank > 0) usleep((unsigned)scaled(20000, 1000000));
    VS_LAUNCH(f->rt, assign, vs_write(f->x, vs_piece(f->thirds, 0)), BY(2));
    VS_LAUNCH(f->rt, add_total, vs_read_write(f->y, vs_partition_equal(f->all, 4)),
              vs_read(f->x, f->all));
    expect_everywhere(f, f->y, 8);
}

static int touch_each_page(vs_task *task) {
    vs_box box = vs_task_bounds(task, 0);
    int64_t *values = VS_DATA(int64_t, task, 0);
    for (int64_t i = box.lo[0]; i < box.hi[0]; i += 512) values[i] = 1;
    return 0;
}

static void destroyed_fields_do_not_pile_up(fixture *f) {
    vs_region *root = vs_region_create(f->rt, "large", vs_box1(0, 4 * MIB / 8));
    vs_partition *pieces = vs_partition_equal(root, 4);
    reset_peak_resident_bytes();
    int64_t before = resident_bytes();
    for (int64_t round = 0; round < scaled(f->ranks == 1 ? 50 : 10, 1000); round++) {
        vs_field *brief = vs_field_create(root, "brief", VS_INT64);
        VS_LAUNCH(f->rt, touch_each_page, vs_read_write(brief, pieces));
        vs_field_destroy(brief);
    }
    expect_ok(f, vs_wait(f->rt));
    if (!sanitized()) expect_between(peak_resident_bytes() - before, -MIB, 60 * MIB);
}

static void a_full_window_holds_the_program_back(fixture *f) {
    restart(f, "window=8");
    atomic_int ran = 0;
    for (int launched = 1; launched <= 200; launched++) {
        VS_LAUNCH(f->rt, tally, vs_read_write(f->x, f->all), TALLY(&ran));
        expect_between(vs_count(f->rt, VS_COUNT_TASKS) - ran, 0, 16);
    }
    expect_ok(f, vs_wait(f->rt));
    assert_int_equal(sum_over_ranks(f, ran), 200);
}

const test schedule_tests[] = {TEST(tasks_that_do_not_interfere_run_together),
                               TEST(interleaved_blocks_are_disjoint),
                               TEST(a_short_reader_waits_for_a_slow_writer),
                               TEST(launch_and_wait_many_times),
                               TEST(one_task_follows_a_thousand),
                               TEST(a_loop_may_rotate_through_pieces),
                               TEST(cost_is_linear_in_the_partitions_used),
                               TEST(a_long_chain_costs_the_same_all_along),
                               TEST(a_value_waits_for_late_ranks),
                               TEST(destroyed_fields_do_not_pile_up),
                               TEST(a_full_window_holds_the_program_back),
                               {0}};
