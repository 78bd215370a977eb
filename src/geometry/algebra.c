/* Intersection, difference and union, by one sweep along each axis in turn. */
#include "geometry/bands.h"
#include "geometry/runs.h"
#include "geometry/store.h"

enum { FEW_SETS = 8, LONG_ROW = 8 };

/* Some consecutive boxes of a set that agree on all axes before the one being swept. */
typedef struct slice {
    const vs_set *set;
    size_t first, last;
} slice;

typedef struct sweep {
    vs_geometry *geometry;
    vs_set_operation operation;
    int dims;
    vs_range box[VS_MAX_DIMS]; /* the bands that the sweep is inside */
} sweep;

static bool keeps(vs_set_operation operation, bool in_a, bool in_b) {
    if (operation == VS_INTERSECT) return in_a && in_b;
    return operation == VS_UNITE ? in_a || in_b : in_a && !in_b;
}

static inline vs_range next_range(slice boxes, int dims, int axis) {
    if (boxes.first == boxes.last) return (vs_range){INT64_MAX, INT64_MAX};
    return boxes.set->ranges[boxes.first * (size_t)dims + (size_t)axis];
}

/* Drops the boxes that end at or before `coordinate`. */
static inline void advance(slice *boxes, int dims, int axis, int64_t coordinate) {
    if (next_range(*boxes, dims, axis).hi > coordinate) return;
    boxes->first++;
    if (next_range(*boxes, dims, axis).hi > coordinate) return;
    boxes->first = vs__set_seek(boxes->set, boxes->first, boxes->last, axis, coordinate);
}

static slice band_of(slice boxes, int dims, int axis, bool inside) {
    slice rest = boxes;
    if (inside) advance(&rest, dims, axis, next_range(boxes, dims, axis).hi);
    return (slice){boxes.set, boxes.first, rest.first};
}

static inline void emit(sweep *state, int dims) {
    vs_ranges *out = &state->geometry->scratch;
    VS_RESERVE(state->geometry->heap, *out, (size_t)dims);
    for (int axis = 0; axis < dims; axis++) out->items[out->count++] = state->box[axis];
}

/* Counting the starts and ends of boxes on the last axis. */
static inline int64_t *edge_of(const vs_range *ranges, size_t dims, size_t edge) {
    return (int64_t *)(void *)(ranges + edge / 2 * dims + dims - 1) + edge % 2;
}

/* The last axis of two bands with many boxes each. Nothing branches on which edge comes next. */
static void merge_rows(sweep *state, slice a, slice b) {
    vs_ranges *out = &state->geometry->scratch;
    size_t dims = (size_t)state->dims, last = dims - 1, edges = 0;
    VS_RESERVE(state->geometry->heap, *out, (a.last - a.first + b.last - b.first + 1) * dims);
    vs_range *first = out->items + out->count;
    unsigned table = 0;
    for (unsigned inside = 0; inside < 4; inside++)
        table |= (unsigned)keeps(state->operation, inside & 1, inside & 2) << inside;
    for (size_t i = 2 * a.first, k = 2 * b.first; i < 2 * a.last || k < 2 * b.last;) {
        int64_t of_a = i < 2 * a.last ? *edge_of(a.set->ranges, dims, i) : INT64_MAX;
        int64_t of_b = k < 2 * b.last ? *edge_of(b.set->ranges, dims, k) : INT64_MAX;
        int64_t at = VS_LEAST(of_a, of_b);
        i += of_a == at;
        k += of_b == at;
        *edge_of(first, dims, edges) = at;
        edges += (table >> (i % 2 + k % 2 * 2) ^ edges) & 1;
    }
    for (size_t box = 0; box < edges / 2; box++)
        for (size_t axis = 0; axis < last; axis++) first[box * dims + axis] = state->box[axis];
    out->count += edges / 2 * dims;
}

static bool evenly_long(slice a, slice b) {
    size_t in_a = a.last - a.first, in_b = b.last - b.first;
    return VS_LEAST(in_a, in_b) * LONG_ROW > VS_MOST(VS_MOST(in_a, in_b), 2 * LONG_ROW);
}

static void sweep_axis(sweep *state, int axis, slice a, slice b) {
    int dims = state->dims;
    if (axis + 1 == dims && evenly_long(a, b)) {
        merge_rows(state, a, b);
        return;
    }
    vs_ranges *out = &state->geometry->scratch;
    size_t before = out->count;
    for (int64_t at = INT64_MIN;;) {
        /* Jump to where the result can next have a point. */
        int64_t next_a = next_range(a, dims, axis).lo, next_b = next_range(b, dims, axis).lo;
        int64_t next = state->operation == VS_INTERSECT ? VS_MOST(next_a, next_b)
                       : state->operation == VS_UNITE   ? VS_LEAST(next_a, next_b)
                                                        : next_a;
        if (next == INT64_MAX) return;
        at = VS_MOST(at, next);
        advance(&a, dims, axis, at);
        advance(&b, dims, axis, at);

        vs_range of_a = next_range(a, dims, axis), of_b = next_range(b, dims, axis);
        bool in_a = of_a.lo <= at, in_b = of_b.lo <= at;
        int64_t end = VS_LEAST(in_a ? of_a.hi : of_a.lo, in_b ? of_b.hi : of_b.lo);
        if (end == INT64_MAX) return;
        size_t start = out->count;
        state->box[axis] = (vs_range){at, end};
        if (axis + 1 < dims && axis + 1 < VS_MAX_DIMS)
            sweep_axis(state, axis + 1, band_of(a, dims, axis, in_a), band_of(b, dims, axis, in_b));
        else if (keeps(state->operation, in_a, in_b))
            emit(state, dims);
        if (out->count > start && !vs__bands_join(out, (size_t)dims, (size_t)axis, before, start))
            before = start;
        at = end;
        advance(&a, dims, axis, at);
        advance(&b, dims, axis, at);
    }
}

static vs_set *combine(vs_geometry *geometry, vs_set_operation operation, vs_set *a, vs_set *b) {
    sweep state = {.geometry = geometry, .operation = operation, .dims = a->dims};
    slice all_a = {a, 0, a->count}, all_b = {b, 0, b->count};
    geometry->scratch.count = 0;
    if (a->dims == 1)
        vs__runs_combine(geometry, operation, a, b);
    else
        sweep_axis(&state, 0, all_a, all_b);
    return vs__set_from_scratch(geometry, a->dims);
}

static bool box_covers(const vs_set *outer, const vs_set *inner) {
    return outer->count == 1 && vs__ranges_cover(outer->bounds, inner->bounds, inner->dims);
}

static vs_set *commuting(vs_geometry *geometry, vs_set_operation operation, vs_set *a, vs_set *b) {
    return vs__set_recall(geometry, operation, a->id < b->id ? a : b, a->id < b->id ? b : a,
                          combine);
}

vs_set *vs__set_intersect(vs_geometry *geometry, vs_set *a, vs_set *b) {
    if (a == b) return a;
    if (!a || !b || !vs__ranges_meet(a->bounds, b->bounds, a->dims)) return NULL;
    if (box_covers(a, b)) return b;
    if (box_covers(b, a)) return a;
    if (a->count > 1 || b->count > 1) return commuting(geometry, VS_INTERSECT, a, b);
    vs_range box[VS_MAX_DIMS];
    for (int axis = 0; axis < a->dims; axis++)
        box[axis] = (vs_range){VS_MOST(a->bounds[axis].lo, b->bounds[axis].lo),
                               VS_LEAST(a->bounds[axis].hi, b->bounds[axis].hi)};
    return vs__set_from_bands(geometry, a->dims, box, 1);
}

vs_set *vs__set_subtract(vs_geometry *geometry, vs_set *a, vs_set *b) {
    if (!a || !b || !vs__ranges_meet(a->bounds, b->bounds, a->dims)) return a;
    if (a == b || box_covers(b, a)) return NULL;
    if (a->dims == 1 && a->count + b->count == 2) {
        vs_range ends[] = {{a->bounds->lo, b->bounds->lo}, {b->bounds->hi, a->bounds->hi}};
        return vs__set_from_boxes(geometry, 1, ends, 2);
    }
    return vs__set_recall(geometry, VS_SUBTRACT, a, b, combine);
}

vs_set *vs__set_unite(vs_geometry *geometry, vs_set *a, vs_set *b) {
    if (!a || a == b || (b && box_covers(b, a))) return b;
    if (!b || box_covers(a, b)) return a;
    if (a->dims == 1 && a->count + b->count == 2)
        return vs__set_from_boxes(geometry, 1, (vs_range[]){*a->bounds, *b->bounds}, 2);
    return commuting(geometry, VS_UNITE, a, b);
}

static vs_set *unite_in_pairs(vs_geometry *geometry, vs_set *const *sets, size_t count) {
    if (count <= 1) return count ? sets[0] : NULL;
    vs_set *lower = unite_in_pairs(geometry, sets, count / 2);
    return vs__set_unite(geometry, lower,
                         unite_in_pairs(geometry, sets + count / 2, count - count / 2));
}

static vs_set *merge_operands(vs_geometry *geometry, vs_set_operation operation, vs_set *a,
                              vs_set *b) {
    (void)operation, (void)a, (void)b;
    return vs__set_merge(geometry, geometry->operands.items, geometry->operands.count);
}

/* Pairs would copy each box once for every level of their tree, and leave all the copies behind. */
vs_set *vs__set_unite_all(vs_geometry *geometry, vs_set *const *sets, size_t count) {
    if (count <= FEW_SETS) return unite_in_pairs(geometry, sets, count);
    vs_ranges *ids = &geometry->scratch;
    ids->count = 0;
    for (size_t i = 0; i < count; i++)
        if (sets[i])
            VS_PUSH(geometry->heap, *ids,
                    (vs_range){(int64_t)sets[i]->id, (int64_t)sets[i]->id + 1});
    vs_set *key = vs__set_from_boxes(geometry, 1, ids->items, ids->count);
    geometry->operands = (vs_sets){(vs_set **)sets, count, count};
    return key ? vs__set_recall(geometry, VS_UNITE_ALL, key, key, merge_operands) : NULL;
}
