/* Point sets and their algebra.
 *
 * A set is immutable, and NULL is the empty set. Sets are interned, so two sets of one geometry
 * are equal exactly when their pointers are, and results of the algebra are remembered, so a loop's
 * second iteration computes nothing.
 *
 * Functions return borrowed sets, good until the next vs__geometry_collect; whoever keeps one for
 * longer retains it. Only the geometry's own thread makes or retains sets, but any thread may read
 * one that is retained. */
#ifndef VS_GEOMETRY_SET_H
#define VS_GEOMETRY_SET_H

#include "base/map.h"
#include "base/vector.h"

#include <stdatomic.h>

/* Invariant: the boxes are in banded form, which is unique. Boxes with the same range on axis 0
 * are adjacent and form a band; bands are disjoint and ascend; bands that touch differ; and each
 * band is in banded form on the remaining axes. In 1-D that means sorted, maximal runs. */
typedef struct vs_set {
    int dims;
    bool marked;
    size_t count;           /* of boxes */
    const vs_range *ranges; /* box b on axis a is ranges[b * dims + a] */
    int64_t volume;
    vs_range bounds[VS_MAX_DIMS];
    _Atomic(uint32_t *) offsets; /* see vs__set_flatten */
    int64_t *before;             /* the volume before each box; see vs__set_count_points */
    uint64_t id, hash;
    size_t references;
    struct vs_set *same_hash;
} vs_set;

typedef VS_VECTOR(vs_set *) vs_sets;
typedef VS_VECTOR(vs_range) vs_ranges;

/* All zeros but for the heap is an empty geometry. */
typedef struct vs_geometry {
    vs_heap *heap;
    vs_map interned, remembered;
    vs_map bitmaps; /* of sets that many others have been looked up in, until the next collection */
    vs_sets sets;
    VS_VECTOR(struct vs_result *) results; /* oldest first */
    vs_ranges scratch;
    vs_sets operands; /* of the union being made; not owned */
    uint64_t last_id;
    size_t new_bytes, live_bytes; /* since, and at, the last collection */
} vs_geometry;

/* ---- Keeping ---- */

static inline vs_set *vs__set_retain(vs_set *set) {
    if (set) set->references++;
    return set;
}

static inline void vs__set_release(vs_set *set) {
    if (set) set->references--;
}

static inline void vs__set_assign(vs_set **holder, vs_set *set) {
    vs__set_release(*holder);
    *holder = vs__set_retain(set);
}

/* Frees the sets that nobody retains. Due when garbage could outweigh the rest. */
void vs__geometry_collect(vs_geometry *geometry);
static inline bool vs__collection_due(const vs_geometry *geometry) {
    return geometry->new_bytes > geometry->live_bytes + (1 << 19);
}

/* ---- Making ---- */

/* From `count` boxes of `dims` ranges each, which are in banded form already. */
vs_set *vs__set_from_bands(vs_geometry *geometry, int dims, const vs_range *ranges, size_t count);

/* The same from a vector, which it discards. A long one is kept in the set and not copied. */
vs_set *vs__set_take_bands(vs_geometry *geometry, int dims, vs_ranges *boxes);

/* From any boxes: overlapping, empty, in any order. It may reorder and change `ranges`. */
vs_set *vs__set_from_boxes(vs_geometry *geometry, int dims, vs_range *ranges, size_t count);

vs_set *vs__set_box(vs_geometry *geometry, vs_box box);

/* The same points in this geometry, from a set of any other. */
vs_set *vs__set_adopt(vs_geometry *geometry, const vs_set *set);

/* As bytes, for another rank. Both keep the bytes' length a multiple of 8. */
void vs__set_write(vs_heap *heap, vs_bytes *bytes, const vs_set *set);
vs_set *vs__set_read(vs_geometry *geometry, const char **cursor);

/* ---- Algebra ---- */

vs_set *vs__set_intersect(vs_geometry *geometry, vs_set *a, vs_set *b);
vs_set *vs__set_subtract(vs_geometry *geometry, vs_set *a, vs_set *b);
vs_set *vs__set_unite(vs_geometry *geometry, vs_set *a, vs_set *b);
vs_set *vs__set_unite_all(vs_geometry *geometry, vs_set *const *sets, size_t count);

/* The same in one pass, and not remembered: for many sets that are united once. */
vs_set *vs__set_merge(vs_geometry *geometry, vs_set *const *sets, size_t count);

/* The points inside `limit`'s bounds that are within `radius` of the set on every axis. */
vs_set *vs__set_dilate(vs_geometry *geometry, const vs_set *set, int64_t radius,
                       const vs_set *limit);

static inline bool vs__ranges_meet(const vs_range *a, const vs_range *b, int dims) {
    for (int axis = 0; axis < dims; axis++)
        if (a[axis].hi <= b[axis].lo || b[axis].hi <= a[axis].lo) return false;
    return true;
}

static inline bool vs__ranges_cover(const vs_range *outer, const vs_range *inner, int dims) {
    for (int axis = 0; axis < dims; axis++)
        if (inner[axis].lo < outer[axis].lo || inner[axis].hi > outer[axis].hi) return false;
    return true;
}

/* Stretches `bounds` to hold `box` too. */
static inline void vs__ranges_include(vs_range *bounds, const vs_range *box, int dims) {
    for (int axis = 0; axis < dims; axis++)
        bounds[axis] = (vs_range){VS_LEAST(bounds[axis].lo, box[axis].lo),
                                  VS_MOST(bounds[axis].hi, box[axis].hi)};
}

static inline bool vs__sets_meet(vs_geometry *geometry, vs_set *a, vs_set *b) {
    if (!a || !b || !vs__ranges_meet(a->bounds, b->bounds, a->dims)) return false;
    return (a->count == 1 && b->count == 1) || vs__set_intersect(geometry, a, b);
}

static inline bool vs__set_covers(vs_geometry *geometry, vs_set *outer, vs_set *inner) {
    if (!inner || outer == inner) return true;
    if (!outer || !vs__ranges_cover(outer->bounds, inner->bounds, inner->dims)) return false;
    if (outer->volume <= inner->volume) return false;
    return outer->count == 1 || vs__set_intersect(geometry, outer, inner) == inner;
}

/* ---- Looking ---- */

static inline int64_t vs__set_volume(const vs_set *set) { return set ? set->volume : 0; }

static inline const vs_range *vs__box_at(const vs_set *set, size_t box) {
    return set->ranges + box * (size_t)set->dims;
}

vs_box vs__box_of(const vs_range *ranges, int dims);
vs_box vs__set_bounds(const vs_set *set, int dims);
bool vs__set_contains(const vs_set *set, const int64_t *point);

/* The first box from `first` up to `last` that ends after `coordinate` on `axis`, else `last`.
 * Those boxes agree on all earlier axes. */
size_t vs__set_seek(const vs_set *set, size_t first, size_t last, int axis, int64_t coordinate);

/* For messages: "7" or "(2, 5)". */
typedef struct vs_point_text {
    char text[80];
} vs_point_text;
vs_point_text vs__point_text(const int64_t *point, int dims);
vs_point_text vs__first_point_text(const vs_set *set);

/* For messages: "[0, 4) x [2, 8)". */
typedef struct vs_box_text {
    char text[160];
} vs_box_text;
vs_box_text vs__box_text(const vs_box *box);

/* Whether the invariant holds. */
bool vs__set_valid(const vs_set *set);

#endif
