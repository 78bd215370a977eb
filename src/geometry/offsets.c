#include "geometry/offsets.h"

#include "geometry/bands.h"

size_t vs__offsets_of(const vs_box *frame, const int64_t *points, size_t count,
                      int64_t *restrict offsets) {
    size_t dims = (size_t)frame->dims;
    uint64_t signs = 0;
    if (dims == 1) {
        uint64_t lo = (uint64_t)frame->lo[0], last = (uint64_t)frame->hi[0] - lo - 1;
        for (size_t i = 0; i < count; i++) {
            uint64_t offset = (uint64_t)points[i] - lo;
            signs |= offset | (last - offset);
            offsets[i] = (int64_t)offset;
        }
    } else {
        for (size_t i = 0; i < count; i++) {
            offsets[i] = vs__offset_of(frame, points + i * dims);
            signs |= (uint64_t)offsets[i];
        }
    }
    if (signs <= INT64_MAX) return count;
    size_t bad = 0;
    while (vs__offset_of(frame, points + bad * dims) >= 0) bad++;
    return bad;
}

void vs__point_of(const vs_box *frame, int64_t offset, int64_t *point) {
    for (int axis = frame->dims - 1; axis > 0; axis--) {
        int64_t extent = frame->hi[axis] - frame->lo[axis];
        point[axis] = frame->lo[axis] + offset % extent;
        offset /= extent;
    }
    point[0] = frame->lo[0] + offset;
}

/* Rows, in ascending order, on their way to banded form. */
typedef struct stack {
    vs_ranges boxes;
    size_t dims;
    int64_t point[VS_MAX_DIMS];                             /* the first of the current row */
    size_t before[VS_MAX_DIMS - 1], start[VS_MAX_DIMS - 1]; /* of the last two bands on each axis */
} stack;

/* Ends the bands on `outermost` and on all later axes. */
static void end_bands(stack *rows, size_t outermost) {
    for (size_t axis = rows->dims - 1; axis-- > outermost;) {
        if (rows->boxes.count > rows->start[axis] &&
            !vs__bands_join(&rows->boxes, rows->dims, axis, rows->before[axis], rows->start[axis]))
            rows->before[axis] = rows->start[axis];
    }
    for (size_t axis = outermost; axis < rows->dims - 1; axis++) {
        rows->start[axis] = rows->boxes.count;
        if (axis > outermost) rows->before[axis] = rows->boxes.count;
    }
}

static void stack_runs(vs_heap *heap, stack *rows, const vs_box *frame, const vs_range *runs,
                       size_t count) {
    size_t last = rows->dims - 1;
    int64_t width = frame->hi[last] - frame->lo[last];
    vs_range row = {0, 0};
    for (const vs_range *run = runs; run != runs + count; run++) {
        for (int64_t at = run->lo; at < run->hi; at = row.hi) {
            if (at >= row.hi) {
                int64_t outer = rows->point[0];
                row = (vs_range){at - at % width, at - at % width + width};
                vs__point_of(frame, row.lo, rows->point);
                end_bands(rows, rows->point[0] == outer ? last - 1 : 0);
            }
            VS_RESERVE(heap, rows->boxes, rows->dims);
            vs_range *box = rows->boxes.items + rows->boxes.count;
            for (size_t axis = 0; axis < last; axis++)
                box[axis] = (vs_range){rows->point[axis], rows->point[axis] + 1};
            box[last] = (vs_range){frame->lo[last] + (at - row.lo),
                                   frame->lo[last] + (VS_LEAST(run->hi, row.hi) - row.lo)};
            rows->boxes.count += rows->dims;
        }
    }
    end_bands(rows, 0);
}

vs_set *vs__set_take_offsets(vs_geometry *geometry, const vs_box *frame, vs_ranges *runs) {
    if (frame->dims == 1 || runs->count == 0) {
        for (size_t i = 0; frame->lo[0] != 0 && i < runs->count; i++)
            runs->items[i] =
                (vs_range){runs->items[i].lo + frame->lo[0], runs->items[i].hi + frame->lo[0]};
        return vs__set_take_bands(geometry, 1, runs);
    }
    stack rows = {.dims = (size_t)frame->dims};
    /* A few of the runs go on into another row. */
    rows.boxes.capacity = (runs->count + runs->count / 16) * rows.dims;
    rows.boxes.items = vs__allocate(geometry->heap, rows.boxes.capacity * sizeof(vs_range));
    stack_runs(geometry->heap, &rows, frame, runs->items, runs->count);
    VS_DISCARD(geometry->heap, *runs);
    return vs__set_take_bands(geometry, frame->dims, &rows.boxes);
}
