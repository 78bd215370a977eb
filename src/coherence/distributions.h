/* The distributions through which a root has been used lately.
 *
 * A distribution is a region or a partition together with the ranks that it is launched on. Every
 * rank sees every launch, so all that is here but `mine` is the same on every rank. Time is counted
 * in uses of the root. */
#ifndef VS_COHERENCE_DISTRIBUTIONS_H
#define VS_COHERENCE_DISTRIBUTIONS_H

#include "plan/shape.h"

enum { VS_REMEMBERED_DISTRIBUTIONS = 32 };

typedef struct vs_distribution_name {
    uint64_t partition; /* its id, or 0 for a region */
    vs_set *region;     /* retained */
    uint64_t placement; /* its id, or 0 for blocks */
    int64_t pieces, rank;
} vs_distribution_name;

typedef struct vs_distribution {
    vs_distribution_name name;
    vs_set *mine; /* the points that this rank's tasks touch through it */
    uint64_t last_used;
    uint64_t learned; /* the footprint's version when its partition was last learned */
} vs_distribution;

/* All zeros but for the patience to begin with. */
typedef struct vs_distributions {
    vs_map by_key;
    uint64_t now;
    uint64_t patience; /* how long one may go unused; it grows when a forgotten one comes back */
    struct {
        uint64_t key, last_used;
    } forgotten[VS_REMEMBERED_DISTRIBUTIONS];
} vs_distributions;

/* That of a shape's use-th use, or NULL. */
vs_distribution *vs__distribution_find(const vs_distributions *all, const vs_shape *shape,
                                       uint32_t use);
vs_distribution *vs__distribution_add(vs_geometry *geometry, vs_distributions *all,
                                      const vs_shape *shape, uint32_t use);

/* Forgets those that have gone unused, and says whether there were any. */
bool vs__distributions_expire(vs_heap *heap, vs_distributions *all);

/* The points that they give this rank. */
vs_set *vs__distributions_points(vs_geometry *geometry, const vs_distributions *all);

void vs__distributions_discard(vs_heap *heap, vs_distributions *all);

#endif
