/* Which rank each of some numbered pieces is on. */
#ifndef VS_REGIONS_PLACEMENT_H
#define VS_REGIONS_PLACEMENT_H

#include "regions/region.h"

/* Immutable. NULL is the default placement, in blocks, which is a formula. */
typedef struct vs_placement {
    size_t references;
    uint64_t id;
    int64_t count;
    int ranks[];
} vs_placement;

/* Returns one reference, with `ranks` to be filled in. */
vs_placement *vs__placement_create(vs_forest *forest, int64_t count);
vs_placement *vs__placement_retain(vs_placement *placement);
void vs__placement_release(vs_forest *forest, vs_placement *placement);

static inline int vs__placed_on(const vs_forest *forest, const vs_placement *placement,
                                int64_t count, int64_t piece) {
    if (placement) return placement->ranks[piece];
    return forest->ranks == 1 ? 0 : (int)(piece * forest->ranks / count);
}

/* Replaces `pieces` by those on this rank, ascending. */
void vs__placed_here(const vs_forest *forest, const vs_placement *placement, int64_t count,
                     vs_integers *pieces);

#endif
