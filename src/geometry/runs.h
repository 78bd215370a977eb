/* Plain arrays of 1-D runs. Only 1-D sets have millions of boxes, so these loops are their own. */
#ifndef VS_GEOMETRY_RUNS_H
#define VS_GEOMETRY_RUNS_H

#include "geometry/memo.h"

/* Turns any runs into ascending, maximal ones, and returns how many those are. */
size_t vs__runs_merge(vs_heap *heap, vs_range *runs, size_t count);

/* Collects offsets below `limit`, in any order and with repeats. Set the first three members. */
typedef struct vs_pile {
    vs_heap *heap;
    int64_t limit;
    size_t expected; /* how many are to come */
    vs_ranges runs;  /* of those that came in order */
    vs_integers loose;
    uint64_t *marks; /* instead of `loose`, if a bit for every offset costs less */
} vs_pile;

void vs__pile_add(vs_pile *pile, const int64_t *offsets, size_t count);

/* Gives up the pile for its ascending, maximal runs. */
vs_ranges vs__pile_runs(vs_pile *pile);

/* Replaces `runs` by those of the intersection, difference or union of two 1-D sets. */
void vs__runs_combine(vs_heap *heap, vs_set_operation operation, const vs_set *a, const vs_set *b,
                      vs_ranges *runs);

#endif
