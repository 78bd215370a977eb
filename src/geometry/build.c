/* Sets from boxes in no particular order. */
#include "geometry/set.h"

static int compare_starts(const void *a, const void *b) {
    return VS_ORDER(((const vs_range *)a)->lo, ((const vs_range *)b)->lo);
}

static vs_set *from_runs(vs_geometry *geometry, vs_range *runs, size_t count) {
    size_t kept = 0;
    vs__sort(runs, count, sizeof *runs, compare_starts);
    for (size_t i = 0; i < count; i++) {
        if (runs[i].hi <= runs[i].lo) continue;
        if (kept > 0 && runs[i].lo <= runs[kept - 1].hi)
            runs[kept - 1].hi = VS_MOST(runs[kept - 1].hi, runs[i].hi);
        else
            runs[kept++] = runs[i];
    }
    return vs__set_from_bands(geometry, 1, runs, kept);
}

vs_set *vs__set_from_boxes(vs_geometry *geometry, int dims, vs_range *ranges, size_t count) {
    if (dims == 1) return from_runs(geometry, ranges, count);
    if (count <= 1) return count ? vs__set_box(geometry, vs__box_of(ranges, dims)) : NULL;
    size_t half = count / 2;
    vs_set *lower = vs__set_from_boxes(geometry, dims, ranges, half);
    vs_set *upper = vs__set_from_boxes(geometry, dims, ranges + half * (size_t)dims, count - half);
    return vs__set_unite(geometry, lower, upper);
}

vs_set *vs__set_dilate(vs_geometry *geometry, const vs_set *set, int64_t radius,
                       const vs_set *limit) {
    if (!set || !limit) return NULL;
    size_t dims = (size_t)set->dims, bytes = set->count * dims * sizeof(vs_range);
    vs_range *grown = vs__allocate(geometry->heap, bytes);
    for (size_t i = 0; i < set->count * dims; i++) {
        vs_range range = set->ranges[i], edge = limit->bounds[i % dims];
        /* Compared as distances, because lo - radius may overflow. */
        grown[i].lo = range.lo - edge.lo <= radius ? edge.lo : range.lo - radius;
        grown[i].hi = edge.hi - range.hi <= radius ? edge.hi : range.hi + radius;
    }
    vs_set *result = vs__set_from_boxes(geometry, set->dims, grown, set->count);
    vs__free(geometry->heap, grown, bytes);
    return result;
}
