/* Every way to make a partition from others, and from data. */
#include "common/inspect.h"
#include "shadow.h"

static int draw_count(void) { return 1 + (int)draw(MOST_PIECES); }

static shadow_partition draw_any(fixture *f, const shadow_region *root, int count) {
    shadow_region parent = draw_subregion(root);
    return draw_partition(f, &parent, count);
}

/* With no points yet, and placed as the source is. */
static shadow_partition heir_of(const shadow_partition *source, const shadow_region *parent) {
    shadow_partition result = {.parent = *parent, .count = source->count};
    memcpy(result.ranks, source->ranks, sizeof result.ranks);
    return result;
}

static shadow_partition grow(const shadow_partition *source) {
    shadow_partition result = heir_of(source, &source->parent);
    int64_t radius = draw(10) ? draw(3) : INT64_MAX;
    for (int i = 0; i < result.count; i++) {
        bitmap near = dilated(result.parent.frame, source->pieces + i, radius);
        result.pieces[i] = combined(BOTH, &near, &result.parent.points);
    }
    result.handle = vs_partition_grow(source->handle, radius);
    return result;
}

static shadow_partition pick(const shadow_partition *source) {
    shadow_partition result = {.parent = source->parent, .count = draw_count()};
    int64_t picks[MOST_PIECES], turn = draw(3);
    for (int i = 0; i < result.count; i++) {
        picks[i] = turn ? (i + turn) % source->count : draw(source->count);
        result.pieces[i] = source->pieces[picks[i]];
        result.ranks[i] = source->ranks[picks[i]];
    }
    result.handle = vs_partition_pick(source->handle, picks, result.count);
    return result;
}

static shadow_partition within(const shadow_partition *source, const shadow_region *root) {
    shadow_region parent = draw_subregion(root);
    shadow_partition result = heir_of(source, &parent);
    for (int i = 0; i < result.count; i++)
        result.pieces[i] = combined(BOTH, source->pieces + i, &parent.points);
    result.handle = vs_partition_within(parent.handle, source->handle);
    return result;
}

static shadow_partition combine(fixture *f, const shadow_partition *a, const shadow_region *root) {
    static vs_partition *(*const calls[])(vs_partition *,
                                          vs_partition *) = {[BOTH] = vs_partition_intersection,
                                                             [FIRST_ONLY] = vs_partition_difference,
                                                             [EITHER] = vs_partition_union};
    shadow_partition b = draw_any(f, root, a->count), result = heir_of(a, &a->parent);
    logic how = (logic)draw(3);
    if (how == EITHER) result.parent.points = combined(how, &a->parent.points, &b.parent.points);
    for (int i = 0; i < result.count; i++)
        result.pieces[i] = combined(how, a->pieces + i, b.pieces + i);
    result.handle = calls[how](a->handle, b.handle);
    vs_partition_destroy(b.handle);
    return result;
}

static shadow_partition split_a_piece(fixture *f, const shadow_partition *source) {
    int64_t piece = draw(source->count);
    shadow_region parent = {vs_piece(source->handle, piece), source->parent.frame,
                            source->pieces[piece]};
    return draw_partition(f, &parent, draw_count());
}

static void chain(fixture *f) {
    shadow_region root = draw_root(f, 0);
    shadow_partition current = draw_any(f, &root, draw_count());
    for (int64_t links = draw(4); links > 0; links--) {
        vs_partition *source = current.handle;
        int64_t link = draw(7);
        current = link <= 1   ? grow(&current)
                  : link == 2 ? pick(&current)
                  : link == 3 ? within(&current, &root)
                  : link == 4 ? split_a_piece(f, &current)
                              : combine(f, &current, &root);
        vs_partition_destroy(source);
        if (draw(3) == 0) expect_partition(f, &current);
        if (draw(3) == 0) scatter_pieces(f, &current);
    }
    expect_partition(f, &current);
    vs_partition_destroy(current.handle);
}

/* Sets targets[i] to the index of the point that point i points to. */
static vs_field *draw_pointers(fixture *f, const shadow_region *from, vs_box to, int *targets) {
    int64_t points[MOST_POINTS * VS_MAX_DIMS] = {0}, jumpiness = draw(2) ? 1 : 40;
    for (int i = 0, target = 0; i < volume_of(from->frame); i++) {
        target = draw(jumpiness) ? (target + 1) % volume_of(to) : (int)draw(volume_of(to));
        targets[i] = target;
        point_in(to, target, points + i * to.dims);
    }
    if (to.dims == 1) return integer_field_of(f, from, points);
    return field_of(f, from, VS_BYTES, (size_t)to.dims * sizeof *points, points);
}

static void image_and_preimage(fixture *f) {
    shadow_region from = draw_root(f, 0), to = draw_root(f, 0);
    shadow_region some_from = draw_subregion(&from), some_to = draw_subregion(&to);
    int targets[MOST_POINTS] = {0};
    vs_field *pointers = draw_pointers(f, &from, to.frame, targets);

    shadow_partition source = draw_any(f, &from, draw_count()), image = heir_of(&source, &some_to);
    for (int piece = 0; piece < source.count; piece++)
        for (int i = 0; i < volume_of(from.frame); i++)
            if (source.pieces[piece].has[i])
                image.pieces[piece].has[targets[i]] = some_to.points.has[targets[i]];
    image.handle = vs_partition_image(some_to.handle, pointers, source.handle);

    shadow_partition target = draw(2) ? image : draw_any(f, &to, draw_count());
    shadow_partition preimage = heir_of(&target, &some_from);
    for (int piece = 0; piece < target.count; piece++)
        for (int i = 0; i < volume_of(from.frame); i++)
            preimage.pieces[piece].has[i] =
                some_from.points.has[i] && target.pieces[piece].has[targets[i]];
    preimage.handle = vs_partition_preimage(some_from.handle, pointers, target.handle);
    vs_field_destroy(pointers);
    expect_partition(f, &image);
    expect_partition(f, &preimage);
}

static void image_of_ranges(fixture *f) {
    shadow_region from = draw_root(f, 0), to = draw_root(f, 1), parent = draw_subregion(&to);
    shadow_partition source = draw_any(f, &from, draw_count()), image = heir_of(&source, &parent);
    vs_range ranges[MOST_POINTS];
    int64_t lo = to.frame.lo[0], at = 0, jumpiness = draw(2) ? 1 : 40;
    for (int i = 0; i < volume_of(from.frame); i++) {
        if (draw(jumpiness) == 0) at = draw(volume_of(to.frame));
        int64_t length = draw(4), end = VS_LEAST(at + length, volume_of(to.frame));
        ranges[i] = end > at ? (vs_range){lo + at, lo + end} : (vs_range){INT64_MAX, INT64_MIN};
        for (; at < end; at++)
            for (int piece = 0; piece < source.count; piece++)
                image.pieces[piece].has[at] |= source.pieces[piece].has[i] && parent.points.has[at];
    }
    vs_field *field = field_of(f, &from, VS_BYTES, sizeof *ranges, ranges);
    image.handle = vs_partition_image_ranges(parent.handle, field, source.handle);
    vs_field_destroy(field);
    expect_partition(f, &image);
}

static void chains_of_operators(fixture *f) { for_seeds(f, 150, chain); }
static void images_and_preimages(fixture *f) { for_seeds(f, 80, image_and_preimage); }
static void images_of_ranges(fixture *f) { for_seeds(f, 30, image_of_ranges); }

/* Large enough for several tasks on each rank, and several batches in each. */
enum { LARGE = 400009 };

static int64_t scrambled(int64_t point, int64_t modulus) { return point * 7919 % modulus; }

static int scramble(vs_task *task) {
    int32_t *values = VS_DATA(int32_t, task, 0);
    VS_FOR_POINTS (i, task, 0) values[i] = (int32_t)scrambled(i, *VS_ARGS_OF(int64_t, task));
    return 0;
}

static int count_own_colour(vs_task *task) {
    int64_t count = 0, pieces = *VS_ARGS_OF(int64_t, task);
    VS_FOR_POINTS (i, task, 0) count += scrambled(i, pieces) == vs_task_piece(task) ? 1 : LARGE;
    VS_RESULT(int64_t, task) = count;
    return 0;
}

static void expect_colours(fixture *f, vs_field *field, vs_partition *partition, int64_t pieces) {
    int64_t count = 0;
    vs_future *counted = VS_LAUNCH(f->rt, count_own_colour, vs_read(field, partition),
                                   VS_ARGS(pieces), vs_returns(VS_INT64, VS_SUM));
    expect_ok(f, vs_future_wait(counted, &count, sizeof count));
    assert_int_equal(count, LARGE);
}

static void large_scattered_colourings(fixture *f) {
    vs_region *root = vs_region_create(f->rt, "large", vs_box1(0, LARGE));
    vs_field *colour = vs_field_create(root, "colour", VS_INT32);
    for (int64_t pieces = 7; pieces < 1000; pieces *= 43) {
        VS_LAUNCH(f->rt, scramble, vs_write(colour, vs_partition_equal(root, 9)), VS_ARGS(pieces));
        vs_region *colours = vs_region_create(f->rt, "colours", vs_box1(0, pieces));
        expect_colours(f, colour, vs_partition_by_colour(root, colour, pieces), pieces);
        expect_colours(f, colour,
                       vs_partition_preimage(root, colour, vs_partition_equal(colours, pieces)),
                       pieces);
    }
}

static void far_more_pieces_than_points(fixture *f) {
    const int64_t pieces = 5000, colours[POINTS] = {4999, 0, 0, 17, 4999, -1, 3, 3, 3, 2500, 17, 0};
    expect_ok(f, vs_import(f->x, vs_box1(0, POINTS), colours, NULL));
    vs_partition *partition = vs_partition_by_colour(f->all, f->x, pieces);
    for (int64_t point = 0; point < POINTS; point++)
        if (colours[point] >= 0)
            assert_true(region_has(vs_piece(partition, colours[point]), &point));
    assert_int_equal(vs_region_size(vs_piece(partition, 0)), 3);
    assert_int_equal(vs_region_size(vs_piece(partition, 1)), 0);
}

static void the_first_bad_value_is_named(fixture *f) {
    vs_region *root = vs_region_create(f->rt, "large", vs_box2(-1, LARGE / 100, 0, 100));
    vs_field *colour = vs_field_create(root, "colour", VS_UINT64);
    VS_FILL(colour, vs_region_box(root, vs_box2(3000, 3001, 0, 9)), (uint64_t){5});
    VS_FILL(colour, vs_region_box(root, vs_box2(2000, 2002, 7, 9)), (uint64_t){UINT64_MAX});
    assert_null(vs_partition_by_colour(root, colour, 5));
    expect_error(f, VS_ERROR_ARGUMENT, "by_colour|'colour'|18446744073709551615|(2000, 7)");
}

static void nesting_stops_at_its_limit(fixture *f) {
    vs_region *region = f->all;
    for (int depth = 0; depth < VS_MAX_NESTING; depth++)
        region = vs_piece(vs_partition_equal(region, 1), 0);
    assert_int_equal(vs_region_size(region), POINTS);
    assert_null(vs_partition_equal(region, 1));
    expect_error(f, VS_ERROR_LIMIT, "nested|256");
}

const test partition_tests[] = {TEST(chains_of_operators),
                                TEST(images_and_preimages),
                                TEST(images_of_ranges),
                                TEST(large_scattered_colourings),
                                TEST(far_more_pieces_than_points),
                                TEST(the_first_bad_value_is_named),
                                TEST(nesting_stops_at_its_limit),
                                {0}};
