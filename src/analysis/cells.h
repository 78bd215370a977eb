/* Ray casting's index: a subtree of the region tree, with a k-d tree at each node.
 *
 * A cell stands for a region. It may follow one disjoint and complete partition, whose pieces have
 * cells of their own while they hold sets. The index only speeds up the search: moving it changes
 * no set. */
#ifndef VS_ANALYSIS_CELLS_H
#define VS_ANALYSIS_CELLS_H

#include "analysis/equivalence.h"

/* Invariant: a cell's sets lie within its piece. All zeros is an empty index. */
typedef struct vs_cell {
    vs_kd_node *sets;
    vs_partition *partition;
    vs_map children; /* piece number to cell */
    struct vs_cell *parent;
    int64_t piece;
    int64_t misfits; /* sets filed in a row that came from other partitions than this one */
} vs_cell;

/* Whether an index can follow the partition. It may look at every piece, the first time. */
bool vs__partition_tiles_parent(vs_partition *partition);

/* Files a set that lies in `region`, in the deepest cell that is sure to hold it. The index follows
 * only the partitions that the program writes through. */
void vs__cells_file(vs_cell *root, vs_eqset *set, vs_region *region, bool written);

/* Files a set beside one whose points held its own. */
void vs__cells_file_beside(vs_heap *heap, vs_eqset *set, const vs_eqset *other);

/* Files a set again, in place, before it shrinks to `points`. With none, takes it out. */
void vs__cells_shrink(vs_forest *forest, vs_eqset *set, const vs_set *points);

/* Appends the sets that meet an area, and perhaps some others. */
void vs__cells_search(const vs_cell *cell, vs_area area, vs_kd_leaves *found);

/* Appends all sets, and leaves the index empty. */
void vs__cells_dissolve(vs_heap *heap, vs_cell *cell, vs_kd_leaves *sets);

/* NULL if the set is where a search will find it, else what is wrong. */
const char *vs__cells_verify(vs_forest *forest, const vs_eqset *set);

#endif
