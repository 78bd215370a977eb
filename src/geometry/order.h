/* A set's points in ascending order: walking them, and counting along them. */
#ifndef VS_GEOMETRY_ORDER_H
#define VS_GEOMETRY_ORDER_H

#include "geometry/set.h"

/* A walk over a set's rows, its runs along the last axis. Any thread may walk a set:
 *
 *     for (vs_rows row = vs__rows(set); vs__next_row(&row);) use(row.start, row.length); */
typedef struct vs_rows {
    int64_t start[VS_MAX_DIMS], length;
    const vs_set *set;
    size_t box;                   /* the one after the current row's */
    size_t band[VS_MAX_DIMS - 1]; /* the first box of the current band, on each outer axis */
} vs_rows;

static inline vs_rows vs__rows(const vs_set *set) { return (vs_rows){.set = set}; }
bool vs__next_banded_row(vs_rows *row);

static inline bool vs__next_row(vs_rows *row) {
    if (!row->set || row->set->dims > 1) return row->set && vs__next_banded_row(row);
    if (row->box == row->set->count) return false;
    vs_range run = row->set->ranges[row->box++];
    row->start[0] = run.lo;
    row->length = run.hi - run.lo;
    return true;
}

/* How many of the set's points come before `point`, which need not be one of them. */
int64_t vs__set_position(vs_geometry *geometry, vs_set *set, const int64_t *point);

/* Once a set's points are counted, any thread may ask for the same, and for its inverse. */
void vs__set_count_points(vs_geometry *geometry, vs_set *set);
int64_t vs__counted_position(const vs_set *set, const int64_t *point);
void vs__counted_point(const vs_set *set, int64_t position, int64_t *point);

/* The points at positions from `first` up to `last`. */
vs_set *vs__set_slice(vs_geometry *geometry, vs_set *set, int64_t first, int64_t last);

/* The positions of `part`'s points among those of `whole`, as a 1-D set. */
vs_set *vs__set_positions(vs_geometry *geometry, vs_set *part, vs_set *whole);

/* Lists a scattered 1-D set's points, as offsets from the first: faster to walk than short runs. */
void vs__set_flatten(vs_geometry *geometry, vs_set *set);

/* That list, or NULL. Acquire, because a set may be flattened while other threads read it. */
static inline const uint32_t *vs__set_flat_list(const vs_set *set) {
    return atomic_load_explicit(&((vs_set *)set)->offsets, memory_order_acquire);
}

#endif
