/* A bounding volume hierarchy over numbered sets: which of them may meet a given set? */
#ifndef VS_GEOMETRY_INDEX_H
#define VS_GEOMETRY_INDEX_H

#include "geometry/set.h"

typedef struct vs_indexed_set {
    int64_t number;
    uint64_t found_by; /* the last search that did */
} vs_indexed_set;

/* Add the sets, then search; adding again is allowed. All zeros is an empty index. */
typedef struct vs_index {
    int dims;
    bool built;
    vs_integers items; /* each is a box, as lo and hi on every axis, then its place in `sets` */
    VS_VECTOR(vs_indexed_set) sets;
    uint64_t searches;
    vs_ranges nodes; /* the bounds of a complete binary tree's nodes; the root is node 1 */
} vs_index;

/* With `bounds_only`, the set counts as the box around it. */
void vs__index_add(vs_heap *heap, vs_index *index, const vs_set *set, int64_t number,
                   bool bounds_only);

/* Appends the numbers of all sets that meet `set`, and perhaps of others, each once.
 * Returns how many nodes it visited. */
int64_t vs__index_search(vs_heap *heap, vs_index *index, const vs_set *set, vs_integers *found);

void vs__index_discard(vs_heap *heap, vs_index *index);

#endif
