#include "regions/formula.h"

#include "geometry/order.h"

static vs_box tile_box(const vs_partition *partition, const vs_set *parent, int64_t piece) {
    vs_box box = {.dims = parent->dims};
    for (int axis = parent->dims - 1; axis >= 0; axis--) {
        vs_range whole = parent->bounds[axis];
        int64_t tiles = partition->tiles[axis], tile = piece % tiles;
        box.lo[axis] = whole.lo + vs__share_start(whole.hi - whole.lo, tiles, tile);
        box.hi[axis] = whole.lo + vs__share_start(whole.hi - whole.lo, tiles, tile + 1);
        piece /= tiles;
    }
    return box;
}

vs_set *vs__formula_piece(vs_geometry *geometry, const vs_partition *partition, vs_set *parent,
                          int64_t piece) {
    if (!parent) return NULL;
    if (partition->kind == VS_EQUAL)
        return vs__set_slice(geometry, parent,
                             vs__share_start(parent->volume, partition->count, piece),
                             vs__share_start(parent->volume, partition->count, piece + 1));
    if (partition->kind == VS_TILES)
        return vs__set_intersect(geometry, parent,
                                 vs__set_box(geometry, tile_box(partition, parent, piece)));
    vs_set *core = vs__formula_piece(geometry, partition->source, parent, piece);
    return vs__set_intersect(geometry, parent,
                             vs__set_dilate(geometry, core, partition->radius, parent));
}

static void add_pieces(vs_heap *heap, int64_t first, int64_t last, vs_integers *pieces) {
    for (int64_t piece = first; piece <= last; piece++)
        if (pieces->count == 0 || VS_LAST(*pieces) != piece) VS_PUSH(heap, *pieces, piece);
}

static void search_equal(vs_partition *partition, const vs_set *points, vs_integers *pieces) {
    vs_geometry *geometry = &partition->forest->geometry;
    vs_set *parent = partition->parent->points;
    for (size_t i = 0; i < points->count;) {
        vs_box box = vs__box_of(points->ranges + i * (size_t)points->dims, points->dims);
        for (int axis = 0; axis < box.dims - 1; axis++) box.hi[axis]--;
        int64_t first = vs__set_position(geometry, parent, box.lo);
        int64_t last = vs__set_position(geometry, parent, box.hi) - 1;
        i++;
        if (last < first) continue;
        int64_t piece = vs__share_of(parent->volume, partition->count, last);
        add_pieces(geometry->heap, vs__share_of(parent->volume, partition->count, first), piece,
                   pieces);
        if (points->dims > 1 || parent->count > 1) continue;
        /* Scattered points are many, and most are in the piece just found. */
        int64_t end = vs__share_start(parent->volume, partition->count, piece + 1);
        i = vs__set_seek(points, i, points->count, 0, parent->bounds->lo + end);
    }
}

static void search_tiles(vs_partition *partition, const vs_range *box, int axis, int64_t prefix,
                         vs_integers *pieces) {
    const vs_set *parent = partition->parent->points;
    vs_range whole = parent->bounds[axis];
    int64_t lo = VS_MOST(box[axis].lo, whole.lo), hi = VS_LEAST(box[axis].hi, whole.hi);
    if (hi <= lo) return;
    int64_t tiles = partition->tiles[axis];
    int64_t first = prefix * tiles + vs__share_of(whole.hi - whole.lo, tiles, lo - whole.lo);
    int64_t last = prefix * tiles + vs__share_of(whole.hi - whole.lo, tiles, hi - 1 - whole.lo);
    if (axis + 1 == parent->dims || axis + 1 == VS_MAX_DIMS)
        add_pieces(partition->forest->heap, first, last, pieces);
    else
        for (int64_t tile = first; tile <= last; tile++)
            search_tiles(partition, box, axis + 1, tile, pieces);
}

void vs__formula_search(vs_partition *partition, vs_set *points, vs_integers *pieces) {
    vs_set *parent = partition->parent->points;
    if (!points || !parent) return;
    if (partition->kind == VS_EQUAL) {
        search_equal(partition, points, pieces);
    } else if (partition->kind == VS_TILES) {
        for (size_t i = 0; i < points->count; i++)
            search_tiles(partition, points->ranges + i * (size_t)points->dims, 0, 0, pieces);
    } else {
        vs_set *near = vs__set_dilate(&partition->forest->geometry, points, partition->radius,
                                      partition->parent->root->points);
        vs__formula_search(partition->source, near, pieces);
    }
}
