#include "analysis/cells.h"

enum { FEW_CHILDREN = 8, SPARSE_MAP = 16 };

bool vs__partition_tiles_parent(vs_partition *partition) {
    if (partition->kind == VS_LISTED && partition->disjoint != VS_NO)
        vs__partition_classify(partition);
    return partition->disjoint == VS_YES && partition->complete == VS_YES;
}

static void put(vs_heap *heap, vs_cell *cell, vs_eqset *set) {
    set->cell = cell;
    vs__kd_insert(heap, &cell->sets, &set->leaf, set->points);
}

static vs_cell *child_of(vs_heap *heap, vs_cell *cell, int64_t piece) {
    vs_cell *child = vs__map_get(&cell->children, (uint64_t)piece);
    if (child) return child;
    child = VS_NEW(heap, vs_cell);
    child->parent = cell;
    child->piece = piece;
    vs__map_put(heap, &cell->children, (uint64_t)piece, child);
    return child;
}

/* As vs__map_next, but if most pieces have a cell, in their order, which is that of memory. */
static vs_cell *next_child(const vs_cell *cell, size_t *at) {
    if (!cell->partition || (size_t)cell->partition->count > cell->children.capacity)
        return vs__map_next(&cell->children, at);
    vs_cell *child = NULL;
    while (!child && *at < (size_t)cell->partition->count)
        child = vs__map_get(&cell->children, (*at)++);
    return child;
}

static void dissolve_children(vs_heap *heap, vs_cell *cell, vs_kd_leaves *sets) {
    vs_cell *child;
    for (size_t at = 0; (child = next_child(cell, &at));) {
        vs__cells_dissolve(heap, child, sets);
        VS_DELETE(heap, child);
    }
    vs__map_discard(heap, &cell->children);
    vs__partition_release(cell->partition);
    cell->partition = NULL;
}

void vs__cells_dissolve(vs_heap *heap, vs_cell *cell, vs_kd_leaves *sets) {
    vs__kd_dissolve(heap, &cell->sets, sets);
    dissolve_children(heap, cell, sets);
}

/* Makes the cell follow another partition. Its sets come up to its own tree, and go down again as
 * writes through the new pieces replace them. */
static void follow(vs_cell *cell, vs_partition *partition) {
    vs_forest *forest = partition->forest;
    vs_kd_leaves sets = {0};
    dissolve_children(forest->heap, cell, &sets);
    VS_EACH (vs_kd_node *, leaf, sets) put(forest->heap, cell, vs__eqset_of(*leaf));
    forest->work += (int64_t)sets.count;
    VS_DISCARD(forest->heap, sets);
    cell->partition = vs__partition_retain(partition);
}

/* The hysteresis: a program that takes turns between two partitions never moves the index, and
 * any move is paid for by the sets that were filed badly before it. But a formula gives way at once
 * to scattered pieces, which a k-d tree cannot tell apart. */
static bool worth_moving(vs_cell *cell, const vs_region *piece) {
    const vs_partition *partition = piece->partition;
    bool scattered = partition->kind >= VS_LISTED && piece->points->count > 1;
    return !cell->partition || cell->partition->destroyed ||
           (scattered && cell->partition->kind < VS_LISTED) ||
           ++cell->misfits > partition->count + (int64_t)cell->children.count;
}

static vs_cell *cell_for(vs_cell *root, vs_region *region, bool written) {
    if (!region->parent) return root;
    vs_cell *cell = cell_for(root, region->parent, written);
    vs_partition *partition = region->partition;
    if (!partition) return cell;
    if (partition != cell->partition) {
        if (!written || !vs__partition_tiles_parent(partition) || !worth_moving(cell, region))
            return cell;
        follow(cell, partition);
    }
    cell->misfits = 0;
    return child_of(region->forest->heap, cell, region->piece);
}

void vs__cells_file(vs_cell *root, vs_eqset *set, vs_region *region, bool written) {
    put(region->forest->heap, cell_for(root, region, written), set);
}

void vs__cells_file_beside(vs_heap *heap, vs_eqset *set, const vs_eqset *other) {
    put(heap, other->cell, set);
}

/* A map that once held many children is slow to go through when it has few. */
static void remove_child(vs_heap *heap, vs_cell *cell, const vs_cell *child) {
    vs__map_remove(&cell->children, (uint64_t)child->piece);
    if (cell->children.capacity <= SPARSE_MAP * (cell->children.count + 1)) return;
    vs_map old = cell->children;
    vs_cell *kept;
    cell->children = (vs_map){0};
    for (size_t at = 0; (kept = vs__map_next(&old, &at));)
        vs__map_put(heap, &cell->children, (uint64_t)kept->piece, kept);
    vs__map_discard(heap, &old);
}

static void prune(vs_heap *heap, vs_cell *cell) {
    while (cell->parent && !cell->sets && cell->children.count == 0) {
        vs_cell *parent = cell->parent;
        remove_child(heap, parent, cell);
        dissolve_children(heap, cell, NULL);
        VS_DELETE(heap, cell);
        cell = parent;
    }
    if (cell->partition && cell->partition->destroyed && cell->children.count == 0)
        dissolve_children(heap, cell, NULL);
}

void vs__cells_shrink(vs_forest *forest, vs_eqset *set, const vs_set *points) {
    if (points) {
        vs__kd_shrink(forest->heap, &set->cell->sets, &set->leaf, points);
        return;
    }
    vs__kd_remove(forest->heap, &set->cell->sets, &set->leaf, set->points->dims);
    prune(forest->heap, set->cell);
}

/* Whether to try every child, since a search of the partition would give no fewer pieces. */
static bool few_children(const vs_cell *cell, const vs_set *points) {
    const vs_partition *partition = cell->partition;
    double share = (double)points->volume / (double)partition->parent->points->volume;
    return cell->children.count <= FEW_CHILDREN ||
           share * (double)partition->count >= (double)cell->children.count;
}

/* Each pass starts the fetches for the next, so that scattered pieces miss the cache together. */
static void search_pieces(const vs_cell *cell, vs_area area, vs_kd_leaves *found) {
    vs_heap *heap = area.region->forest->heap;
    vs_integers pieces = {0};
    VS_VECTOR(const vs_cell *) children = {0};
    vs__partition_search(cell->partition, area.points, &pieces);
    VS_RESERVE(heap, children, pieces.count);
    VS_EACH (int64_t, piece, pieces) {
        const vs_cell *child = vs__map_get(&cell->children, (uint64_t)*piece);
        __builtin_prefetch(child);
        if (child) children.items[children.count++] = child;
    }
    VS_EACH (const vs_cell *, child, children) {
        if (!(*child)->sets) continue;
        __builtin_prefetch((*child)->sets);
        __builtin_prefetch(&(*child)->sets->plane);
    }
    VS_EACH (const vs_cell *, child, children) vs__cells_search(*child, area, found);
    VS_DISCARD(heap, pieces);
    VS_DISCARD(heap, children);
}

void vs__cells_search(const vs_cell *cell, vs_area area, vs_kd_leaves *found) {
    vs_forest *forest = area.region->forest;
    forest->work++;
    vs__kd_search(forest, cell->sets, area.points, found);
    if (cell->children.count == 0) return;

    const vs_region *piece = area.region;
    while (piece && piece->partition != cell->partition) piece = piece->parent;
    if (piece) {
        const vs_cell *child = vs__map_get(&cell->children, (uint64_t)piece->piece);
        if (child) vs__cells_search(child, area, found);
    } else if (few_children(cell, area.points)) {
        const vs_cell *child;
        for (size_t at = 0; (child = next_child(cell, &at));) vs__cells_search(child, area, found);
    } else {
        search_pieces(cell, area, found);
    }
}

const char *vs__cells_verify(vs_forest *forest, const vs_eqset *set) {
    const vs_kd_node *node = &set->leaf;
    for (;; node = node->parent) {
        if (!vs__ranges_cover(node->bounds, set->points->bounds, set->points->dims))
            return "a set reaches past a node of the k-d tree";
        if (!node->parent) break;
        if (node->parent->plane <= node->plane) return "the k-d tree's planes are out of order";
    }
    if (set->cell->sets != node) return "a set is not in its cell's tree";
    for (const vs_cell *cell = set->cell; cell->parent; cell = cell->parent) {
        vs_partition *partition = cell->parent->partition;
        if (!vs__partition_tiles_parent(partition))
            return "the index follows a partition that is not disjoint and complete";
        if (!vs__set_covers(&forest->geometry, vs__piece(partition, cell->piece)->points,
                            set->points))
            return "a set reaches past its cell";
    }
    return NULL;
}
