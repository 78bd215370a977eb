/* Plain arrays of 1-D runs. Only 1-D sets have millions of boxes, so these loops are their own. */
#ifndef VS_GEOMETRY_RUNS_H
#define VS_GEOMETRY_RUNS_H

#include "geometry/memo.h"

/* Turns any runs into ascending, maximal ones, and returns how many those are. */
size_t vs__runs_merge(vs_heap *heap, vs_range *runs, size_t count);

/* Replaces `runs` by the ascending, maximal runs of some offsets, which it may reorder. */
void vs__runs_of_offsets(vs_heap *heap, int64_t *offsets, size_t count, vs_ranges *runs);

/* Replaces `runs` by those of the intersection, difference or union of two 1-D sets. */
void vs__runs_combine(vs_heap *heap, vs_set_operation operation, const vs_set *a, const vs_set *b,
                      vs_ranges *runs);

#endif
