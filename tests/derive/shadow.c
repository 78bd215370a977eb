#include "shadow.h"

#include "common/inspect.h"
#include "regions/partition.h"

void for_seeds(fixture *f, int seeds, test_function run) {
    /* More ranks take longer, so they get fewer seeds, and other ones. */
    for (int seed = 0; seed < scaled(2 * seeds / (1 + f->ranks), 20 * seeds); seed++) {
        seed_draws((uint64_t)seed * (uint64_t)f->ranks);
        run(f);
        if (vs_wait(f->rt) != VS_OK) fail_msg("seed %d: %s", seed, vs_error_message(f->rt));
    }
}

shadow_region draw_root(fixture *f, int dims) {
    vs_box frame = draw_frame(dims ? dims : 1 + (int)draw(VS_MAX_DIMS));
    return (shadow_region){vs_region_create(f->rt, "root", frame), frame,
                           bitmap_of_box(frame, frame)};
}

shadow_region draw_subregion(const shadow_region *parent) {
    if (draw(3) == 0) return *parent;
    int64_t listed[MOST_POINTS * VS_MAX_DIMS];
    bitmap points = draw_bitmap(parent->frame);
    int count = list_points(parent->frame, &points, listed);
    return (shadow_region){vs_region_points(parent->handle, listed, count), parent->frame,
                           combined(BOTH, &parent->points, &points)};
}

vs_field *field_of(fixture *f, const shadow_region *region, vs_type type, size_t size,
                   const void *values) {
    vs_region *root = region->handle->root;
    vs_field *field = type == VS_BYTES ? vs_field_create_sized(root, "values", size, 1)
                                       : vs_field_create(root, "values", type);
    expect_ok(f, vs_import(field, region->frame, values, NULL));
    return field;
}

vs_field *integer_field_of(fixture *f, const shadow_region *region, const int64_t *values) {
    int volume = volume_of(region->frame);
    vs_type type = (vs_type)(VS_INT8 + draw(VS_UINT64 - VS_INT8 + 1));
    size_t size = vs__type_size(type);
    int64_t most = INT64_MAX >> (64 - 8 * size), least = type < VS_UINT8 ? -most : 0;
    char narrow[MOST_POINTS * sizeof *values];
    for (int i = 0; i < volume; i++) {
        if (values[i] < least || values[i] > most)
            return field_of(f, region, VS_INT64, sizeof *values, values);
        size_t low_end = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? sizeof *values - size : 0;
        memcpy(narrow + (size_t)i * size, (const char *)(values + i) + low_end, size);
    }
    return field_of(f, region, type, size, narrow);
}

shadow_partition blank_partition(const fixture *f, const shadow_region *parent, int count) {
    shadow_partition partition = {.parent = *parent, .count = count};
    for (int i = 0; i < count; i++) partition.ranks[i] = i * f->ranks / count;
    return partition;
}

void scatter_pieces(fixture *f, shadow_partition *partition) {
    for (int i = 0; i < partition->count; i++) partition->ranks[i] = (int)draw(f->ranks);
    expect_ok(f, vs_partition_place(partition->handle, partition->ranks));
}

shadow_partition draw_colouring(fixture *f, const shadow_region *parent, int count, bool complete) {
    shadow_partition result = blank_partition(f, parent, count);
    int64_t colours[MOST_POINTS] = {0}, colour = count - 1, stickiness = 1 + draw(2) * 30;
    for (int i = 0; i < volume_of(parent->frame); i++) {
        if (draw(stickiness) == 0) colour = complete ? draw(count) : draw(count + 1) - 1;
        colours[i] = parent->points.has[i] ? colour : 99;
        if (parent->points.has[i] && colour >= 0) result.pieces[colour].has[i] = true;
    }
    vs_field *field = integer_field_of(f, parent, colours);
    result.handle = vs_partition_by_colour(parent->handle, field, count);
    vs_field_destroy(field);
    return result;
}

static int64_t share_start(int64_t total, int64_t parts, int64_t part) {
    int64_t start = 0;
    for (int64_t i = 0; i < part; i++) start += total / parts + (i < total % parts);
    return start;
}

static void make_equal(shadow_partition *result) {
    int64_t total = count_of(&result->parent.points);
    for (int i = 0; i < result->count; i++)
        result->pieces[i] = sliced(&result->parent.points, share_start(total, result->count, i),
                                   share_start(total, result->count, i + 1));
    result->handle = vs_partition_equal(result->parent.handle, result->count);
}

static void set_box_piece(shadow_partition *result, int piece, vs_box box) {
    bitmap points = bitmap_of_box(result->parent.frame, box);
    result->pieces[piece] = combined(BOTH, &result->parent.points, &points);
}

static void make_tiles(shadow_partition *result) {
    vs_box bounds = vs_region_bounds(result->parent.handle), tile = bounds;
    int64_t counts[VS_MAX_DIMS] = {result->count, 1, 1};
    for (int axis = 1; axis < VS_LEAST(bounds.dims, VS_MAX_DIMS); axis++) {
        int64_t factor = 2 + draw(2);
        if (counts[0] % factor == 0) counts[0] /= counts[axis] = factor;
    }
    for (int i = 0; i < result->count; i++) {
        for (int64_t axis = VS_MAX_DIMS - 1, rest = i; axis >= 0; rest /= counts[axis--]) {
            int64_t extent = bounds.hi[axis] - bounds.lo[axis], at = rest % counts[axis];
            tile.lo[axis] = bounds.lo[axis] + share_start(extent, counts[axis], at);
            tile.hi[axis] = bounds.lo[axis] + share_start(extent, counts[axis], at + 1);
        }
        set_box_piece(result, i, tile);
    }
    result->handle = vs_partition_tiles(result->parent.handle, counts);
}

static void make_boxes(shadow_partition *result) {
    vs_box boxes[MOST_PIECES];
    for (int i = 0; i < result->count; i++) {
        boxes[i] = draw_box(result->parent.frame);
        if (draw(8) == 0) boxes[i].lo[0] = INT64_MIN;
        if (draw(8) == 0) boxes[i].hi[0] = INT64_MAX;
        set_box_piece(result, i, boxes[i]);
    }
    result->handle = vs_partition_boxes(result->parent.handle, boxes, result->count);
}

static void make_points(shadow_partition *result) {
    static int64_t listed[MOST_PIECES * MOST_POINTS * VS_MAX_DIMS];
    int64_t starts[MOST_PIECES + 1] = {0};
    vs_box frame = result->parent.frame;
    for (int i = 0; i < result->count; i++) {
        bitmap points = draw_bitmap(frame);
        starts[i + 1] = starts[i] + list_points(frame, &points, listed + starts[i] * frame.dims);
        result->pieces[i] = combined(BOTH, &result->parent.points, &points);
    }
    result->handle = vs_partition_points(result->parent.handle, listed, starts, result->count);
}

static void make_regions(shadow_partition *result) {
    vs_region *regions[MOST_PIECES];
    for (int i = 0; i < result->count; i++) {
        shadow_region region = draw_subregion(&result->parent);
        regions[i] = region.handle;
        result->pieces[i] = region.points;
    }
    result->handle = partition_of(result->parent.handle, regions, result->count);
}

shadow_partition draw_partition(fixture *f, const shadow_region *parent, int count) {
    static void (*const makers[])(shadow_partition *) = {make_equal, make_tiles, make_boxes,
                                                         make_points, make_regions};
    shadow_partition result = blank_partition(f, parent, count);
    if (draw(3) == 0)
        result = draw_colouring(f, parent, count, false);
    else
        makers[draw(sizeof makers / sizeof *makers)](&result);
    expect_ok(f, vs_error(f->rt));
    if (draw(2)) scatter_pieces(f, &result);
    return result;
}

typedef struct expectation {
    const shadow_partition *partition;
    int rank;
} expectation;

static int compare_piece(vs_task *task) {
    const expectation *expected = VS_ARGS_OF(expectation, task);
    const shadow_partition *partition = expected->partition;
    int64_t piece = vs_task_piece(task);
    bitmap found = {{false}};
    for (int64_t i = 0; i < vs_task_box_count(task, 0); i++) {
        bitmap box = bitmap_of_box(partition->parent.frame, vs_task_box(task, 0, i));
        found = combined(EITHER, &found, &box);
    }
    if (partition->ranks[piece] != expected->rank) return vs_task_fail(task, "the wrong rank");
    if (memcmp(&found, partition->pieces + piece, sizeof found) != 0)
        return vs_task_fail(task, "the wrong points");
    return 0;
}

static void expect_pieces_in_tasks(fixture *f, const shadow_partition *partition) {
    vs_field *field = vs_field_create(partition->handle->parent->root, "probe", VS_INT8);
    expectation expected = {partition, f->rank};
    VS_LAUNCH(f->rt, compare_piece, vs_read(field, partition->handle), VS_ARGS(expected));
    expect_ok(f, vs_wait(f->rt));
    vs_field_destroy(field);
}

void expect_partition(fixture *f, const shadow_partition *partition) {
    expect_ok(f, vs_error(f->rt));
    assert_int_equal(vs_partition_pieces(partition->handle), partition->count);
    bool by_launch = draw(2);
    if (by_launch) expect_pieces_in_tasks(f, partition);
    bitmap all = {{false}};
    int total = 0;
    for (int i = 0; i < partition->count; i++) {
        if (!by_launch) {
            const vs_region *piece = vs_piece(partition->handle, i);
            assert_true(set_is(partition->parent.frame, piece->points, partition->pieces + i));
            assert_int_equal(vs__region_rank(piece), partition->ranks[i]);
        }
        all = combined(EITHER, &all, partition->pieces + i);
        total += count_of(partition->pieces + i);
    }
    assert_int_equal(is_disjoint(partition->handle), total == count_of(&all));
    assert_int_equal(is_complete(partition->handle),
                     count_of(&all) == count_of(&partition->parent.points));
}
