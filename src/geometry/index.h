/* A bounding volume hierarchy over numbered sets: which of them may meet a given set? */
#ifndef VS_GEOMETRY_INDEX_H
#define VS_GEOMETRY_INDEX_H

#include "geometry/set.h"

/* Add the sets, then search; adding again is allowed. All zeros is an empty index. */
typedef struct vs_index {
    int dims;
    bool built;
    vs_integers items; /* each is a box, as lo and hi on every axis, then its set's number */
    vs_ranges nodes;   /* the bounds of a complete binary tree's nodes; the root is node 1 */
} vs_index;

/* Among a few sets, bounds tell them apart well enough, and cost far less than every box. */
void vs__index_add(vs_heap *heap, vs_index *index, const vs_set *set, int64_t number,
                   bool bounds_only);

/* Appends the numbers of all sets that meet `set`, and perhaps of others, perhaps repeatedly.
 * Returns how many nodes it visited. */
int64_t vs__index_search(vs_heap *heap, vs_index *index, const vs_set *set, vs_integers *found);

void vs__index_discard(vs_heap *heap, vs_index *index);

#endif
