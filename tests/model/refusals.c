/* Bad input to each call: the message names the cause, and no data changes. */
#include "common/kernels.h"

/* Things of another root, and of another runtime, made anew for each refusal. */
static struct {
    vs_region *grid;
    vs_field *cells, *reals, *triples;
    vs_partition *rows;
    int64_t word, words[POINTS];
    vs_view view;
} with;

static int wrong_refusals;

static void prepare(fixture *f) {
    VS_LAUNCH(f->rt, number, vs_write(f->x, f->thirds));
    with.grid = vs_region_create(f->rt, "grid", vs_box2(0, 3, 0, 4));
    with.cells = vs_field_create(with.grid, "cells", VS_INT64);
    with.rows = vs_partition_equal(with.grid, 3);
    with.reals = vs_field_create(f->all, "reals", VS_DOUBLE);
    with.triples = vs_field_create_sized(f->all, "triples", 3, 1);
}

static void judge(fixture *f, vs_status status, const char *words, int line) {
    if (!error_is(f, status, words)) {
        print_error("    at %s:%d\n", __FILE__, line);
        wrong_refusals++;
    }
    vs_release(f->x);
    expect_values(f, f->x, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11);
    restart(f, "workers=1");
}

static void expect_all_right(void) {
    int wrong = wrong_refusals;
    wrong_refusals = 0;
    assert_int_equal(wrong, 0);
}

#define REFUSED_AS(status, words, call)                                                            \
    (prepare(f), (void)(call), judge(f, status, words, __LINE__))
#define REFUSED(words, call) REFUSED_AS(VS_ERROR_ARGUMENT, words, call)
#define TOO_LARGE(words, call) REFUSED_AS(VS_ERROR_LIMIT, words, call)

static void bad_regions_are_refused(fixture *f) {
    const int64_t most = VS_MAX_POINTS;
    REFUSED("vs_region_create|NULL", vs_region_create(NULL, "r", vs_box1(0, 1)));
    REFUSED("0", vs_region_create(f->rt, "r", (vs_box){.dims = 0}));
    REFUSED("4", vs_region_create(f->rt, "r", (vs_box){.dims = 4}));
    REFUSED("reversed", vs_region_create(f->rt, "r", vs_box2(0, 1, 5, 4)));
    TOO_LARGE("2^62", vs_region_create(f->rt, "r", vs_box1(INT64_MIN, INT64_MAX)));
    TOO_LARGE("2^62", vs_region_create(f->rt, "r", vs_box1(most, most + 1)));
    TOO_LARGE("2^62", vs_region_create(f->rt, "r", vs_box1(-most, most)));
    TOO_LARGE("2^62", vs_region_create(f->rt, "r", vs_box3(0, most, 0, most, 0, most)));
    REFUSED("vs_region_box|NULL", vs_region_box(NULL, vs_box1(0, 1)));
    REFUSED("2|line", vs_region_box(f->all, vs_box2(0, 1, 0, 1)));
    REFUSED("NULL", vs_region_points(f->all, NULL, 1));
    REFUSED("-1", vs_region_points(f->all, with.words, -1));
    REFUSED("12|line", vs_region_points(f->all, LIST(3, 12)));
    REFUSED("(1, -1)|grid", vs_region_points(with.grid, (int64_t[]){1, -1}, 1));
    REFUSED("line|grid", vs_region_union(f->all, with.grid));
    REFUSED("NULL", vs_region_intersection(f->all, NULL));
    REFUSED("NULL", vs_region_difference(NULL, f->all));
    REFUSED("NULL", vs_region_size(NULL));
    REFUSED("NULL", vs_region_bounds(NULL));
    REFUSED("piece", vs_region_destroy(vs_piece(f->thirds, 0)));
    expect_all_right();
}

static void bad_fields_and_operators_are_refused(fixture *f) {
    REFUSED("NULL", vs_field_create(NULL, "f", VS_INT8));
    REFUSED("root", vs_field_create(vs_piece(f->thirds, 0), "f", VS_INT8));
    REFUSED("type", vs_field_create(f->all, "f", VS_BYTES));
    REFUSED("type", vs_field_create(f->all, "f", (vs_type)99));
    REFUSED("size", vs_field_create_sized(f->all, "f", 0, 1));
    REFUSED("alignment", vs_field_create_sized(f->all, "f", 6, 3));
    REFUSED("alignment", vs_field_create_sized(f->all, "f", 6, 0));
    REFUSED("alignment", vs_field_create_sized(f->all, "f", 6, 4));
    TOO_LARGE("4096", vs_field_create_sized(f->all, "f", 8192, 8192));
    TOO_LARGE("1073741825", vs_field_create_sized(f->all, "f", VS_MAX_BYTES + 1, 1));
    REFUSED("NULL", vs_operator_create(f->rt, "op", 8, NULL, keep_left));
    REFUSED("NULL", vs_operator_create(f->rt, "op", 8, &with.word, NULL));
    REFUSED("size", vs_operator_create(f->rt, "op", 0, &with.word, keep_left));
    TOO_LARGE("bytes", vs_operator_create(f->rt, "op", SIZE_MAX, &with.word, keep_left));
    expect_all_right();
}

static void bad_partitions_are_refused(fixture *f) {
    const int64_t many = VS_MAX_PIECES + 1;
    REFUSED("NULL", vs_partition_equal(NULL, 2));
    REFUSED("-1", vs_partition_equal(f->all, -1));
    TOO_LARGE("16777217", vs_partition_equal(f->all, many));
    REFUSED("NULL", vs_partition_tiles(f->all, NULL));
    REFUSED("-2", vs_partition_tiles(with.grid, (int64_t[]){-2, -2}));
    TOO_LARGE("pieces", vs_partition_tiles(with.grid, (int64_t[]){1 << 20, 1 << 20}));
    TOO_LARGE("pieces", vs_partition_tiles(with.grid, (int64_t[]){INT64_MAX, 2}));
    REFUSED("radius|-1", vs_partition_grow(f->thirds, -1));
    REFUSED("NULL", vs_partition_boxes(f->all, NULL, 1));
    REFUSED("grid", vs_partition_boxes(with.grid, (vs_box[]){vs_box1(0, 1)}, 1));
    TOO_LARGE("pieces", vs_partition_boxes(f->all, (vs_box[]){vs_box1(0, 1)}, many));
    REFUSED("NULL", vs_partition_points(f->all, with.words, NULL, 1));
    REFUSED("NULL", vs_partition_points(f->all, NULL, (int64_t[]){0, 1}, 1));
    REFUSED("starts", vs_partition_points(f->all, with.words, (int64_t[]){0, 2, 1}, 2));
    REFUSED("starts", vs_partition_points(f->all, with.words, (int64_t[]){-1, 2}, 1));
    REFUSED("44", vs_partition_points(f->all, (int64_t[]){44}, (int64_t[]){0, 1}, 1));
    REFUSED("3", vs_partition_pick(f->thirds, LIST(0, 3)));
    REFUSED("-1", vs_partition_pick(f->thirds, LIST(-1)));
    REFUSED("NULL", vs_partition_pick(f->thirds, NULL, 1));
    REFUSED("line|grid", vs_partition_within(with.grid, f->thirds));
    REFUSED("3|2|pieces", vs_partition_union(f->thirds, f->halves));
    REFUSED("line|grid", vs_partition_intersection(f->thirds, with.rows));
    REFUSED("NULL", vs_partition_difference(f->thirds, NULL));
    REFUSED("rank|99", vs_partition_place(f->halves, (int[]){0, 99}));
    REFUSED("rank|-1", vs_partition_place(f->halves, (int[]){-1, 0}));
    REFUSED("NULL", vs_partition_place(f->halves, NULL));
    REFUSED("3", vs_piece(f->thirds, 3));
    REFUSED("-1", vs_piece(f->thirds, -1));
    REFUSED("NULL", vs_partition_pieces(NULL));
    expect_all_right();
}

static void bad_derivations_are_refused(fixture *f) {
    REFUSED("reals", vs_partition_by_colour(f->all, with.reals, 2));
    REFUSED("cells|line", vs_partition_by_colour(f->all, with.cells, 2));
    REFUSED("xs|5", vs_partition_by_colour(f->all, f->x, 5));
    REFUSED("NULL", vs_partition_by_colour(f->all, NULL, 2));
    TOO_LARGE("pieces", vs_partition_by_colour(f->all, f->x, INT64_MAX));
    REFUSED("reals", vs_partition_image(f->all, with.reals, f->thirds));
    REFUSED("xs", vs_partition_image(with.grid, f->x, f->thirds));
    REFUSED("cells", vs_partition_image(f->all, with.cells, f->thirds));
    REFUSED("xs|vs_range", vs_partition_image_ranges(f->all, f->x, f->thirds));
    REFUSED("xs", vs_partition_preimage(with.grid, f->x, f->thirds));
    REFUSED("NULL", vs_partition_preimage(f->all, f->x, NULL));
    REFUSED("disjoint", vs_regroup(f->halos, f->y, 2, &f->x, 1, NULL));
    REFUSED("1-D", vs_regroup(with.rows, with.cells, 2, &with.cells, 1, NULL));
    REFUSED("xs|5", vs_regroup(f->thirds, f->x, 5, &f->x, 1, NULL));
    REFUSED("cells", vs_regroup(f->thirds, f->y, 2, (vs_field *[]){f->x, with.cells}, 2, NULL));
    REFUSED("reals", vs_regroup(f->thirds, f->y, 2, &f->x, 1, with.reals));
    REFUSED("NULL", vs_regroup(f->thirds, f->y, 2, NULL, 1, NULL));
    expect_all_right();
}

static void launch_clauses(fixture *f, size_t size, int count, const vs_clause *clauses) {
    vs_launch(f->rt, &(vs_launch_info){size, nothing, "nothing", NULL, 0, count, clauses});
}

/* A launch that would change the field if it ran. */
#define SPOIL(...) VS_LAUNCH(f->rt, add, vs_read_write(f->x, f->thirds), BY(1), __VA_ARGS__)

static void bad_launches_are_refused(fixture *f) {
    const size_t size = sizeof(vs_launch_info);
    const vs_clause good = {.kind = VS_ARGUMENTS};
    REFUSED("NULL", vs_launch(f->rt, NULL));
    REFUSED("function", VS_LAUNCH(f->rt, NULL, vs_read(f->x, f->all)));
    REFUSED("size", launch_clauses(f, 0, 1, &good));
    REFUSED("negative", launch_clauses(f, size, -1, &good));
    REFUSED("NULL", launch_clauses(f, size, 1, NULL));
    TOO_LARGE("4096", launch_clauses(f, size, VS_MAX_CLAUSES + 1, &good));
    REFUSED("kind", launch_clauses(f, size, 1, &(vs_clause){.kind = (vs_clause_kind)77}));
    REFUSED("use 1|NULL|add|refusals.c", SPOIL(vs_read(NULL, f->all)));
    REFUSED("use 1|NULL", SPOIL(vs_read(f->y, (vs_region *)NULL)));
    REFUSED("use 1", SPOIL(vs_use(VS_READ, f->y, (vs_where){f->all, f->thirds}, VS_NO_OPERATOR)));
    REFUSED("ys|grid", SPOIL(vs_read(f->y, with.grid)));
    REFUSED("ys|grid", SPOIL(vs_read(f->y, with.rows)));
    REFUSED("3|2|pieces", SPOIL(vs_read(f->y, f->halves)));
    REFUSED("operator", SPOIL(vs_reduce(f->y, f->all, VS_NO_OPERATOR)));
    REFUSED("operator", SPOIL(vs_reduce(f->y, f->all, 999)));
    REFUSED("operator", SPOIL(vs_reduce(f->y, f->all, -1)));
    REFUSED("reals", SPOIL(vs_reduce(with.reals, f->all, VS_XOR)));
    REFUSED("triples", SPOIL(vs_reduce(with.triples, f->all, VS_SUM)));
    REFUSED("narrow|ys",
            SPOIL(vs_reduce(f->y, f->all,
                            vs_operator_create(f->rt, "narrow", 4, &with.word, keep_left))));
    REFUSED("arguments", SPOIL(BY(2)));
    REFUSED("NULL", VS_LAUNCH(f->rt, nothing, vs_arguments(NULL, 8)));
    TOO_LARGE("bytes", VS_LAUNCH(f->rt, nothing, vs_arguments(&with.word, VS_MAX_BYTES + 1)));
    REFUSED("input|NULL", SPOIL(vs_input(NULL)));
    REFUSED("result", SPOIL(SUMMED, SUMMED));
    REFUSED("operator", SPOIL(vs_returns(VS_INT64, VS_NO_OPERATOR)));
    REFUSED("result", SPOIL(vs_returns(VS_DOUBLE, VS_AND)));
    REFUSED("result", SPOIL(vs_returns((vs_type)99, VS_SUM)));
    TOO_LARGE("bytes", VS_LAUNCH(f->rt, nothing, vs_returns_sized(SIZE_MAX, VS_NO_OPERATOR)));
    expect_all_right();
}

static void uses_that_conflict_are_refused(fixture *f) {
    REFUSED("xs|0|1|point", VS_LAUNCH(f->rt, assign, vs_write(f->x, f->all), vs_read(f->x, f->all),
                                      vs_write(f->x, f->all), BY(1)));
    REFUSED("xs|4", SPOIL(vs_read_write(f->x, vs_piece(f->thirds, 1))));
    REFUSED("xs|11|piece 2", SPOIL(vs_write(f->x, vs_region_points(f->all, LIST(11)))));
    REFUSED("xs", SPOIL(vs_reduce(f->x, f->halos, VS_SUM)));
    REFUSED("ys", SPOIL(vs_read(f->y, f->thirds), vs_reduce(f->y, f->halos, VS_SUM)));
    REFUSED("ys", SPOIL(vs_reduce(f->y, f->thirds, VS_MAX), vs_reduce(f->y, f->halos, VS_SUM)));
    expect_all_right();
}

static void bad_data_calls_are_refused(fixture *f) {
    const vs_box past_the_end = vs_box1(10, 13);
    REFUSED("xs|int64|int32", VS_FILL(f->x, f->all, (int32_t){1}));
    REFUSED("xs|int64|double", VS_FILL(f->x, f->all, (double){1}));
    REFUSED("NULL", vs_fill(f->x, vs_in_region(f->all), NULL, VS_INT64, 8));
    REFUSED("xs|grid", VS_FILL(f->x, with.rows, with.word));
    REFUSED("12|6", VS_COPY(f->x, f->all, f->y, vs_piece(f->halves, 0)));
    REFUSED("4|5", VS_COPY(f->x, f->thirds, f->y, f->halos));
    REFUSED("3|2", VS_COPY(f->x, f->thirds, f->y, f->halves));
    REFUSED("xs|reals", VS_COPY(f->x, f->all, with.reals, f->all));
    REFUSED("NULL", VS_COPY(f->x, f->all, NULL, f->all));
    REFUSED("line", vs_import(f->x, past_the_end, with.words, NULL));
    REFUSED("line", vs_import(f->x, f->rank == 0 ? past_the_end : vs_box1(0, 1), with.words, NULL));
    REFUSED("line", vs_import(f->x, vs_box2(0, 1, 0, 1), with.words, NULL));
    REFUSED("NULL", vs_import(f->x, vs_box1(0, 1), NULL, NULL));
    REFUSED("line", vs_export(f->x, vs_box1(INT64_MIN, INT64_MAX), with.words, NULL));
    REFUSED("NULL", vs_export(f->x, vs_box1(0, 1), NULL, NULL));
    REFUSED("xs|grid", vs_wait_for(f->x, with.grid));
    REFUSED("NULL", vs_wait_for(f->x, NULL));
    REFUSED("xs|grid", vs_evict(f->x, with.grid));
    REFUSED("4|8",
            vs_future_wait(VS_LAUNCH(f->rt, total, vs_read(f->x, f->all), SUMMED), &with.word, 4));
    REFUSED("NULL",
            vs_future_wait(VS_LAUNCH(f->rt, total, vs_read(f->x, f->all), SUMMED), NULL, 8));
    REFUSED("NULL", vs_future_wait(NULL, &with.word, 8));
    REFUSED("-1", vs_cache_pieces(f->rt, -1));
    expect_all_right();
}

static void hold(fixture *f, vs_clause_kind privilege) {
    expect_ok(f, vs_access(f->x, vs_piece(f->halves, 0), privilege, &with.view));
}

static void what_interferes_with_an_access_is_refused(fixture *f) {
    REFUSED("privilege", vs_access(f->x, f->all, VS_REDUCE, &with.view));
    REFUSED("NULL", vs_access(f->x, f->all, VS_READ, NULL));
    REFUSED("xs|grid", vs_access(f->x, with.grid, VS_READ, &with.view));
    REFUSED("xs|vs_release", (hold(f, VS_READ), vs_access(f->x, f->all, VS_READ, &with.view)));
    REFUSED("xs|vs_release", (hold(f, VS_READ), SPOIL(vs_read(f->y, f->all))));
    REFUSED("xs|vs_release", (hold(f, VS_READ), VS_FILL(f->x, f->all, with.word)));
    REFUSED("xs|vs_release", (hold(f, VS_READ), vs_import(f->x, vs_box1(1, 2), with.words, NULL)));
    REFUSED("xs|vs_release",
            (hold(f, VS_READ_WRITE), VS_LAUNCH(f->rt, nothing, vs_read(f->x, f->halos))));
    expect_all_right();
}

static void handles_of_another_runtime_are_refused(fixture *f) {
    vs_runtime *other = start_runtime("workers=1");
    vs_region *root = vs_region_create(other, "abroad", vs_box1(0, POINTS));
    vs_field *field = vs_field_create(root, "foreign", VS_INT64);
    vs_future *future = VS_LAUNCH(other, total, vs_read(field, root), SUMMED);
    expect_ok(f, vs_wait(other));
    REFUSED("runtime", SPOIL(vs_read(field, root)));
    REFUSED("runtime", SPOIL(vs_input(future)));
    REFUSED("runtime", VS_COPY(f->x, f->all, field, root));
    REFUSED("abroad", vs_region_union(f->all, root));
    assert_int_equal(vs_stop(other), VS_OK);
    expect_all_right();
}

const test refusal_tests[] = {TEST_ONCE(bad_regions_are_refused),
                              TEST_ONCE(bad_fields_and_operators_are_refused),
                              TEST_ONCE(bad_partitions_are_refused),
                              TEST_ONCE(bad_derivations_are_refused),
                              TEST_ONCE(bad_launches_are_refused),
                              TEST(uses_that_conflict_are_refused),
                              TEST_ONCE(bad_data_calls_are_refused),
                              TEST_ONCE(what_interferes_with_an_access_is_refused),
                              TEST_ONCE(handles_of_another_runtime_are_refused),
                              {0}};
