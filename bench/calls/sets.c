/* Regions and partitions. Regular partitions have a piece for each item, scattered ones PIECES. */
#include "plain_sets.h"

static void finish_region(trial *t, vs_region *region) {
    stop(t);
    t->answer = (double)vs_region_size(region);
}

static void finish(trial *t, vs_partition *partition) {
    stop(t);
    for (int64_t piece = 0; t->first && piece < vs_partition_pieces(partition); piece++)
        t->answer += (double)((piece + 1) * vs_region_size(vs_piece(partition, piece)));
}

/* ---- Regions ---- */

/* Turns the numbers of points into their coordinates. */
static int64_t *in_grid(trial *t, const int64_t *numbers, int64_t count) {
    int64_t *points = array_of(t, count, 2 * sizeof *points);
    for (int64_t i = 0; i < count; i++) {
        points[2 * i] = numbers[i] / ROW;
        points[2 * i + 1] = numbers[i] % ROW;
    }
    return points;
}

static vs_region *chosen_region(trial *t, uint64_t salt) {
    int64_t count, *points = chosen_points(t, salt, &count);
    if (vs_region_bounds(t->root).dims == 2) points = in_grid(t, points, count);
    return vs_region_points(t->root, points, count);
}

static void region_points(trial *t) {
    const int64_t *points = pointers(t);
    start(t);
    finish_region(t, vs_region_points(t->root, points, t->points));
}

static void grid_points(trial *t) {
    const int64_t *points = in_grid(t, pointers(t), t->points);
    start(t);
    finish_region(t, vs_region_points(t->root, points, t->points));
}

static void combine_regions(trial *t, vs_region *(*operation)(vs_region *, vs_region *)) {
    vs_region *a = chosen_region(t, 1), *b = chosen_region(t, 2);
    start(t);
    finish_region(t, operation(a, b));
}

static void region_union(trial *t) { combine_regions(t, vs_region_union); }
static void region_intersection(trial *t) { combine_regions(t, vs_region_intersection); }
static void region_difference(trial *t) { combine_regions(t, vs_region_difference); }

static void region_boxes(trial *t) {
    vs_region *parent = chosen_region(t, 1);
    start(t);
    for (int64_t lo = 0; lo < t->points; lo += POINTS_PER_ITEM)
        vs_region_destroy(vs_region_box(parent, vs_box1(lo, lo + POINTS_PER_ITEM)));
    stop(t);
}

/* ---- Partitions that the caller describes ---- */

/* Formulas cost nothing until their pieces are asked for, so that is timed too. */
static void visit_pieces(trial *t, vs_partition *partition) {
    for (int64_t piece = 0; piece < vs_partition_pieces(partition); piece++)
        vs_piece(partition, piece);
    finish(t, partition);
}

static void equal(trial *t) {
    vs_region *parent = t->scattered ? chosen_region(t, 1) : t->root;
    start(t);
    visit_pieces(t, vs_partition_equal(parent, t->items));
}

static void tiles(trial *t) {
    vs_region *parent = t->scattered ? chosen_region(t, 1) : t->root;
    start(t);
    visit_pieces(t, vs_partition_tiles(parent, (int64_t[]){t->points / ROW / 10, ROW / 10}));
}

static vs_box *item_boxes(trial *t) {
    vs_box *boxes = array_of(t, t->items, sizeof *boxes);
    const int64_t *starts = pointers(t);
    for (int64_t i = 0; i < t->items; i++)
        boxes[i] =
            vs_box1(starts[i * POINTS_PER_ITEM], starts[i * POINTS_PER_ITEM] + POINTS_PER_ITEM);
    return boxes;
}

static void boxes(trial *t) {
    const vs_box *listed = item_boxes(t);
    start(t);
    finish(t, vs_partition_boxes(t->root, listed, t->items));
}

static void point_lists(trial *t) {
    const int64_t *points = pointers(t);
    int64_t starts[PIECES + 1];
    for (int64_t piece = 0; piece <= PIECES; piece++) starts[piece] = equal_start(t, piece);
    start(t);
    finish(t, vs_partition_points(t->root, points, starts, PIECES));
}

/* ---- Partitions from partitions ---- */

static vs_partition *operand(trial *t, uint64_t salt) {
    if (t->scattered) return colouring(t, salt);
    return vs_partition_grow(vs_partition_equal(t->root, t->items), (int64_t)(2 - salt));
}

static void combine(trial *t, vs_partition *(*operation)(vs_partition *, vs_partition *)) {
    vs_partition *a = operand(t, 1), *b = operand(t, 2);
    start(t);
    finish(t, operation(a, b));
}

static void unite(trial *t) { combine(t, vs_partition_union); }
static void intersect(trial *t) { combine(t, vs_partition_intersection); }
static void subtract(trial *t) { combine(t, vs_partition_difference); }

static void grow(trial *t) {
    vs_partition *source = operand(t, 2);
    start(t);
    vs_partition *halos = vs_partition_grow(source, 1);
    (t->scattered ? finish : visit_pieces)(t, halos);
}

static void within(trial *t) {
    vs_partition *source = operand(t, 1);
    vs_region *parent = chosen_region(t, 3);
    start(t);
    finish(t, vs_partition_within(parent, source));
}

static void pick_and_place(trial *t) {
    vs_partition *source = vs_partition_equal(t->root, t->items);
    int64_t *picks = pointers(t);
    int *ranks = array_of(t, t->items, sizeof *ranks);
    for (int64_t i = 0; i < t->items; i++) {
        picks[i] %= t->items;
        ranks[i] = (int)(picks[i] % vs_ranks(t->runtime));
    }
    start(t);
    vs_partition *picked = vs_partition_pick(source, picks, t->items);
    vs_partition_place(picked, ranks);
    finish(t, picked);
}

static void destroy(trial *t) {
    vs_partition *partition = vs_partition_union(operand(t, 1), operand(t, 2));
    start(t);
    vs_partition_destroy(partition);
    stop(t);
}

/* ---- Partitions from data ---- */

static void colour(trial *t) {
    vs_field *field = field_of(t, VS_INT64, sizeof(int64_t), colours(t, 1));
    start(t);
    finish(t, vs_partition_by_colour(t->root, field, PIECES));
}

static void colour_items(trial *t) {
    int64_t *values = pointers(t);
    for (int64_t i = 0; i < t->points; i++) values[i] /= POINTS_PER_ITEM;
    vs_field *field = field_of(t, VS_INT64, sizeof *values, values);
    start(t);
    finish(t, vs_partition_by_colour(t->root, field, t->items));
}

typedef vs_partition *(*mapping)(vs_region *, vs_field *, vs_partition *);

static void map(trial *t, mapping operation, vs_field *field, vs_partition *other) {
    start(t);
    finish(t, operation(t->root, field, other));
}

static vs_field *point_field(trial *t) {
    if (vs_region_bounds(t->root).dims == 1)
        return field_of(t, VS_INT64, sizeof(int64_t), pointers(t));
    return field_of(t, VS_BYTES, 2 * sizeof(int64_t), in_grid(t, pointers(t), t->points));
}

static void image(trial *t) {
    map(t, vs_partition_image, point_field(t), vs_partition_equal(t->root, PIECES));
}

static void image_ranges(trial *t) {
    map(t, vs_partition_image_ranges, field_of(t, VS_BYTES, sizeof(vs_range), ranges(t)),
        vs_partition_equal(t->root, PIECES));
}

static void preimage(trial *t) {
    map(t, vs_partition_preimage, point_field(t), vs_partition_equal(t->root, PIECES));
}

static void preimage_of_colours(trial *t) {
    vs_partition *target = colouring(t, 1);
    map(t, vs_partition_preimage, point_field(t), target);
}

const call set_calls[] = {
    {"region-points", EITHER, region_points, plain_points},
    {"region-points-2d", EITHER | GRID, grid_points, NULL},
    {"region-union", EITHER, region_union, plain_union},
    {"region-union-2d", SCATTERED | GRID, region_union, NULL},
    {"region-intersection", EITHER, region_intersection, plain_intersection},
    {"region-difference", EITHER, region_difference, plain_difference},
    {"region-box", EITHER, region_boxes, NULL},
    {"equal", EITHER, equal, NULL},
    {"tiles-2d", EITHER | GRID, tiles, NULL},
    {"boxes", EITHER, boxes, NULL},
    {"points", EITHER, point_lists, plain_image},
    {"grow", EITHER, grow, NULL},
    {"grow-2d", SCATTERED | SLOW | GRID, grow, NULL},
    {"within", EITHER, within, NULL},
    {"pick-place", EITHER, pick_and_place, NULL},
    {"union", REGULAR, unite, NULL},
    {"union", SCATTERED | CENTRAL, unite, plain_piece_union},
    {"intersection", REGULAR, intersect, NULL},
    {"intersection", SCATTERED, intersect, plain_piece_intersection},
    {"difference", REGULAR, subtract, NULL},
    {"difference", SCATTERED, subtract, plain_piece_difference},
    {"partition-destroy", REGULAR, destroy, NULL},
    {"colour", EITHER | CENTRAL, colour, plain_colour},
    {"colour-many", EITHER, colour_items, NULL},
    {"colour-2d", EITHER | GRID, colour, NULL},
    {"image", EITHER | CENTRAL, image, plain_image},
    {"image-2d", EITHER | GRID, image, NULL},
    {"image-ranges", EITHER, image_ranges, plain_image_ranges},
    {"preimage", EITHER | CENTRAL, preimage, plain_preimage},
    {"preimage-2d", EITHER | GRID, preimage, NULL},
    {"preimage-of-colours", SCATTERED, preimage_of_colours, plain_preimage_of_colours},
    {0},
};
