/* Ranks stop tracking what they no longer use, and lose nothing by it. */
#include "line.h"

enum { BLOCK = 4096, PATIENCE = 4, LONG_ENOUGH = 40 * PATIENCE };

typedef struct scene {
    line line;
    vs_field *other;
    int64_t points, numbers; /* how many there are, and what `number` makes them add up to */
} scene;

static scene make_scene(fixture *f) {
    restart(f, "forget_after=4,replay=off");
    scene made = {make_line(f, BLOCK), .points = (int64_t)BLOCK * f->ranks};
    made.other = vs_field_create(made.line.all, "other", VS_INT64);
    made.numbers = made.points * (made.points - 1) / 2;
    return made;
}

/* Returns the analysis work of the last launch. */
static int64_t work_elsewhere(fixture *f, vs_field *field, vs_partition *pieces) {
    int64_t before = 0;
    for (int round = 0; round < LONG_ENOUGH; round++) {
        before = vs_count(f->rt, VS_COUNT_ANALYSIS_WORK);
        VS_LAUNCH(f->rt, add, vs_read_write(field, pieces), BY(1));
        expect_ok(f, vs_wait(f->rt));
    }
    return vs_count(f->rt, VS_COUNT_ANALYSIS_WORK) - before;
}

static int64_t total_by(fixture *f, vs_field *field, vs_partition *pieces) {
    return value_of(f, VS_LAUNCH(f->rt, total, vs_read(field, pieces), SUMMED));
}

static int deal_round(vs_task *task) {
    int64_t *colour = VS_DATA(int64_t, task, 0);
    VS_FOR_POINTS (point, task, 0) colour[point] = point % *VS_ARGS_OF(int64_t, task);
    return 0;
}

static vs_partition *shuffled(fixture *f, const scene *made, int64_t pieces) {
    VS_LAUNCH(f->rt, deal_round, vs_write(made->other, made->line.all), BY(pieces));
    return vs_partition_by_colour(made->line.all, made->other, pieces);
}

static void work_follows_own_pieces_again_after_everyone_read_everything(fixture *f) {
    enum { EACH = 8 };
    scene made = make_scene(f);
    VS_LAUNCH(f->rt, number, vs_write(made.line.values, made.line.all));
    vs_partition *pieces = shuffled(f, &made, (int64_t)EACH * f->ranks);
    VS_LAUNCH(f->rt, nothing, vs_read(made.line.values, made.line.all),
              vs_read(made.other, pieces));
    int64_t upset = work_elsewhere(f, made.line.values, pieces);
    assert_int_equal(total_by(f, made.line.values, pieces),
                     made.numbers + LONG_ENOUGH * made.points);
    vs_field *fresh = vs_field_create(made.line.all, "fresh", VS_INT64);
    expect_between(upset, 1, work_elsewhere(f, fresh, pieces) * 3 / 2);
}

/* The analysis work for each launch of a loop that runs on the first rank alone. */
static int64_t work_of_single_launches(fixture *f, int64_t each) {
    enum { ROUNDS = 3 };
    line line = make_line(f, each);
    vs_partition *cells = vs_partition_equal(line.all, each * f->ranks);
    VS_LAUNCH(f->rt, number, vs_write(line.values, cells));
    int64_t before = 0;
    for (int round = 0; round < ROUNDS; round++) {
        before = vs_count(f->rt, VS_COUNT_ANALYSIS_WORK);
        for (int64_t cell = 0; cell < each; cell++)
            VS_LAUNCH(f->rt, add, vs_read_write(line.values, vs_piece(cells, cell)), BY(1));
    }
    return (vs_count(f->rt, VS_COUNT_ANALYSIS_WORK) - before) / each;
}

static void single_launches_cost_other_ranks_the_same_at_any_size(fixture *f) {
    restart(f, "replay=off");
    int64_t few = work_of_single_launches(f, 8), many = work_of_single_launches(f, 2048);
    if (f->rank > 0) expect_between(few + many, 0, 2);
}

static void the_only_copy_stays(fixture *f) {
    scene made = make_scene(f);
    VS_LAUNCH(f->rt, number, vs_write(made.line.values, made.line.all));
    work_elsewhere(f, made.other, made.line.own);
    assert_int_equal(vs_count(f->rt, VS_COUNT_BYTES_SENT), 0);
    assert_int_equal(total_by(f, made.line.values, made.line.own), made.numbers);
}

static void an_owner_leaves_its_points_to_those_with_copies(fixture *f) {
    scene made = make_scene(f);
    VS_LAUNCH(f->rt, number, vs_write(made.line.values, made.line.all));
    assert_int_equal(total_by(f, made.line.values, made.line.own), made.numbers);
    int64_t sent = vs_count(f->rt, VS_COUNT_BYTES_SENT);
    work_elsewhere(f, made.other, made.line.own);
    assert_int_equal(total_by(f, made.line.values, made.line.own), made.numbers);
    assert_int_equal(vs_count(f->rt, VS_COUNT_BYTES_SENT), sent);
    assert_int_equal(total_by(f, made.line.values, made.line.next), made.numbers);
    expect_ok(f, vs_wait(f->rt));
    assert_int_equal(vs_count(f->rt, VS_COUNT_BYTES_SENT) - sent, BLOCK * sizeof(int64_t));
}

static void buffers_that_are_not_yet_folded_stay(fixture *f) {
    scene made = make_scene(f);
    VS_LAUNCH(f->rt, number, vs_write(made.line.values, made.line.all));
    VS_LAUNCH(f->rt, nothing, vs_read(made.line.values, made.line.own));
    VS_LAUNCH(f->rt, add, vs_reduce(made.line.values, made.line.next, VS_SUM), BY(3));
    work_elsewhere(f, made.other, made.line.own);
    assert_int_equal(total_by(f, made.line.values, made.line.own), made.numbers + 3 * made.points);
}

static void what_the_program_has_access_to_stays(fixture *f) {
    scene made = make_scene(f);
    vs_view view;
    VS_LAUNCH(f->rt, number, vs_write(made.line.values, made.line.own));
    expect_ok(f, vs_access(made.line.values, made.line.all, VS_READ, &view));
    work_elsewhere(f, made.other, made.line.own);
    for (int64_t point = 0; point < made.points; point++)
        assert_int_equal(((const int64_t *)view.data)[point], point);
    vs_release(made.line.values);
}

static void a_failure_is_left_with_the_points(fixture *f) {
    scene made = make_scene(f);
    vs_region *first_two = vs_region_box(made.line.all, vs_box1(0, (int64_t)2 * BLOCK));
    VS_LAUNCH(f->rt, give_up, vs_write(made.line.values, first_two), BY(7));
    VS_LAUNCH(f->rt, nothing, vs_read(made.line.values, made.line.own));
    for (int round = 0; round < LONG_ENOUGH; round++)
        VS_LAUNCH(f->rt, add, vs_read_write(made.other, made.line.own), BY(1));
    assert_int_equal(vs_wait_for(made.line.values, vs_piece(made.line.own, 1)), VS_ERROR_TASK);
    expect_error(f, VS_ERROR_TASK, "gave up at 7");
}

const test retreat_tests[] = {
    TEST_ONCE(work_follows_own_pieces_again_after_everyone_read_everything),
    TEST_ONCE(single_launches_cost_other_ranks_the_same_at_any_size),
    TEST(the_only_copy_stays),
    TEST(an_owner_leaves_its_points_to_those_with_copies),
    TEST(buffers_that_are_not_yet_folded_stay),
    TEST(what_the_program_has_access_to_stays),
    TEST(a_failure_is_left_with_the_points),
    {0}};
