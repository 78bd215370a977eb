/* A k-d tree over sets that come and go.
 *
 * A set is filed by its first point, and planes lie on powers of two: this is a radix tree on the
 * interleaved bits of coordinates. So it never needs balancing, in whatever order sets come.
 * Leaves that start at the same point are told apart by their addresses. */
#ifndef VS_ANALYSIS_KDTREE_H
#define VS_ANALYSIS_KDTREE_H

#include "regions/region.h"

enum { VS_KD_LEAF = -1 };

/* A tree is a pointer to its root, NULL if it is empty. Leaves are the caller's memory.
 *
 * Invariants: a node's bounds hold its children's, and its plane is coarser than theirs. */
typedef struct vs_kd_node {
    vs_range bounds[VS_MAX_DIMS];
    struct vs_kd_node *parent;
    int plane; /* which bit of which axis tells the children apart, or VS_KD_LEAF */
    union {
        struct vs_kd_node *children[2];
        int64_t first_point[VS_MAX_DIMS];
    };
} vs_kd_node;

typedef VS_VECTOR(vs_kd_node *) vs_kd_leaves;

void vs__kd_insert(vs_heap *heap, vs_kd_node **tree, vs_kd_node *leaf, const vs_set *points);
void vs__kd_remove(vs_heap *heap, vs_kd_node **tree, vs_kd_node *leaf, int dims);

/* The leaf's set has lost points, and has these left. */
void vs__kd_shrink(vs_heap *heap, vs_kd_node **tree, vs_kd_node *leaf, const vs_set *points);

/* Appends the leaves whose sets meet `points`, and perhaps some others. */
void vs__kd_search(vs_forest *forest, vs_kd_node *tree, const vs_set *points, vs_kd_leaves *found);

/* Appends all leaves, and leaves the tree empty. */
void vs__kd_dissolve(vs_heap *heap, vs_kd_node **tree, vs_kd_leaves *leaves);

#endif
