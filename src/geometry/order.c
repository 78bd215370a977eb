#include "geometry/order.h"

#include "geometry/store.h"

enum { SHORT_RUN = 6, FEW_RUNS = 4 };

static const vs_range *box_at(const vs_set *set, size_t box) {
    return set->ranges + box * (size_t)set->dims;
}

/* The first outer axis on which a box starts a new band, or the last axis if there is none. */
static int new_band_axis(const vs_set *set, size_t box) {
    if (box == 0 || box == set->count) return 0;
    int axis = 0;
    while (axis < set->dims - 1 && box_at(set, box)[axis].lo == box_at(set, box - 1)[axis].lo)
        axis++;
    return axis;
}

bool vs__next_banded_row(vs_rows *row) {
    const vs_set *set = row->set;
    int last = set->dims - 1, fresh = new_band_axis(set, row->box);
    /* A band that ends here is walked again for each further coordinate that it spans. */
    for (int axis = last - 1; row->box > 0 && axis >= fresh; axis--) {
        if (++row->start[axis] == box_at(set, row->box - 1)[axis].hi) continue;
        row->box = row->band[axis];
        fresh = axis + 1;
        break;
    }
    if (row->box == set->count) {
        row->set = NULL; /* so that a walk that has ended stays so */
        return false;
    }
    const vs_range *box = box_at(set, row->box);
    for (int axis = fresh; axis < last; axis++) {
        row->band[axis] = row->box;
        row->start[axis] = box[axis].lo;
    }
    row->start[last] = box[last].lo;
    row->length = box[last].hi - box[last].lo;
    row->box++;
    return true;
}

static const int64_t *volumes_before(vs_geometry *geometry, vs_set *set) {
    if (set->before) return set->before;
    set->before = vs__allocate(geometry->heap, (set->count + 1) * sizeof *set->before);
    set->before[0] = 0;
    for (size_t i = 0; i < set->count; i++) {
        int64_t volume = 1;
        for (int axis = 0; axis < set->dims; axis++)
            volume *= box_at(set, i)[axis].hi - box_at(set, i)[axis].lo;
        set->before[i + 1] = set->before[i] + volume;
    }
    return set->before;
}

/* Going inwards, `layers` is the product of the enclosing bands' thicknesses, so that a volume of
 * boxes over `layers` is the number of points that they have in one layer. */
int64_t vs__set_position(vs_geometry *geometry, vs_set *set, const int64_t *point) {
    const int64_t *before = volumes_before(geometry, set);
    size_t first = 0, last = set->count;
    int64_t position = 0, layers = 1;
    for (int axis = 0; axis < set->dims; axis++) {
        size_t band = vs__set_seek(set, first, last, axis, point[axis]);
        position += (before[band] - before[first]) / layers;
        if (band == last || box_at(set, band)[axis].lo > point[axis]) break;
        vs_range range = box_at(set, band)[axis];
        first = band;
        last = vs__set_seek(set, band, last, axis, range.hi);
        layers *= range.hi - range.lo;
        position += (before[last] - before[first]) / layers * (point[axis] - range.lo);
    }
    return position;
}

/* The inverse of vs__set_position. */
static void point_at(vs_geometry *geometry, vs_set *set, int64_t position, int64_t *point) {
    const int64_t *before = volumes_before(geometry, set);
    size_t first = 0, last = set->count;
    int64_t layers = 1;
    for (int axis = 0; axis < set->dims; axis++) {
        size_t box = first;
        for (size_t end = last; end - box > 1;) {
            size_t middle = box + (end - box) / 2;
            *((before[middle] - before[first]) / layers <= position ? &box : &end) = middle;
        }
        vs_range range = box_at(set, box)[axis];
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
    point_at(geometry, set, position, point);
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
        last[axis] = box_at(part, part->count - 1)[axis].hi - 1;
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

void vs__set_flatten(vs_geometry *geometry, vs_set *set) {
    if (!set || set->count <= FEW_RUNS || vs__set_offsets(set) || set->dims > 1) return;
    if (set->volume > (int64_t)set->count * SHORT_RUN) return;
    if (set->bounds->hi - set->bounds->lo > UINT32_MAX) return;
    uint32_t *offsets = vs__allocate(geometry->heap, (size_t)set->volume * sizeof *offsets);
    size_t count = 0;
    for (size_t i = 0; i < set->count; i++)
        for (int64_t point = set->ranges[i].lo; point < set->ranges[i].hi; point++)
            offsets[count++] = (uint32_t)(point - set->bounds->lo);
    atomic_store_explicit(&set->offsets, offsets, memory_order_release);
}
