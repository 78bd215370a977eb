/* What tests need of regions and partitions, and programs do not. */
#ifndef TESTS_COMMON_INSPECT_H
#define TESTS_COMMON_INSPECT_H

#include <viewshed.h>

bool region_has(const vs_region *region, const int64_t *point);

/* What the runtime has worked out. Collective. */
bool is_disjoint(vs_partition *partition);
bool is_complete(vs_partition *partition);

/* Piece i is the part of the parent in regions[i]. */
vs_partition *partition_of(vs_region *parent, vs_region *const *regions, int64_t pieces);

#endif
