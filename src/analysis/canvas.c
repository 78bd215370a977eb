#include "analysis/canvas.h"

enum { FEW_CHILDREN = 48 };

vs_tree_node *vs__tree_node_create(vs_canvas *canvas, vs_set *points, int mode) {
    vs_tree_node *node = vs__arena_take(&canvas->analysis.arena, sizeof *node);
    *node = (vs_tree_node){.points = vs__set_retain(points), .mode = mode};
    canvas->nodes++;
    return node;
}

void vs__tree_node_empty(vs_canvas *canvas, vs_tree_node *node) {
    vs_heap *heap = canvas->forest->heap;
    size_t first = canvas->found.count;
    vs__kd_dissolve(heap, &node->views, &canvas->found);
    vs__kd_dissolve(heap, &node->children, &canvas->found);
    vs__map_discard(heap, &node->children_by_key);
    while (canvas->found.count > first)
        vs__tree_node_free(canvas, vs__tree_node_of(canvas->found.items[--canvas->found.count]));
}

void vs__tree_node_free(vs_canvas *canvas, vs_tree_node *node) {
    vs__tree_node_empty(canvas, node);
    vs__history_discard(&canvas->analysis.arena, &node->own);
    vs__set_release(node->points);
    vs__partition_release(node->partition);
    vs__arena_give(&canvas->analysis.arena, node, sizeof *node);
    canvas->nodes--;
}

size_t vs__find_children(vs_canvas *canvas, const vs_tree_node *node, vs_set *points) {
    if (!node->partition || !node->scattered || node->children_by_key.count <= FEW_CHILDREN)
        return vs__find_nodes(canvas, node->children, points);
    size_t first = canvas->found.count;
    vs__partition_search(node->partition, points, &canvas->pieces);
    VS_EACH (int64_t, piece, canvas->pieces) {
        vs_tree_node *child = vs__map_get(&node->children_by_key, (uint64_t)*piece);
        if (child) VS_PUSH(canvas->forest->heap, canvas->found, &child->leaf);
    }
    return first;
}

vs_set *vs__pop_union(vs_canvas *canvas, size_t first) {
    size_t count = canvas->sets.count - first;
    canvas->sets.count = first;
    return count ? vs__set_unite_all(&canvas->forest->geometry, canvas->sets.items + first, count)
                 : NULL;
}

/* Pushes all the node's views and children on `found`. */
static size_t find_all(vs_canvas *canvas, const vs_tree_node *node) {
    size_t first = vs__find_nodes(canvas, node->views, canvas->top->points);
    vs__find_nodes(canvas, node->children, canvas->top->points);
    return first;
}

/* The points that have an entry under the node, or that have a write. */
static vs_set *painted(vs_canvas *canvas, const vs_tree_node *node, bool writes_only) {
    if (writes_only ? node->opaque : vs__has_own(node)) return node->points;
    if (writes_only && node->mode != VS_MODE_WRITE) return NULL;
    size_t first = find_all(canvas, node), first_set = canvas->sets.count;
    for (size_t i = first; i < canvas->found.count; i++) {
        vs_set *points = painted(canvas, vs__tree_node_of(canvas->found.items[i]), writes_only);
        if (points) VS_PUSH(canvas->forest->heap, canvas->sets, points);
    }
    canvas->found.count = first;
    return vs__set_intersect(&canvas->forest->geometry, node->points,
                             vs__pop_union(canvas, first_set));
}

static void drop_view(vs_canvas *canvas, vs_tree_node *node, vs_tree_node *view) {
    vs__kd_remove(canvas->forest->heap, &node->views, &view->leaf, canvas->analysis.root->dims);
    vs__tree_node_free(canvas, view);
}

static void detach_child(vs_canvas *canvas, vs_tree_node *node, vs_tree_node *child) {
    vs__kd_remove(canvas->forest->heap, &node->children, &child->leaf, canvas->analysis.root->dims);
    vs__map_remove(&node->children_by_key, child->key);
}

static void cover_views(vs_canvas *canvas, vs_tree_node *node, vs_set *written) {
    size_t first = vs__find_nodes(canvas, node->views, written);
    while (canvas->found.count > first) {
        vs_tree_node *view = vs__tree_node_of(canvas->found.items[--canvas->found.count]);
        vs__set_assign(&view->points,
                       vs__set_subtract(&canvas->forest->geometry, view->points, written));
        if (!view->points) drop_view(canvas, node, view);
    }
}

static void append_view(vs_canvas *canvas, vs_tree_node *node, vs_tree_node *view) {
    view->key = ++canvas->views_made;
    vs__kd_insert(canvas->forest->heap, &node->views, &view->leaf, view->points);
}

/* A node's own entries count as its latest, so they take their place among the views first. */
static void shelve_own(vs_canvas *canvas, vs_tree_node *node) {
    vs_tree_node *run =
        vs__tree_node_create(canvas, node->points, node->opaque ? VS_MODE_WRITE : node->own.mode);
    run->own = node->own;
    run->opaque = node->opaque;
    run->newest = node->newest;
    node->own = (vs_history){0};
    node->opaque = false;
    append_view(canvas, node, run);
}

void vs__tree_node_close(vs_canvas *canvas, vs_tree_node *node, vs_tree_node *child) {
    detach_child(canvas, node, child);
    vs__set_assign(&child->points, painted(canvas, child, false));
    if (!child->points) {
        vs__tree_node_free(canvas, child);
        return;
    }
    if (node->opaque || vs__layers_interfere(&node->own, child->mode)) shelve_own(canvas, node);
    vs_set *written = node->views ? painted(canvas, child, true) : NULL;
    if (written) cover_views(canvas, node, written);
    append_view(canvas, node, child);
}

static void sweep(vs_canvas *canvas, vs_tree_node *node, uint64_t horizon) {
    size_t first = vs__find_nodes(canvas, node->views, node->points);
    while (canvas->found.count > first) {
        vs_tree_node *view = vs__tree_node_of(canvas->found.items[--canvas->found.count]);
        if (view->newest < horizon) drop_view(canvas, node, view);
    }
    vs__find_nodes(canvas, node->children, node->points);
    while (canvas->found.count > first) {
        vs_tree_node *child = vs__tree_node_of(canvas->found.items[--canvas->found.count]);
        if (child->newest >= horizon) {
            sweep(canvas, child, horizon);
        } else {
            detach_child(canvas, node, child);
            vs__tree_node_free(canvas, child);
        }
    }
}

void vs__canvas_sweep(vs_canvas *canvas) {
    if (canvas->analysis.horizon) sweep(canvas, canvas->top, *canvas->analysis.horizon);
    canvas->swept = canvas->nodes;
}

static size_t entries_in(const vs_kd_node *tree) {
    if (!tree) return 0;
    if (tree->plane != VS_KD_LEAF)
        return entries_in(tree->children[0]) + entries_in(tree->children[1]);
    const vs_tree_node *node = (const vs_tree_node *)tree;
    return vs__history_size(&(vs_scene){0}, &node->own) + entries_in(node->views) +
           entries_in(node->children);
}

size_t vs__canvas_size(const vs_analysis *analysis) {
    return entries_in(&((const vs_canvas *)analysis)->top->leaf);
}

static bool summarises(int summary, int mode) { return vs__modes_join(summary, mode) == summary; }

/* A write under one child meets nothing under another. */
static const char *verify_siblings(vs_canvas *canvas, const vs_tree_node *node,
                                   const vs_tree_node *child) {
    vs_set *written = painted(canvas, child, true);
    if (!written) return NULL;
    bool meets = false;
    size_t first = vs__find_nodes(canvas, node->children, written);
    while (canvas->found.count > first) {
        const vs_tree_node *other = vs__tree_node_of(canvas->found.items[--canvas->found.count]);
        meets |= other != child &&
                 vs__sets_meet(&canvas->forest->geometry, written, painted(canvas, other, false));
    }
    return meets ? "two open subtrees interfere" : NULL;
}

static const char *verify(vs_canvas *canvas, const vs_tree_node *node, bool view, size_t *nodes) {
    vs_scene scene = vs__scene(&canvas->analysis);
    const char *fault = vs__history_verify(&scene, &node->own, node->points);
    ++*nodes;
    if ((node->opaque && node->mode != VS_MODE_WRITE) ||
        (node->own.layered && !summarises(node->mode, node->own.mode)))
        fault = "a summary leaves out the node's own entries";
    if (node->opaque && node->views) fault = "a view outlasts a write that covers it";
    size_t first = find_all(canvas, node);
    while (!fault && canvas->found.count > first) {
        const vs_tree_node *below = vs__tree_node_of(canvas->found.items[--canvas->found.count]);
        bool child = vs__map_get(&node->children_by_key, below->key) == below;
        if (!summarises(node->mode, below->mode) || below->newest > node->newest ||
            (child && !summarises(node->child_mode, below->mode)))
            fault = "a summary leaves out a subtree";
        else if (!below->points ||
                 (!view && !vs__set_covers(scene.geometry, node->points, below->points)))
            fault = "a node is empty, or reaches past its parent";
        if (!fault && child) fault = verify_siblings(canvas, node, below);
        if (!fault) fault = verify(canvas, below, !child, nodes);
    }
    canvas->found.count = first;
    return fault;
}

const char *vs__canvas_verify(vs_analysis *analysis) {
    vs_canvas *canvas = (vs_canvas *)analysis;
    size_t nodes = 0;
    const char *fault = verify(canvas, canvas->top, false, &nodes);
    return fault || nodes == canvas->nodes ? fault : "a node cannot be reached";
}
