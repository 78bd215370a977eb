/* The painter's algorithm: record each use at its own node of the region tree, and to find what is
 * visible, go through the histories over a region from the latest back, until writes cover it. */
#include "analysis/canvas.h"

enum { FEW_NODES = 1024 };

/* ---- Looking ---- */

typedef struct viewer {
    vs_canvas *canvas;
    vs_scene scene;
    const vs_region *region;
    int mode;    /* entries that do not interfere with it are passed over */
    vs_ids *ids; /* one of these two is NULL */
    vs_sightings *sightings;
} viewer;

static vs_set *look(const viewer *self, const vs_tree_node *node, vs_set *points);

static void look_at_own(const viewer *self, const vs_history *own, vs_set *points) {
    if (!self->ids) {
        vs__history_visible(&self->scene, own, points, true, self->sightings);
        return;
    }
    vs__write_interfering(&self->scene, own, self->ids);
    if (vs__layers_interfere(own, self->mode))
        vs__layers_interfering(&self->scene, own, points, true, self->mode, self->ids);
}

static vs_set *look_into(const viewer *self, const vs_tree_node *node, vs_set *points) {
    if (!node || !vs__modes_interfere(node->mode, self->mode)) return NULL;
    vs_set *shared = vs__set_intersect(self->scene.geometry, node->points, points);
    return shared ? look(self, node, shared) : NULL;
}

static vs_set *look_at_children(const viewer *self, const vs_tree_node *node, vs_set *points) {
    vs_canvas *canvas = self->canvas;
    if (!node->children || !vs__modes_interfere(node->child_mode, self->mode)) return NULL;
    for (const vs_region *piece = self->region; vs__children_disjoint(node) && piece;
         piece = piece->parent)
        if (piece->partition == node->partition)
            return look_into(self, vs__map_get(&node->children_by_key, (uint64_t)piece->piece),
                             points);
    size_t first = vs__find_children(canvas, node, points), first_set = canvas->sets.count;
    while (canvas->found.count > first) {
        vs_set *covered =
            look_into(self, vs__tree_node_of(canvas->found.items[--canvas->found.count]), points);
        if (covered) VS_PUSH(self->scene.heap, canvas->sets, covered);
    }
    return vs__pop_union(canvas, first_set);
}

static int compare_places(const void *a, const void *b) {
    return VS_ORDER(vs__tree_node_of(*(vs_kd_node *const *)a)->key,
                    vs__tree_node_of(*(vs_kd_node *const *)b)->key);
}

/* Returns the points that are still bare. */
static vs_set *look_at_views(const viewer *self, const vs_tree_node *node, vs_set *bare) {
    vs_kd_leaves *found = &self->canvas->found;
    size_t first = vs__find_nodes(self->canvas, node->views, bare);
    if (found->count > first)
        vs__sort(found->items + first, found->count - first, sizeof *found->items, compare_places);
    while (bare && found->count > first)
        bare =
            vs__set_subtract(self->scene.geometry, bare,
                             look_into(self, vs__tree_node_of(found->items[--found->count]), bare));
    found->count = first;
    return bare;
}

/* Reports what is visible at some of the node's points, and returns those that a write covers. */
static vs_set *look(const viewer *self, const vs_tree_node *node, vs_set *points) {
    self->canvas->forest->work++;
    vs_set *covered = look_at_children(self, node, points);
    if (!node->views && !vs__has_own(node)) return covered;
    vs_set *bare = vs__set_subtract(self->scene.geometry, points, covered);
    if (bare) look_at_own(self, &node->own, bare);
    if (!bare || node->opaque) return points;
    if (!node->views) return covered;
    bare = look_at_views(self, node, bare);
    return node == self->canvas->top ? NULL : vs__set_subtract(self->scene.geometry, points, bare);
}

static void interfering(vs_analysis *analysis, vs_area area, int mode, vs_ids *ids) {
    vs_canvas *canvas = (vs_canvas *)analysis;
    viewer self = {canvas, vs__scene(analysis), area.region, mode, ids, NULL};
    look(&self, canvas->top, area.points);
}

static void visible(vs_analysis *analysis, vs_area area, vs_sightings *sightings) {
    vs_canvas *canvas = (vs_canvas *)analysis;
    viewer self = {canvas, vs__scene(analysis), area.region, VS_MODE_WRITE, NULL, sightings};
    look(&self, canvas->top, area.points);
}

/* ---- Recording ---- */

typedef struct stroke {
    vs_canvas *canvas;
    vs_set *points;
    const vs_entry *entry;
} stroke;

/* Closes the children, other than `on_path`, that the entry may interfere with. */
static void close_others(const stroke *self, vs_tree_node *node, const vs_tree_node *on_path) {
    vs_canvas *canvas = self->canvas;
    int mode = self->entry->mode;
    if (!vs__modes_interfere(node->child_mode, mode)) return;
    size_t first = vs__find_children(canvas, node, self->points);
    while (canvas->found.count > first) {
        vs_tree_node *child = vs__tree_node_of(canvas->found.items[--canvas->found.count]);
        if (child != on_path && vs__modes_interfere(child->mode, mode) &&
            vs__sets_meet(&canvas->forest->geometry, child->points, self->points))
            vs__tree_node_close(canvas, node, child);
    }
}

static void summarise(vs_tree_node *node, const vs_entry *entry) {
    node->mode = vs__modes_join(node->mode, entry->mode);
    node->newest = VS_MOST(node->newest, entry->id);
}

/* Goes one step down the entry's path. */
static vs_tree_node *descend(const stroke *self, vs_tree_node *node, uint64_t key, vs_set *points) {
    vs_heap *heap = self->canvas->forest->heap;
    int mode = self->entry->mode;
    vs_tree_node *child = vs__map_get(&node->children_by_key, key);
    if (!vs__children_disjoint(node)) close_others(self, node, child);
    summarise(node, self->entry);
    node->child_mode = node->children ? vs__modes_join(node->child_mode, mode) : mode;
    if (child) return child;
    child = vs__tree_node_create(self->canvas, points, mode);
    child->key = key;
    node->scattered |= points->count > 1;
    vs__map_put(heap, &node->children_by_key, key, child);
    vs__kd_insert(heap, &node->children, &child->leaf, points);
    return child;
}

/* Under a region's node, loose points have even keys and partitions odd ones. */
static vs_tree_node *descend_to_points(const stroke *self, vs_tree_node *node, vs_set *points) {
    return points == node->points ? node : descend(self, node, 2 * points->id, points);
}

static vs_tree_node *descend_to_region(const stroke *self, const vs_region *region) {
    if (!region->parent) return self->canvas->top;
    vs_tree_node *node = descend_to_region(self, region->parent);
    vs_partition *partition = region->partition;
    if (!partition || region->partial) return descend_to_points(self, node, region->points);
    node = descend(self, node, 2 * partition->id + 1, node->points);
    if (partition->kind == VS_LISTED && self->entry->mode == VS_MODE_WRITE)
        vs__partition_classify(partition);
    if (!node->partition) node->partition = vs__partition_retain(partition);
    return descend(self, node, (uint64_t)region->piece, region->points);
}

static void commit(vs_analysis *analysis, vs_area area, const vs_entry *entry) {
    vs_canvas *canvas = (vs_canvas *)analysis;
    vs_scene scene = vs__scene(analysis);
    if (canvas->nodes > FEW_NODES + 2 * canvas->swept) vs__canvas_sweep(canvas);
    stroke self = {canvas, area.points, entry};
    vs_tree_node *node =
        descend_to_points(&self, descend_to_region(&self, area.region), area.points);
    if (entry->mode == VS_MODE_WRITE) {
        vs__tree_node_empty(canvas, node);
        vs__history_write(&scene, &node->own, entry);
        node->opaque = true;
    } else {
        close_others(&self, node, NULL);
        vs__history_add(&scene, &node->own, NULL, entry, &(uint32_t){0});
    }
    summarise(node, entry);
}

static vs_analysis *create(const vs_analysis *head) {
    vs_canvas *canvas = VS_NEW(head->arena.heap, vs_canvas);
    canvas->analysis = *head;
    canvas->forest = head->root->forest;
    canvas->top = vs__tree_node_create(canvas, head->root->points, VS_MODE_WRITE);
    canvas->top->leaf.plane = VS_KD_LEAF;
    return &canvas->analysis;
}

static void destroy(vs_analysis *analysis) {
    vs_canvas *canvas = (vs_canvas *)analysis;
    vs_heap *heap = canvas->forest->heap;
    vs__tree_node_free(canvas, canvas->top);
    vs__arena_discard(&analysis->arena);
    vs__region_release(analysis->root);
    VS_DISCARD(heap, canvas->found);
    VS_DISCARD(heap, canvas->sets);
    VS_DISCARD(heap, canvas->pieces);
    VS_DELETE(heap, canvas);
}

const vs_algorithm vs__painter = {create, destroy,         interfering,      visible,
                                  commit, vs__canvas_size, vs__canvas_verify};
