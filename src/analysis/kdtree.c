#include "analysis/kdtree.h"

/* The finest planes are the bits of a leaf's address. */
enum { ADDRESS_BITS = 64, PLANES = ADDRESS_BITS + 64 * VS_MAX_DIMS };

/* Flipping the sign bit makes the bits' order the numbers' order. */
static uint64_t bits_of(int64_t coordinate) { return (uint64_t)coordinate ^ (UINT64_C(1) << 63); }

static int highest_bit(uint64_t bits) { return 63 - __builtin_clzll(bits); }

static int side_of(const vs_kd_node *leaf, int plane) {
    if (plane < ADDRESS_BITS) return (int)((uint64_t)(uintptr_t)leaf >> plane & 1);
    unsigned spatial = (unsigned)(plane - ADDRESS_BITS);
    return (int)(bits_of(leaf->first_point[spatial % VS_MAX_DIMS]) >> (spatial / VS_MAX_DIMS) & 1);
}

/* The coarsest plane between two leaves. */
static int plane_between(const vs_kd_node *a, const vs_kd_node *b, int dims) {
    int plane = highest_bit((uintptr_t)a ^ (uintptr_t)b);
    for (int axis = 0; axis < dims; axis++) {
        uint64_t differing = bits_of(a->first_point[axis]) ^ bits_of(b->first_point[axis]);
        if (differing)
            plane = VS_MOST(plane, ADDRESS_BITS + highest_bit(differing) * VS_MAX_DIMS + axis);
    }
    return plane;
}

static vs_kd_node **link_to(vs_kd_node **tree, const vs_kd_node *node) {
    return node->parent ? node->parent->children + (node->parent->children[1] == node) : tree;
}

/* Brings bounds up to date, from `node` upwards for as long as they change. */
static void refit(vs_kd_node *node, int dims) {
    for (bool changed = true; node && changed; node = node->parent) {
        changed = false;
        for (int axis = 0; axis < dims; axis++) {
            vs_range range = node->children[0]->bounds[axis];
            vs__ranges_include(&range, node->children[1]->bounds + axis, 1);
            changed |= range.lo != node->bounds[axis].lo || range.hi != node->bounds[axis].hi;
            node->bounds[axis] = range;
        }
    }
}

void vs__kd_insert(vs_heap *heap, vs_kd_node **tree, vs_kd_node *leaf, const vs_set *points) {
    *leaf = (vs_kd_node){.plane = VS_KD_LEAF};
    memcpy(leaf->bounds, points->bounds, sizeof leaf->bounds);
    for (int axis = 0; axis < points->dims; axis++)
        leaf->first_point[axis] = points->ranges[axis].lo;
    vs_kd_node *sibling = *tree;
    if (!sibling) {
        *tree = leaf;
        return;
    }
    while (sibling->plane != VS_KD_LEAF) sibling = sibling->children[side_of(leaf, sibling->plane)];
    int plane = plane_between(leaf, sibling, points->dims);
    while (sibling->parent && sibling->parent->plane < plane) sibling = sibling->parent;

    vs_kd_node *fork = vs__allocate(heap, sizeof *fork);
    *fork = (vs_kd_node){.parent = sibling->parent, .plane = plane};
    int side = side_of(leaf, plane);
    fork->children[side] = leaf;
    fork->children[!side] = sibling;
    *link_to(tree, sibling) = fork;
    leaf->parent = sibling->parent = fork;
    refit(fork, points->dims);
}

void vs__kd_remove(vs_heap *heap, vs_kd_node **tree, vs_kd_node *leaf, int dims) {
    vs_kd_node *fork = leaf->parent;
    if (!fork) {
        *tree = NULL;
        return;
    }
    vs_kd_node *sibling = fork->children[fork->children[0] == leaf];
    *link_to(tree, fork) = sibling;
    sibling->parent = fork->parent;
    VS_DELETE(heap, fork);
    refit(sibling->parent, dims);
}

/* While the point that it was filed by is near, the leaf can stay where it is. */
void vs__kd_shrink(vs_heap *heap, vs_kd_node **tree, vs_kd_node *leaf, const vs_set *points) {
    bool near = true;
    for (int axis = 0; axis < points->dims; axis++) {
        vs_range range = points->bounds[axis];
        near &= leaf->first_point[axis] < range.hi &&
                range.lo - leaf->first_point[axis] <= range.hi - range.lo;
    }
    if (near) {
        memcpy(leaf->bounds, points->bounds, sizeof leaf->bounds);
        refit(leaf->parent, points->dims);
        return;
    }
    vs__kd_remove(heap, tree, leaf, points->dims);
    vs__kd_insert(heap, tree, leaf, points);
}

/* A set of far-apart boxes passes between many things that its bounds meet. */
static inline bool may_meet(const vs_set *points, const vs_range *bounds) {
    if (!vs__ranges_meet(points->bounds, bounds, points->dims)) return false;
    if (points->count == 1) return true;
    size_t box = vs__set_seek(points, 0, points->count, 0, bounds->lo);
    return points->ranges[box * (size_t)points->dims].lo < bounds->hi;
}

/* Each fork on the way down has a finer plane, which bounds how many wait their turn. */
void vs__kd_search(vs_forest *forest, vs_kd_node *tree, const vs_set *points, vs_kd_leaves *found) {
    vs_kd_node *waiting[PLANES + 2];
    size_t count = 0;
    int64_t visited = 0;
    waiting[0] = tree;
    count += tree && may_meet(points, tree->bounds);
    for (; count > 0; visited++) {
        vs_kd_node *node = waiting[--count];
        if (node->plane == VS_KD_LEAF) {
            VS_PUSH(forest->heap, *found, node);
            continue;
        }
        for (int side = 1; side >= 0; side--)
            if (may_meet(points, node->children[side]->bounds))
                waiting[count++] = node->children[side];
    }
    forest->work += visited;
}

void vs__kd_dissolve(vs_heap *heap, vs_kd_node **tree, vs_kd_leaves *leaves) {
    vs_kd_node *node = *tree;
    if (!node) return;
    *tree = NULL;
    if (node->plane == VS_KD_LEAF) {
        VS_PUSH(heap, *leaves, node);
        return;
    }
    vs__kd_dissolve(heap, node->children, leaves);
    vs__kd_dissolve(heap, node->children + 1, leaves);
    VS_DELETE(heap, node);
}
