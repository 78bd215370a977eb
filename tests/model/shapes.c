/* Regions and partitions: which points they have. */
#include <unistd.h>

#include "common/inspect.h"
#include "common/kernels.h"

static void expect_box(vs_box found, vs_box expected) {
    assert_int_equal(found.dims, expected.dims);
    for (int axis = 0; axis < expected.dims; axis++) {
        assert_int_equal(found.lo[axis], expected.lo[axis]);
        assert_int_equal(found.hi[axis], expected.hi[axis]);
    }
}

static void even_points_are_written_and_summed(fixture *f) {
    vs_region *even = vs_region_points(f->all, LIST(0, 2, 4, 6, 8, 10));
    VS_LAUNCH(f->rt, number, vs_write(f->x, vs_partition_within(even, f->thirds)));
    VS_LAUNCH(f->rt, add_total, vs_read_write(f->y, f->thirds),
              vs_read(f->x, vs_partition_within(even, f->halos)));
    expect_values(f, f->y, 6, 6, 6, 6, 18, 18, 18, 18, 18, 18, 18, 18);
}

static void the_largest_root_splits_exactly(fixture *f) {
    const int64_t third = VS_MAX_POINTS / 3;
    vs_region *huge = vs_region_create(f->rt, "huge", vs_box1(0, VS_MAX_POINTS));
    vs_partition *thirds = vs_partition_equal(huge, 3);
    assert_int_equal(vs_region_size(huge), VS_MAX_POINTS);
    expect_box(vs_region_bounds(vs_piece(thirds, 0)), vs_box1(0, third + 1));
    expect_box(vs_region_bounds(vs_piece(thirds, 1)), vs_box1(third + 1, 2 * third + 1));
    expect_box(vs_region_bounds(vs_piece(thirds, 2)), vs_box1(2 * third + 1, VS_MAX_POINTS));
    assert_true(is_disjoint(thirds) && is_complete(thirds));
    assert_int_equal(vs_region_size(vs_piece(vs_partition_grow(thirds, INT64_MAX), 1)),
                     VS_MAX_POINTS);
    assert_int_equal(vs_region_size(vs_region_box(huge, vs_box1(INT64_MIN, INT64_MAX))),
                     VS_MAX_POINTS);
}

static void far_apart_planes_unite_exactly(fixture *f) {
    const int64_t far = INT64_C(1) << 34;
    const int64_t side = 1 << 13;
    vs_box bounds = vs_box3(-far, far, far - side, far, -far, side - far);
    vs_region *root = vs_region_create(f->rt, "space", bounds);
    vs_box low = bounds;
    vs_box high = bounds;
    low.hi[0] = 1 - far;
    high.lo[0] = far - 1;
    vs_region *both = vs_region_union(vs_region_box(root, low), vs_region_box(root, high));
    assert_int_equal(vs_region_size(both), 2 * side * side);
    expect_box(vs_region_bounds(both), bounds);
    assert_true(region_has(both, (int64_t[]){far - 1, far - 1, -far}));
    assert_false(region_has(both, (int64_t[]){far - 2, far - 1, -far}));
    expect_box(vs_region_bounds(vs_piece(vs_partition_equal(both, 2), 1)), high);
    assert_int_equal(vs_region_size(vs_region_difference(root, both)), (2 * far - 2) * side * side);
}

static void sparse_regions_split_by_count(fixture *f) {
    vs_region *root = vs_region_create(f->rt, "wide", vs_box1(0, 50));
    vs_partition *split = vs_partition_equal(vs_region_points(root, LIST(0, 5, 6, 7, 40, 41)), 3);
    expect_points(vs_piece(split, 0), 0, 5);
    expect_points(vs_piece(split, 1), 6, 7);
    expect_points(vs_piece(split, 2), 40, 41);
}

static void a_box_of_a_sparse_region_is_sparse(fixture *f) {
    expect_points(vs_region_box(vs_region_points(f->all, LIST(8, 2, 5, 2)), vs_box1(4, 9)), 5, 8);
}

static void set_algebra_gives_the_members(fixture *f) {
    vs_region *a = vs_region_points(f->all, LIST(1, 2, 3, 7));
    vs_region *b = vs_region_box(f->all, vs_box1(3, 6));
    expect_points(vs_region_union(a, b), 1, 2, 3, 4, 5, 7);
    expect_points(vs_region_intersection(a, b), 3);
    expect_points(vs_region_difference(a, b), 1, 2, 7);
    expect_points(vs_piece(vs_partition_difference(f->halos, f->thirds), 1), 3, 8);
    expect_points(vs_piece(vs_partition_intersection(f->halos, f->thirds), 1), 4, 5, 6, 7);
    expect_points(vs_piece(vs_partition_union(f->halos, f->thirds), 2), 7, 8, 9, 10, 11);
    assert_false(region_has(a, (int64_t[]){INT64_MIN}));
}

static void listed_pieces_are_clipped_to_the_parent(fixture *f) {
    vs_region *parent = vs_region_box(f->all, vs_box1(2, 6));
    vs_box boxes[] = {vs_box1(-5, 4), vs_box1(3, 99)};
    vs_partition *by_box = vs_partition_boxes(parent, boxes, 2);
    expect_points(vs_piece(by_box, 0), 2, 3);
    assert_true(!is_disjoint(by_box) && is_complete(by_box));
    vs_partition *by_point =
        vs_partition_points(parent, (int64_t[]){5, 0, 2, 4}, (int64_t[]){0, 3, 3, 4}, 3);
    expect_points(vs_piece(by_point, 0), 2, 5);
    assert_true(is_disjoint(by_point) && !is_complete(by_point));
}

static void tiles_are_in_point_order(fixture *f) {
    vs_region *grid = vs_region_create(f->rt, "grid", vs_box2(-2, 3, 0, 6));
    vs_partition *tiles = vs_partition_tiles(grid, (int64_t[]){2, 3});
    assert_int_equal(vs_partition_pieces(tiles), 6);
    expect_box(vs_region_bounds(vs_piece(tiles, 1)), vs_box2(-2, 1, 2, 4));
    expect_box(vs_region_bounds(vs_piece(tiles, 3)), vs_box2(1, 3, 0, 2));
    expect_box(vs_region_bounds(vs_piece(vs_partition_grow(tiles, 1), 1)), vs_box2(-2, 2, 1, 5));
}

static void a_partition_keeps_the_colours_that_it_saw(fixture *f) {
    VS_LAUNCH(f->rt, slow_assign, vs_write(f->x, vs_piece(f->thirds, 2)), BY(1));
    vs_partition *before = vs_partition_by_colour(f->all, f->x, 2);
    VS_LAUNCH(f->rt, assign, vs_write(f->x, f->halves), BY(-1));
    VS_LAUNCH(f->rt, assign, vs_write(f->x, vs_piece(f->thirds, 0)), BY(1));
    vs_partition *after = vs_partition_by_colour(f->all, f->x, 2);
    expect_points(vs_piece(before, 0), 0, 1, 2, 3, 4, 5, 6, 7);
    expect_points(vs_piece(before, 1), 8, 9, 10, 11);
    assert_int_equal(vs_region_size(vs_piece(after, 0)), 0);
    expect_points(vs_piece(after, 1), 0, 1, 2, 3);
}

static void an_image_names_the_first_value_outside(fixture *f) {
    vs_region *edges = vs_region_create(f->rt, "edges", vs_box1(70, 74));
    vs_field *to = vs_field_create(edges, "heads", VS_INT64);
    expect_ok(f, vs_import(to, vs_box1(70, 74), (int64_t[]){2, 3, 12, -1}, NULL));
    assert_null(vs_partition_image(f->all, to, vs_partition_equal(edges, 4)));
    expect_error(f, VS_ERROR_ARGUMENT, "heads|12|72");
}

static void an_empty_piece_can_be_used(fixture *f) {
    vs_region *empty = vs_piece(vs_partition_equal(f->all, POINTS + 1), POINTS);
    vs_partition *emptier = vs_partition_equal(empty, 3);
    expect_ok(f, VS_FILL(f->x, emptier, (int64_t){7}));
    VS_LAUNCH(f->rt, add, vs_reduce(f->x, emptier, VS_SUM), BY(1));
    assert_int_equal(value_of(f, VS_LAUNCH(f->rt, total, vs_read(f->x, emptier), SUMMED)), 0);
    assert_int_equal(vs_region_size(vs_piece(emptier, 2)), 0);
    expect_everywhere(f, f->x, 0);
}

static int add_and_look(vs_task *task) {
    vs_view view = VS_VIEW(int64_t, task, 1);
    return view.box.hi[0] > view.box.lo[0] || add(task);
}

/* No point orders such a task before the field's end. */
static void an_empty_use_may_outlive_its_field(fixture *f) {
    vs_field *brief = vs_field_create(f->all, "brief", VS_INT64);
    vs_region *empty = vs_region_box(f->all, vs_box1(0, 0));
    VS_LAUNCH(f->rt, slow_assign, vs_write(f->x, f->all), BY(1));
    VS_LAUNCH(f->rt, add_and_look, vs_read_write(f->x, f->all), vs_read(brief, empty), BY(1));
    for (int i = 0; i < 20; i++) {
        vs_field_destroy(brief);
        usleep(50);
        brief = vs_field_create(f->all, "brief", VS_INT64);
    }
    expect_everywhere(f, f->x, 2);
}

static void a_root_may_be_empty(fixture *f) {
    vs_region *root = vs_region_create(f->rt, "void", vs_box1(5, 5));
    vs_field *field = vs_field_create(root, "none", VS_INT64);
    VS_LAUNCH(f->rt, add, vs_reduce(field, vs_partition_equal(root, 2), VS_SUM), BY(1));
    assert_int_equal(sum_over(f, field, root), 0);
}

static void the_deepest_nesting_works(fixture *f) {
    vs_region *region = f->all;
    for (int depth = 0; depth < VS_MAX_NESTING; depth++) {
        region = vs_piece(vs_partition_equal(region, 1), 0);
        if (depth % 32 == 31) VS_LAUNCH(f->rt, add, vs_read_write(f->x, region), BY(1));
    }
    expect_everywhere(f, f->x, VS_MAX_NESTING / 32);
    assert_null(vs_partition_equal(region, 1));
    expect_error(f, VS_ERROR_LIMIT, "256");
}

static void handles_may_go_before_their_tasks_run(fixture *f) {
    vs_region *root = vs_region_create(f->rt, "brief", vs_box1(0, POINTS));
    vs_field *field = vs_field_create(root, "brief", VS_INT64);
    vs_partition *thirds = vs_partition_equal(root, 3);
    vs_partition *inner = vs_partition_equal(vs_piece(thirds, 1), 2);
    vs_region_destroy(root);
    vs_partition_destroy(thirds);
    VS_LAUNCH(f->rt, slow_assign, vs_write(field, inner), BY(5));
    vs_future *sum = VS_LAUNCH(f->rt, total, vs_read(field, inner), SUMMED);
    VS_LAUNCH(f->rt, add_input, vs_read_write(f->x, f->thirds), vs_input(sum));
    vs_future_destroy(sum);
    vs_partition_destroy(inner);
    vs_field_destroy(field);
    expect_everywhere(f, f->x, 20);
}

const test shape_tests[] = {TEST(even_points_are_written_and_summed),
                            TEST(the_largest_root_splits_exactly),
                            TEST(far_apart_planes_unite_exactly),
                            TEST(sparse_regions_split_by_count),
                            TEST(a_box_of_a_sparse_region_is_sparse),
                            TEST_ONCE(set_algebra_gives_the_members),
                            TEST_ONCE(listed_pieces_are_clipped_to_the_parent),
                            TEST_ONCE(tiles_are_in_point_order),
                            TEST(a_partition_keeps_the_colours_that_it_saw),
                            TEST(an_image_names_the_first_value_outside),
                            TEST(an_empty_piece_can_be_used),
                            TEST(an_empty_use_may_outlive_its_field),
                            TEST(a_root_may_be_empty),
                            TEST(the_deepest_nesting_works),
                            TEST(handles_may_go_before_their_tasks_run),
                            {0}};
