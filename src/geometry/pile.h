/* Sorting loose 1-D points and runs into ascending, maximal runs. */
#ifndef VS_GEOMETRY_PILE_H
#define VS_GEOMETRY_PILE_H

#include "geometry/bitmap.h"
#include "geometry/set.h"

/* Turns any runs into ascending, maximal ones, and returns how many those are. */
size_t vs__runs_merge(vs_heap *heap, vs_range *runs, size_t count);

/* Sets `runs`, which is empty, to those of the union of some 1-D sets, without copying theirs.
 * False if they are too sparse for that. */
bool vs__runs_unite_dense(vs_heap *heap, vs_set *const *sets, size_t count, vs_ranges *runs);

/* Collects offsets below `limit`, in any order and with repeats. Set the first three members. */
typedef struct vs_pile {
    vs_heap *heap;
    int64_t limit;
    size_t expected; /* how many are to come */
    vs_ranges runs;  /* of those that came in order */
    vs_integers loose;
    vs_bitmap marks; /* instead of `loose`, if a bit for every offset costs less */
} vs_pile;

void vs__pile_add(vs_pile *pile, const int64_t *offsets, size_t count);

/* Gives up the pile for its ascending, maximal runs. */
vs_ranges vs__pile_runs(vs_pile *pile);

#endif
