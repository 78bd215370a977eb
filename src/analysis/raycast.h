/* Ray casting's state. */
#ifndef VS_ANALYSIS_RAYCAST_H
#define VS_ANALYSIS_RAYCAST_H

#include "analysis/cells.h"

typedef struct vs_rays {
    vs_equivalence sets;
    vs_cell index;
    int trial_cuts; /* that reads and reductions may still make */
    size_t swept;   /* how many sets the last sweep left */
} vs_rays;

/* Leaves a filed set only `points`. With none, it is gone. */
static inline void vs__rays_shrink(vs_rays *self, vs_eqset *set, vs_set *points) {
    vs__cells_shrink(self->sets.forest, set, points);
    vs__eqset_shrink(&self->sets, set, points);
}

/* Divides those of a reach's sets that are costly to work on bit by bit, because they have many
 * layers or many boxes. `region` holds the reach. If it returns true, the reach is stale. */
bool vs__divide_costly_sets(vs_rays *self, const vs_reach *reach, const vs_region *region);

#endif
