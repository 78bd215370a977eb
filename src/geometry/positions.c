/* Counting along a set's points. */
#include "geometry/order.h"

#include "geometry/store.h"

void vs__set_count_points(vs_geometry *geometry, vs_set *set) {
    if (set->before) return;
    set->before = vs__allocate(geometry->heap, (set->count + 1) * sizeof *set->before);
    set->before[0] = 0;
    for (size_t i = 0; i < set->count; i++) {
        int64_t volume = 1;
        for (int axis = 0; axis < set->dims; axis++)
            volume *= vs__box_at(set, i)[axis].hi - vs__box_at(set, i)[axis].lo;
        set->before[i + 1] = set->before[i] + volume;
    }
}

/* Going inwards, `layers` is the product of the enclosing bands' thicknesses, so that a volume of
 * boxes over `layers` is the number of points that they have in one layer. */
int64_t vs__counted_position(const vs_set *set, const int64_t *point) {
    const int64_t *before = set->before;
    size_t first = 0, last = set->count;
    int64_t position = 0, layers = 1;
    for (int axis = 0; axis < set->dims; axis++) {
        size_t band = vs__set_seek(set, first, last, axis, point[axis]);
        position += (before[band] - before[first]) / layers;
        if (band == last || vs__box_at(set, band)[axis].lo > point[axis]) break;
        vs_range range = vs__box_at(set, band)[axis];
        first = band;
        last = vs__set_seek(set, band, last, axis, range.hi);
        layers *= range.hi - range.lo;
        position += (before[last] - before[first]) / layers * (point[axis] - range.lo);
    }
    return position;
}

int64_t vs__set_position(vs_geometry *geometry, vs_set *set, const int64_t *point) {
    vs__set_count_points(geometry, set);
    return vs__counted_position(set, point);
}

void vs__counted_point(const vs_set *set, int64_t position, int64_t *point) {
    const int64_t *before = set->before;
    size_t first = 0, last = set->count;
    int64_t layers = 1;
    for (int axis = 0; axis < set->dims; axis++) {
        size_t box = first;
        for (size_t end = last; end - box > 1;) {
            size_t middle = box + (end - box) / 2;
            *(before[middle] - before[first] < (position + 1) * layers ? &box : &end) = middle;
        }
        vs_range range = vs__box_at(set, box)[axis];
        size_t band = vs__set_seek(set, first, last, axis, range.lo);
        position -= (before[band] - before[first]) / layers;
        first = band;
        last = vs__set_seek(set, band, last, axis, range.hi);
        layers *= range.hi - range.lo;
        int64_t layer = (before[last] - before[first]) / layers;
        point[axis] = range.lo + position / layer;
        position %= layer;
    }
}

/* The part of the set's bounds that comes before the point at `position`. */
static vs_set *bounds_before(vs_geometry *geometry, vs_set *set, int64_t position) {
    vs_box box = vs__set_bounds(set, set->dims);
    if (position == set->volume) return vs__set_box(geometry, box);
    int64_t point[VS_MAX_DIMS] = {0};
    vs__set_count_points(geometry, set);
    vs__counted_point(set, position, point);
    vs_set *result = NULL;
    for (int axis = 0; axis < set->dims; axis++) {
        box.hi[axis] = point[axis];
        result = vs__set_unite(geometry, result, vs__set_box(geometry, box));
        box.lo[axis] = point[axis];
        box.hi[axis] = point[axis] + 1;
    }
    return result;
}

vs_set *vs__set_slice(vs_geometry *geometry, vs_set *set, int64_t first, int64_t last) {
    if (last <= first) return NULL;
    if (set->dims == 1 && set->count == 1)
        return vs__set_box(geometry, vs_box1(set->bounds->lo + first, set->bounds->lo + last));
    if (set->dims == 1) {
        vs_box ends = {.dims = 1};
        vs__set_count_points(geometry, set);
        vs__counted_point(set, first, ends.lo);
        vs__counted_point(set, last - 1, ends.hi);
        ends.hi[0]++;
        return vs__set_intersect(geometry, set, vs__set_box(geometry, ends));
    }
    vs_set *up_to_last = bounds_before(geometry, set, last);
    vs_set *between = vs__set_subtract(geometry, up_to_last, bounds_before(geometry, set, first));
    return vs__set_intersect(geometry, set, between);
}

static vs_set *find_positions(vs_geometry *geometry, vs_set_operation operation, vs_set *part,
                              vs_set *whole) {
    (void)operation;
    /* Often the part is one stretch of the whole, and its two ends prove it. */
    int64_t first[VS_MAX_DIMS] = {0}, last[VS_MAX_DIMS] = {0};
    for (int axis = 0; axis < part->dims; axis++) {
        first[axis] = part->ranges[axis].lo;
        last[axis] = vs__box_at(part, part->count - 1)[axis].hi - 1;
    }
    vs_range span = {vs__set_position(geometry, whole, first),
                     vs__set_position(geometry, whole, last) + 1};
    if (span.hi - span.lo == part->volume) return vs__set_from_bands(geometry, 1, &span, 1);

    vs_ranges *runs = &geometry->scratch;
    runs->count = 0;
    size_t near = 0;
    for (vs_rows row = vs__rows(part); vs__next_row(&row);) {
        if (whole->dims == 1) near = vs__set_seek(whole, near, whole->count, 0, row.start[0]);
        int64_t position = whole->dims == 1
                               ? whole->before[near] + (row.start[0] - whole->ranges[near].lo)
                               : vs__set_position(geometry, whole, row.start);
        VS_PUSH(geometry->heap, *runs, (vs_range){position, position + row.length});
    }
    return vs__set_from_boxes(geometry, 1, runs->items, runs->count);
}

vs_set *vs__set_positions(vs_geometry *geometry, vs_set *part, vs_set *whole) {
    return part ? vs__set_recall(geometry, VS_POSITIONS, part, whole, find_positions) : NULL;
}
