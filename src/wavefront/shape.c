/* Making shapes, and refusing those that cannot have levels. */
#include "wavefront/schedule.h"

#include <inttypes.h>

vs_loop_shape vs_shape_divisor(int64_t c) {
    return (vs_loop_shape){.kind = VS_SHAPE_DIVISOR, .count = 1, .divisor = c};
}

vs_loop_shape vs_shape_divisors(const int64_t *c, int count) {
    return (vs_loop_shape){.kind = VS_SHAPE_DIVISORS, .count = count, .numbers = c};
}

vs_loop_shape vs_shape_heap(int64_t c) {
    return (vs_loop_shape){.kind = VS_SHAPE_HEAP, .count = 1, .divisor = c};
}

vs_loop_shape vs_shape_offsets(const int64_t *offsets, int count) {
    return (vs_loop_shape){.kind = VS_SHAPE_OFFSETS, .count = count, .numbers = offsets};
}

vs_loop_shape vs_shape_stencil(const int64_t *offsets, int count) {
    return (vs_loop_shape){.kind = VS_SHAPE_STENCIL, .count = count, .numbers = offsets};
}

vs_loop_shape vs_shape_points(vs_field *points) {
    return (vs_loop_shape){.kind = VS_SHAPE_POINTS, .points = points};
}

vs_loop_shape vs_shape_rows(vs_field *ranges, vs_field *points) {
    return (vs_loop_shape){.kind = VS_SHAPE_ROWS, .ranges = ranges, .points = points};
}

vs_loop_shape vs_shape_reverse(vs_loop_shape shape) {
    shape.reversed = !shape.reversed;
    return shape;
}

static void check_range(vs_call *call, const vs_region *root, vs_box range) {
    vs__need(call, root, "the root");
    if (root->root != root)
        vs__refuse(call, VS_ERROR_ARGUMENT, "the region is part of '%s', and not a root",
                   vs__root_name(root));
    if (range.dims != root->dims)
        vs__refuse(call, VS_ERROR_ARGUMENT, "the range has %d axes, but '%s' has %d", range.dims,
                   vs__root_name(root), root->dims);
    const vs_box bounds = root->as_root->bounds;
    for (int axis = 0; axis < range.dims; axis++)
        if (range.hi[axis] <= range.lo[axis]) return;
    for (int axis = 0; axis < range.dims; axis++)
        if (range.lo[axis] < bounds.lo[axis] || range.hi[axis] > bounds.hi[axis])
            vs__refuse(call, VS_ERROR_ARGUMENT,
                       "the range from %" PRId64 " up to %" PRId64
                       " on axis %d goes outside '%s', which is from %" PRId64 " up to %" PRId64,
                       range.lo[axis], range.hi[axis], axis, vs__root_name(root), bounds.lo[axis],
                       bounds.hi[axis]);
}

static void check_numbers(vs_call *call, const vs_loop_shape *shape) {
    if (shape->count < 0) vs__refuse(call, VS_ERROR_ARGUMENT, "the shape's count is negative");
    if (shape->count > VS_MAX_SHAPE)
        vs__refuse(call, VS_ERROR_LIMIT,
                   "a shape of %d divisors or offsets is past the limit of %d", shape->count,
                   VS_MAX_SHAPE);
    if (shape->count > 0) vs__need(call, vs__shape_numbers(shape), "the shape's list");
}

static void check_divisors(vs_call *call, vs_box range, const vs_loop_shape *shape) {
    check_numbers(call, shape);
    if (shape->count == 0) vs__refuse(call, VS_ERROR_ARGUMENT, "the shape has no divisor");
    if (shape->reversed && range.lo[0] < 0)
        vs__refuse(call, VS_ERROR_ARGUMENT,
                   "the range starts at %" PRId64 ", and a negative index has no children",
                   range.lo[0]);
    for (int k = 0; k < shape->count; k++) {
        int64_t c = vs__shape_numbers(shape)[k];
        if (c <= 1)
            vs__refuse(call, VS_ERROR_ARGUMENT,
                       "the divisor %" PRId64 " gives no levels: only with c > 1 is i / c always "
                       "nearer to 0 than i",
                       c);
        if (shape->reversed && range.hi[0] > (INT64_MAX - 1) / c)
            vs__refuse(call, VS_ERROR_LIMIT,
                       "numbering the children of index %" PRId64 ", %" PRId64
                       " to a parent, would overflow",
                       range.hi[0] - 1, c);
    }
}

static bool step_overflows(vs_box range, int axis, int64_t step) {
    int64_t moved;
    return step == INT64_MIN || __builtin_add_overflow(range.lo[axis], step, &moved) ||
           __builtin_add_overflow(range.hi[axis], step, &moved);
}

static void check_offsets(vs_call *call, vs_box range, const vs_loop_shape *shape) {
    check_numbers(call, shape);
    if (shape->reversed) vs__refuse(call, VS_ERROR_ARGUMENT, "offsets cannot be reversed");
    const bool mirrored = shape->kind == VS_SHAPE_STENCIL;
    for (int k = 0; k < shape->count; k++) {
        const int64_t *offset = shape->numbers + k * range.dims;
        if (!mirrored && vs__offset_direction(offset, range.dims) > 0)
            vs__refuse(call, VS_ERROR_ARGUMENT,
                       "the offset %s points forward, to an index that the plain loop has not "
                       "reached; to read values before they change, use vs_shape_stencil",
                       vs__point_text(offset, range.dims).text);
        for (int axis = 0; axis < range.dims; axis++)
            if (step_overflows(range, axis, offset[axis]) ||
                (mirrored && step_overflows(range, axis, -offset[axis])))
                vs__refuse(call, VS_ERROR_LIMIT, "the offset %s would overflow in this range",
                           vs__point_text(offset, range.dims).text);
    }
}

static void check_structure(vs_call *call, const vs_region *root, const vs_loop_shape *shape) {
    const vs_field *points = shape->points;
    const vs_field *on_indices = shape->kind == VS_SHAPE_ROWS ? shape->ranges : points;
    vs__need(call, points, "the shape's field of points");
    vs__need(call, on_indices, "the shape's field of ranges");
    if (on_indices->root != root)
        vs__refuse(call, VS_ERROR_ARGUMENT, "the field '%s' is not of the loop's root, '%s'",
                   on_indices->name, vs__root_name(root));
    if (shape->kind == VS_SHAPE_ROWS && on_indices->size != sizeof(vs_range))
        vs__refuse(call, VS_ERROR_ARGUMENT, "the field '%s' does not hold vs_range",
                   on_indices->name);
    if (!vs__is_integer(points->type) || points->root->dims != 1 || points->forest != root->forest)
        vs__refuse(call, VS_ERROR_ARGUMENT, "'%s' is not a 1-D integer field of this runtime",
                   points->name);
}

void vs__shape_check(vs_call *call, const vs_region *root, vs_box range,
                     const vs_loop_shape *shape) {
    check_range(call, root, range);
    if (shape->grain < 0) vs__refuse(call, VS_ERROR_ARGUMENT, "the grain is negative");
    if ((unsigned)shape->kind > VS_SHAPE_ROWS)
        vs__refuse(call, VS_ERROR_ARGUMENT, "the shape is of no known kind");
    if (vs__has_offsets(shape->kind)) {
        check_offsets(call, range, shape);
        return;
    }
    if (range.dims != 1)
        vs__refuse(call, VS_ERROR_ARGUMENT, "this shape needs a 1-D root, and '%s' has %d axes",
                   vs__root_name(root), range.dims);
    if (vs__is_inspected(shape->kind))
        check_structure(call, root, shape);
    else
        check_divisors(call, range, shape);
}
