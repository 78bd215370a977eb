/* Sets from boxes in no particular order. */
#include "geometry/offsets.h"
#include "geometry/pile.h"
#include "geometry/sort.h"

enum { THIN_BOX_ROWS = 16 };

/* Drops the empty boxes, and returns how many are left. */
static size_t drop_empty(int dims, vs_range *ranges, size_t count) {
    size_t kept = 0;
    for (const vs_range *box = ranges; box != ranges + count * (size_t)dims; box += dims) {
        bool empty = false;
        for (int axis = 0; axis < dims; axis++) empty |= box[axis].hi <= box[axis].lo;
        for (int axis = 0; !empty && axis < dims; axis++)
            ranges[kept * (size_t)dims + (size_t)axis] = box[axis];
        kept += !empty;
    }
    return kept;
}

/* How many rows the boxes have, or 0 if they are too thick to be taken row by row. */
static size_t thin_rows(int dims, const vs_range *ranges, size_t count) {
    uint64_t rows = 0;
    for (const vs_range *box = ranges; box != ranges + count * (size_t)dims; box += dims) {
        rows += (uint64_t)((box[0].hi - box[0].lo) * (dims > 2 ? box[1].hi - box[1].lo : 1));
        if (rows > THIN_BOX_ROWS * count) return 0;
    }
    return rows;
}

static void add_rows(vs_heap *heap, const vs_box *frame, const vs_range *box, vs_ranges *runs) {
    int last = frame->dims - 1;
    vs_range middle = last > 1 ? box[1] : (vs_range){0, 1};
    int64_t start[VS_MAX_DIMS], length = box[last].hi - box[last].lo;
    for (start[0] = box[0].lo; start[0] < box[0].hi; start[0]++) {
        for (int64_t row = middle.lo; row < middle.hi; row++) {
            start[1] = row;
            start[last] = box[last].lo;
            int64_t offset = vs__offset_of(frame, start);
            VS_PUSH(heap, *runs, (vs_range){offset, offset + length});
        }
    }
}

static vs_set *from_thin_boxes(vs_geometry *geometry, int dims, const vs_range *ranges,
                               size_t count, size_t rows) {
    vs_range bounds[VS_MAX_DIMS];
    memcpy(bounds, ranges, (size_t)dims * sizeof *ranges);
    for (size_t i = 1; i < count; i++) vs__ranges_include(bounds, ranges + i * (size_t)dims, dims);
    vs_box frame = vs__box_of(bounds, dims);
    vs_ranges runs = {0};
    VS_RESERVE(geometry->heap, runs, rows);
    for (size_t i = 0; i < count; i++)
        add_rows(geometry->heap, &frame, ranges + i * (size_t)dims, &runs);
    runs.count = vs__runs_merge(geometry->heap, runs.items, runs.count);
    return vs__set_take_offsets(geometry, &frame, &runs);
}

static vs_set *from_thick_boxes(vs_geometry *geometry, int dims, const vs_range *ranges,
                                size_t count) {
    if (count <= 1) return vs__set_from_bands(geometry, dims, ranges, count);
    size_t half = count / 2;
    vs_set *lower = from_thick_boxes(geometry, dims, ranges, half);
    vs_set *upper = from_thick_boxes(geometry, dims, ranges + half * (size_t)dims, count - half);
    return vs__set_unite(geometry, lower, upper);
}

vs_set *vs__set_from_boxes(vs_geometry *geometry, int dims, vs_range *ranges, size_t count) {
    if (count == 0) return NULL;
    if (dims == 1)
        return vs__set_from_bands(geometry, 1, ranges,
                                  vs__runs_merge(geometry->heap, ranges, count));
    count = drop_empty(dims, ranges, count);
    size_t rows = count > 1 ? thin_rows(dims, ranges, count) : 0;
    if (rows > 0) return from_thin_boxes(geometry, dims, ranges, count, rows);
    /* Neighbours are united first, which keeps the partial results small. */
    vs__sort_records(geometry->heap, ranges, count, (size_t)dims * sizeof *ranges);
    return from_thick_boxes(geometry, dims, ranges, count);
}

vs_set *vs__set_merge(vs_geometry *geometry, vs_set *const *sets, size_t count) {
    if (count <= 2) return vs__set_unite_all(geometry, sets, count);
    size_t total = 0, dims = 1;
    for (size_t i = 0; i < count; i++) {
        if (!sets[i]) continue;
        dims = (size_t)sets[i]->dims;
        total += sets[i]->count * dims;
    }
    vs_ranges boxes = {0};
    if (dims == 1 && vs__runs_unite_dense(geometry->heap, sets, count, &boxes))
        return vs__set_take_bands(geometry, 1, &boxes);
    VS_RESERVE(geometry->heap, boxes, total);
    for (size_t i = 0; total > 0 && i < count; i++) {
        if (!sets[i]) continue;
        memcpy(boxes.items + boxes.count, sets[i]->ranges,
               sets[i]->count * dims * sizeof(vs_range));
        boxes.count += sets[i]->count * dims;
    }
    vs_set *result = vs__set_from_boxes(geometry, (int)dims, boxes.items, total / dims);
    VS_DISCARD(geometry->heap, boxes);
    return result;
}

vs_set *vs__set_dilate(vs_geometry *geometry, const vs_set *set, int64_t radius,
                       const vs_set *limit) {
    if (!set || !limit) return NULL;
    size_t dims = (size_t)set->dims, bytes = set->count * dims * sizeof(vs_range);
    vs_range *grown = vs__allocate(geometry->heap, bytes);
    for (size_t i = 0, axis = 0; i < set->count * dims; i++) {
        vs_range range = set->ranges[i], edge = limit->bounds[axis];
        axis = axis + 1 < dims ? axis + 1 : 0;
        /* Compared as distances, because lo - radius may overflow. */
        grown[i].lo = range.lo - edge.lo <= radius ? edge.lo : range.lo - radius;
        grown[i].hi = edge.hi - range.hi <= radius ? edge.hi : range.hi + radius;
    }
    vs_set *result = vs__set_from_boxes(geometry, set->dims, grown, set->count);
    vs__free(geometry->heap, grown, bytes);
    return result;
}
