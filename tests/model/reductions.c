/* Reductions into fields and into futures. */
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "common/kernels.h"

static void overlapping_readers_see_one_fold(fixture *f) {
    VS_LAUNCH(f->rt, add, vs_reduce(f->x, f->thirds, VS_SUM), BY(1));
    VS_LAUNCH(f->rt, add_total, vs_read_write(f->y, f->thirds), vs_read(f->x, f->halos));
    expect_values(f, f->y, 5, 5, 5, 5, 6, 6, 6, 6, 5, 5, 5, 5);
}

static void operators_fold_in_launch_order(fixture *f) {
    fill(f, f->x, f->all, 1);
    VS_LAUNCH(f->rt, add, vs_reduce(f->x, f->thirds, VS_SUM), BY(2));
    VS_LAUNCH(f->rt, multiply, vs_reduce(f->x, f->halves, VS_PRODUCT), BY(3));
    VS_LAUNCH(f->rt, add, vs_reduce(f->x, f->thirds, VS_SUM), BY(4));
    expect_everywhere(f, f->x, 13);
}

static void a_partly_overwritten_buffer_stays_live(fixture *f) {
    VS_LAUNCH(f->rt, add, vs_reduce(f->x, f->halves, VS_SUM), BY(2));
    VS_LAUNCH(f->rt, assign, vs_write(f->x, vs_piece(f->thirds, 1)), BY(9));
    assert_int_equal(sum_over(f, f->x, vs_region_box(f->all, vs_box1(0, 2))), 4);
    expect_values(f, f->x, 2, 2, 2, 2, 9, 9, 9, 9, 2, 2, 2, 2);
}

typedef struct race {
    const int *places; /* in which each piece finishes */
    atomic_int *finished;
    bool can_take_turns; /* all three run at once in this process */
} race;

static int add_in_turn(vs_task *task) {
    static const double terms[] = {1e16, 1, -1e16};
    const race *given = VS_ARGS_OF(race, task);
    int place = given->places[vs_task_piece(task)];
    if (!given->can_take_turns) usleep(500 * (unsigned)place);
    if (given->can_take_turns && !await_count(given->finished, place)) return 1;
    VS_DATA(double, task, 0)[0] += terms[vs_task_piece(task)];
    atomic_fetch_add(given->finished, 1);
    return 0;
}

static void a_sum_does_not_depend_on_who_finishes_first(fixture *f) {
    static const int orders[][3] = {{0, 1, 2}, {0, 2, 1}, {1, 0, 2},
                                    {1, 2, 0}, {2, 0, 1}, {2, 1, 0}};
    for (int i = 0; i < 6; i++) {
        atomic_int finished = 0;
        race given = {orders[i], &finished, f->ranks == 1 && vs_workers(f->rt) >= 3};
        vs_field *real = vs_field_create(f->all, "real", VS_DOUBLE);
        vs_region *first = vs_region_box(f->all, vs_box1(0, 1));
        VS_LAUNCH(f->rt, add_in_turn, vs_reduce(real, first, VS_SUM), vs_read(f->x, f->thirds),
                  VS_ARGS(given));
        double sum = -1;
        expect_ok(f, vs_export(real, vs_box1(0, 1), &sum, NULL));
        assert_true(sum == 0.0);
        restart(f, "");
    }
}

static void no_pieces_give_the_identity(fixture *f) {
    vs_partition *none = vs_partition_pick(f->thirds, (int64_t[]){0}, 0);
    vs_future *sum = VS_LAUNCH(f->rt, total, vs_read(f->x, none), SUMMED);
    vs_future *product =
        VS_LAUNCH(f->rt, total, vs_read(f->x, none), vs_returns(VS_INT64, VS_PRODUCT));
    VS_LAUNCH(f->rt, add_input, vs_read_write(f->x, f->thirds), vs_input(sum));
    VS_LAUNCH(f->rt, add_input, vs_read_write(f->y, f->thirds), vs_input(product));
    expect_everywhere(f, f->x, 0);
    expect_everywhere(f, f->y, 1);
}

static int add_piece_number(vs_task *task) {
    VS_DATA(int64_t, task, 0)[0] += vs_task_piece(task) + 1;
    return 0;
}

static void delayed_reductions_reach_every_rank(fixture *f) {
    restart(f, "delay=2000");
    vs_partition *quarters = vs_partition_equal(f->all, 4);
    vs_region *first = vs_region_box(f->all, vs_box1(0, 1));
    for (int i = 0; i < 2; i++)
        VS_LAUNCH(f->rt, add_piece_number, vs_reduce(f->x, first, VS_SUM), vs_read(f->y, quarters));
    VS_LAUNCH(f->rt, add_total, vs_read_write(f->y, quarters), vs_read(f->x, first));
    expect_everywhere(f, f->y, 20);
}

/* Folding a buffer that the task left alone must not change one bit of any value. */
static void expect_identity(fixture *f, vs_type type, size_t size, vs_operator op,
                            const void *extremes) {
    vs_field *field = vs_field_create(f->all, "extremes", type);
    uint8_t after[4 * sizeof(int64_t)];
    expect_ok(f, vs_import(field, vs_box1(0, 4), extremes, NULL));
    VS_LAUNCH(f->rt, nothing, vs_reduce(field, f->halos, op));
    expect_ok(f, vs_export(field, vs_box1(0, 4), after, NULL));
    assert_memory_equal(after, extremes, 4 * size);
    vs_field_destroy(field);
}

static void built_in_identities_change_nothing(fixture *f) {
    const void *integers[] = {
        (int8_t[]){INT8_MIN, INT8_MAX, -1, 0}, (int16_t[]){INT16_MIN, INT16_MAX, -1, 0},
        (int32_t[]){INT32_MIN, INT32_MAX, -1, 0}, (int64_t[]){INT64_MIN, INT64_MAX, -1, 0}};
    for (vs_operator op = VS_SUM; op <= VS_XOR; op++)
        for (unsigned i = 0; i < 8; i++)
            expect_identity(f, VS_INT8 + i, (size_t)1 << i % 4, op, integers[i % 4]);
    for (vs_operator op = VS_SUM; op <= VS_MAX; op++) {
        expect_identity(f, VS_FLOAT, sizeof(float), op, (float[]){-INFINITY, INFINITY, -1, 0});
        expect_identity(f, VS_DOUBLE, sizeof(double), op, (double[]){-INFINITY, INFINITY, -1, 0});
    }
}

static void integer_arithmetic_wraps(fixture *f) {
    fill(f, f->x, f->all, INT64_MAX);
    fill(f, f->y, f->all, INT64_MAX);
    VS_LAUNCH(f->rt, add, vs_reduce(f->x, f->thirds, VS_SUM), BY(1));
    VS_LAUNCH(f->rt, multiply, vs_reduce(f->y, f->thirds, VS_PRODUCT), BY(2));
    expect_everywhere(f, f->x, INT64_MIN);
    expect_everywhere(f, f->y, -2);
}

typedef struct text {
    char letters[31];
} text;

/* Shows the shape of a fold: a and b give "(ab)". */
static void bracket(void *values, const void *contributions, size_t count) {
    for (size_t i = 0; i < count; i++) {
        text *left = (text *)values + i;
        const text *right = (const text *)contributions + i;
        text joined = {"("};
        stpcpy(stpcpy(stpcpy(joined.letters + 1, left->letters), right->letters), ")");
        if (right->letters[0] != '\0') *left = left->letters[0] != '\0' ? joined : *right;
    }
}

static int sign_name(vs_task *task) {
    text name = {{(char)('a' + vs_task_piece(task))}};
    VS_DATA(text, task, 0)[0] = VS_RESULT(text, task) = name;
    return 0;
}

static void fields_fold_in_a_row_and_futures_in_a_tree(fixture *f) {
    vs_operator op = vs_operator_create(f->rt, "bracket", sizeof(text), &(text){""}, bracket);
    vs_field *names = vs_field_create_sized(f->all, "names", sizeof(text), 1);
    vs_future *tree =
        VS_LAUNCH(f->rt, sign_name, vs_reduce(names, vs_region_box(f->all, vs_box1(0, 1)), op),
                  vs_read(f->x, vs_partition_equal(f->all, 7)), vs_returns_sized(sizeof(text), op));
    text found;
    expect_ok(f, vs_future_wait(tree, &found, sizeof found));
    assert_string_equal(found.letters, "(((ab)(cd))((ef)g))");
    expect_ok(f, vs_export(names, vs_box1(0, 1), &found, NULL));
    assert_string_equal(found.letters, "((((((ab)c)d)e)f)g)");
}

const test reduction_tests[] = {TEST(overlapping_readers_see_one_fold),
                                TEST(operators_fold_in_launch_order),
                                TEST(a_partly_overwritten_buffer_stays_live),
                                TEST(a_sum_does_not_depend_on_who_finishes_first),
                                TEST(no_pieces_give_the_identity),
                                TEST(delayed_reductions_reach_every_rank),
                                TEST_ONCE(built_in_identities_change_nothing),
                                TEST_ONCE(integer_arithmetic_wraps),
                                TEST(fields_fold_in_a_row_and_futures_in_a_tree),
                                {0}};
