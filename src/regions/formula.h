/* Partitions that are formulas: equal, tiles, and halos grown from those two. */
#ifndef VS_REGIONS_FORMULA_H
#define VS_REGIONS_FORMULA_H

#include "regions/partition.h"

/* `parent` is the parent's points, in `geometry`. */
vs_set *vs__formula_piece(vs_geometry *geometry, const vs_partition *partition, vs_set *parent,
                          int64_t piece);

/* Appends candidates, as vs__partition_search finds them but in any order and with repeats. */
void vs__formula_search(vs_partition *partition, vs_set *points, vs_integers *pieces);

/* Where part `index` starts when `total` things are dealt into `parts`, the larger ones first. */
static inline int64_t vs__share_start(int64_t total, int64_t parts, int64_t index) {
    return index * (total / parts) + VS_LEAST(index, total % parts);
}

/* The part that thing `position` is in. */
static inline int64_t vs__share_of(int64_t total, int64_t parts, int64_t position) {
    int64_t small = total / parts, in_large = (total % parts) * (small + 1);
    return position < in_large ? position / (small + 1)
                               : total % parts + (position - in_large) / small;
}

#endif
