/* Single sets: making them from boxes and bytes, and looking inside them. */
#include "geometry/set.h"

vs_box vs_box1(int64_t lo, int64_t hi) { return (vs_box){1, {lo}, {hi}}; }

vs_box vs_box2(int64_t lo0, int64_t hi0, int64_t lo1, int64_t hi1) {
    return (vs_box){2, {lo0, lo1}, {hi0, hi1}};
}

vs_box vs_box3(int64_t lo0, int64_t hi0, int64_t lo1, int64_t hi1, int64_t lo2, int64_t hi2) {
    return (vs_box){3, {lo0, lo1, lo2}, {hi0, hi1, hi2}};
}

vs_box vs__box_of(const vs_range *ranges, int dims) {
    vs_box box = {.dims = dims};
    for (int axis = 0; axis < dims; axis++) {
        box.lo[axis] = ranges[axis].lo;
        box.hi[axis] = ranges[axis].hi;
    }
    return box;
}

vs_box vs__set_bounds(const vs_set *set, int dims) {
    return set ? vs__box_of(set->bounds, dims) : (vs_box){.dims = dims};
}

vs_set *vs__set_box(vs_geometry *geometry, vs_box box) {
    vs_range ranges[VS_MAX_DIMS];
    for (int axis = 0; axis < box.dims; axis++) {
        if (box.hi[axis] <= box.lo[axis]) return NULL;
        ranges[axis] = (vs_range){box.lo[axis], box.hi[axis]};
    }
    return vs__set_from_bands(geometry, box.dims, ranges, 1);
}

vs_set *vs__set_adopt(vs_geometry *geometry, const vs_set *set) {
    return set ? vs__set_from_bands(geometry, set->dims, set->ranges, set->count) : NULL;
}

void vs__set_write(vs_heap *heap, vs_bytes *bytes, const vs_set *set) {
    size_t header[] = {set ? (size_t)set->dims : 0, set ? set->count : 0};
    vs__append(heap, bytes, header, sizeof header);
    if (set) vs__append(heap, bytes, set->ranges, header[0] * header[1] * sizeof(vs_range));
}

vs_set *vs__set_read(vs_geometry *geometry, const char **cursor) {
    size_t header[2];
    vs__take(cursor, header, sizeof header);
    const vs_range *ranges = (const vs_range *)(const void *)*cursor;
    *cursor += header[0] * header[1] * sizeof *ranges;
    return vs__set_from_bands(geometry, (int)header[0], ranges, header[1]);
}

size_t vs__set_seek(const vs_set *set, size_t first, size_t last, int axis, int64_t coordinate) {
    const vs_range *ranges = set->ranges + axis;
    size_t dims = (size_t)set->dims, stride = 1;
    /* Galloping makes a walk through a set cost the log of each gap, not of the whole. */
    for (; first + stride < last && ranges[(first + stride) * dims].hi <= coordinate; stride *= 2)
        first += stride;
    last = VS_LEAST(last, first + stride);
    while (first < last) {
        size_t middle = first + (last - first) / 2;
        if (ranges[middle * dims].hi <= coordinate)
            first = middle + 1;
        else
            last = middle;
    }
    return first;
}

bool vs__set_contains(const vs_set *set, const int64_t *point) {
    if (!set) return false;
    size_t first = 0, last = set->count;
    for (int axis = 0; axis < set->dims; axis++) {
        first = vs__set_seek(set, first, last, axis, point[axis]);
        if (first == last) return false;
        vs_range band = set->ranges[first * (size_t)set->dims + (size_t)axis];
        if (band.lo > point[axis]) return false;
        last = vs__set_seek(set, first, last, axis, band.hi);
    }
    return true;
}

bool vs__set_valid(const vs_set *set) {
    for (size_t i = 0; set && i < set->count; i++) {
        const vs_range *box = vs__box_at(set, i);
        for (int axis = 0; axis < set->dims; axis++)
            if (box[axis].hi <= box[axis].lo) return false;
        if (i == 0) continue;
        const vs_range *previous = box - set->dims;
        int axis = 0;
        while (axis < set->dims - 1 && !memcmp(box + axis, previous + axis, sizeof *box)) axis++;
        if (box[axis].lo < previous[axis].hi + (axis == set->dims - 1)) return false;
    }
    return true;
}
