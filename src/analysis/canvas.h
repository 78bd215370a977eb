/* The painter's state: the open part of the region tree, with a history at each node.
 *
 * A node stands for a region, a partition, or some loose points of a region. A composite view is a
 * subtree that was taken out of the tree and put in an ancestor's history. Nothing in it changes
 * again, and it holds whatever views its nodes had. */
#ifndef VS_ANALYSIS_CANVAS_H
#define VS_ANALYSIS_CANVAS_H

#include "analysis/history.h"
#include "analysis/kdtree.h"

/* Invariants, for two entries that share a point and interfere: they are not under different
 * children of one node; one under a child is later than one in the node's history; and one of the
 * node's `own` is later than one in its views. A node is there only while something is under it. */
typedef struct vs_tree_node {
    vs_kd_node leaf;         /* among its parent's children, or among its views */
    vs_set *points;          /* of a view: those where it has entries that no later view covers */
    uint64_t key;            /* among its parent's children; of a view, its place in the history */
    uint64_t newest;         /* id under it */
    int mode;                /* the summary of all under it, as vs__modes_join makes it */
    int child_mode;          /* the same for its children alone */
    bool opaque;             /* `own` starts with a write */
    bool scattered;          /* some child is not a box, so bounds say little about it */
    vs_partition *partition; /* that it stands for, or NULL */
    vs_history own;
    vs_kd_node *views, *children;
    vs_map children_by_key;
} vs_tree_node;

static inline vs_tree_node *vs__tree_node_of(vs_kd_node *leaf) { return (vs_tree_node *)leaf; }

static inline bool vs__has_own(const vs_tree_node *node) {
    return node->opaque || node->own.layered;
}

typedef struct vs_canvas {
    vs_analysis analysis;
    vs_forest *forest;
    vs_tree_node *top;
    size_t nodes, swept; /* how many there are, and how many the last sweep left */
    uint64_t views_made;
    /* Walks of the tree push on these, and leave them as they found them. */
    vs_kd_leaves found;
    vs_sets sets;
    vs_integers pieces;
} vs_canvas;

vs_tree_node *vs__tree_node_create(vs_canvas *canvas, vs_set *points, int mode);

/* Frees all that is under the node, and then the node too. */
void vs__tree_node_empty(vs_canvas *canvas, vs_tree_node *node);
void vs__tree_node_free(vs_canvas *canvas, vs_tree_node *node);

/* Pushes on `found` the nodes of `tree` that may meet `points`, and returns where they start. */
static inline size_t vs__find_nodes(vs_canvas *canvas, vs_kd_node *tree, const vs_set *points) {
    size_t first = canvas->found.count;
    vs__kd_search(canvas->forest, tree, points, &canvas->found);
    return first;
}

/* The same for a node's children. */
size_t vs__find_children(vs_canvas *canvas, const vs_tree_node *node, vs_set *points);

static inline bool vs__children_disjoint(const vs_tree_node *node) {
    return node->partition && node->partition->disjoint == VS_YES;
}

/* Pops the sets from `first` on, and returns their union. */
vs_set *vs__pop_union(vs_canvas *canvas, size_t first);

/* Makes a child into a composite view at the end of the node's history, and drops the views that
 * are then covered. */
void vs__tree_node_close(vs_canvas *canvas, vs_tree_node *node, vs_tree_node *child);

/* Drops the subtrees and views that lie wholly below the horizon. */
void vs__canvas_sweep(vs_canvas *canvas);

size_t vs__canvas_size(const vs_analysis *analysis);
const char *vs__canvas_verify(vs_analysis *analysis);

#endif
