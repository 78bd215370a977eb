/* Replay finds loops by itself. That it changes no result is the property test's to show. */
#include "common/kernels.h"

typedef void (*loop_body)(fixture *f, int64_t round);

/* The share of launches that were replayed in the second half of a loop, on the worst rank. */
static int64_t percent_replayed(fixture *f, loop_body body, int64_t rounds) {
    int64_t launches = 0;
    int64_t replayed = 0;
    for (int64_t round = 0; round < rounds; round++) {
        if (round == rounds / 2) {
            launches = vs_count(f->rt, VS_COUNT_LAUNCHES);
            replayed = vs_count(f->rt, VS_COUNT_LAUNCHES_REPLAYED);
        }
        body(f, round);
    }
    launches = vs_count(f->rt, VS_COUNT_LAUNCHES) - launches;
    replayed = vs_count(f->rt, VS_COUNT_LAUNCHES_REPLAYED) - replayed;
    expect_ok(f, vs_wait(f->rt));
    return -most_over_ranks(f, -100 * replayed / launches);
}

static void exchange(fixture *f, int64_t round) {
    VS_LAUNCH(f->rt, assign, vs_write(f->x, f->thirds), BY(round));
    VS_LAUNCH(f->rt, add, vs_reduce(f->x, f->halves, VS_SUM), BY(1));
    VS_LAUNCH(f->rt, add_total, vs_read_write(f->y, f->thirds), vs_read(f->x, f->halos));
}

static void expect_exchanged(fixture *f, int64_t rounds) {
    int64_t sum = rounds * (rounds + 1) / 2;
    expect_values(f, f->y, 5 * sum, 5 * sum, 5 * sum, 5 * sum, 6 * sum);
}

static void index_launches_with_changing_arguments_are_replayed(fixture *f) {
    expect_between(percent_replayed(f, exchange, 60), 100, 100);
    expect_exchanged(f, 60);
}

static void replay_can_be_turned_off(fixture *f) {
    restart(f, "replay=off");
    percent_replayed(f, exchange, 60);
    assert_int_equal(vs_count(f->rt, VS_COUNT_LAUNCHES_REPLAYED), 0);
    expect_exchanged(f, 60);
}

static void exchange_singly(fixture *f, int64_t round) {
    for (int i = 0; i < 3; i++)
        VS_LAUNCH(f->rt, assign, vs_write(f->x, vs_piece(f->thirds, i)), BY(round + 1));
    for (int i = 0; i < 3; i++)
        VS_LAUNCH(f->rt, add_total, vs_read_write(f->y, vs_piece(f->thirds, i)),
                  vs_read(f->x, vs_piece(f->halos, i)));
}

static void single_launches_are_replayed(fixture *f) {
    expect_between(percent_replayed(f, exchange_singly, 60), 100, 100);
    expect_exchanged(f, 60);
}

static void pass_a_future(fixture *f, int64_t round) {
    VS_LAUNCH(f->rt, assign, vs_write(f->x, f->thirds), BY(round + 1));
    vs_future *sum = VS_LAUNCH(f->rt, total, vs_read(f->x, f->halves), SUMMED);
    VS_LAUNCH(f->rt, add_input, vs_read_write(f->y, f->thirds), vs_input(sum));
    vs_future_destroy(sum);
}

static void changing_futures_are_replayed(fixture *f) {
    expect_between(percent_replayed(f, pass_a_future, 60), 100, 100);
    expect_everywhere(f, f->y, POINTS * 60 * 61 / 2);
}

static void exchange_and_test(fixture *f, int64_t round) {
    exchange(f, round);
    assert_int_equal(sum_over(f, f->x, f->all), POINTS * (round + 1));
}

static void exchange_and_wait(fixture *f, int64_t round) {
    exchange(f, round);
    expect_ok(f, vs_wait(f->rt));
}

static void loops_that_wait_are_replayed(fixture *f) {
    expect_between(percent_replayed(f, exchange_and_test, 30), 100, 100);
    restart(f, "");
    expect_between(percent_replayed(f, exchange_and_wait, 30), 100, 100);
    expect_exchanged(f, 30);
}

static void exchange_and_sometimes_look(fixture *f, int64_t round) {
    exchange(f, round);
    if (round % 37 == 0 || round % 61 == 30) VS_LAUNCH(f->rt, nothing, vs_read(f->y, f->halves));
}

static void an_occasional_other_launch_costs_little(fixture *f) {
    expect_between(percent_replayed(f, exchange_and_sometimes_look, 400), 80, 100);
    expect_exchanged(f, 400);
}

static void reduce_only(fixture *f, int64_t round) {
    (void)round;
    VS_LAUNCH(f->rt, add, vs_reduce(f->x, f->halos, VS_SUM), vs_read(f->y, f->halos), BY(1));
}

static void a_loop_that_never_writes_is_replayed(fixture *f) {
    expect_between(percent_replayed(f, reduce_only, 1200), 90, 100);
    expect_values(f, f->x, 1200, 1200, 1200, 2400, 2400, 1200);
}

enum { PERIOD = 3000 };
static vs_field *cells;
static vs_partition *each_cell;

static void sweep_the_cells(fixture *f, int64_t round) {
    (void)round;
    for (int i = 0; i < PERIOD; i++)
        VS_LAUNCH(f->rt, add, vs_read_write(cells, vs_piece(each_cell, i)),
                  vs_read(cells, vs_piece(each_cell, (i + 1) % PERIOD)), BY(1));
}

static void a_period_of_thousands_is_replayed(fixture *f) {
    vs_region *root = vs_region_create(f->rt, "cells", vs_box1(0, PERIOD));
    cells = vs_field_create(root, "cells", VS_INT64);
    each_cell = vs_partition_equal(root, PERIOD);
    expect_between(percent_replayed(f, sweep_the_cells, 12), 95, 100);
    assert_int_equal(sum_over(f, cells, root), 12 * PERIOD);
}

/* Each launch must run with no further call, whether it is being learnt, replayed or neither. */
static void no_launch_is_held_back(fixture *f) {
    if (f->ranks > 1 || vs_workers(f->rt) == 1) return;
    atomic_int ran = 0;
    for (int launched = 1; launched <= 100; launched++) {
        VS_LAUNCH(f->rt, tally, vs_read_write(f->x, vs_piece(f->halos, launched % 3)), TALLY(&ran));
        assert_true(await_count(&ran, launched));
    }
    expect_ok(f, vs_wait(f->rt));
    expect_between(vs_count(f->rt, VS_COUNT_LAUNCHES_REPLAYED), 50, 100);
}

const test replay_tests[] = {TEST(index_launches_with_changing_arguments_are_replayed),
                             TEST_ONCE(replay_can_be_turned_off),
                             TEST(single_launches_are_replayed),
                             TEST(changing_futures_are_replayed),
                             TEST(loops_that_wait_are_replayed),
                             TEST(an_occasional_other_launch_costs_little),
                             TEST(a_loop_that_never_writes_is_replayed),
                             TEST_ONCE(a_period_of_thousands_is_replayed),
                             TEST(no_launch_is_held_back),
                             {0}};
