#include "regions/partition.h"

#include "geometry/sort.h"
#include "regions/formula.h"

/* Testing a candidate against a long set costs far less for each box than a search does. */
enum { FEW_PIECES = 8, LONG_SET = 64, FEW_FOR_A_LONG_SET = 128, INDEXING_COST = 4 };

vs_partition *vs__partition_create(vs_region *parent, vs_partition_kind kind, int64_t count) {
    vs_forest *forest = parent->forest;
    vs_answer by_construction = kind == VS_EQUAL || kind == VS_TILES ? VS_YES : VS_UNKNOWN;
    vs_partition *partition = VS_NEW(forest->heap, vs_partition);
    *partition = (vs_partition){.forest = forest,
                                .parent = vs__region_retain(parent),
                                .kind = kind == VS_SPREAD && forest->ranks == 1 ? VS_LISTED : kind,
                                .count = count,
                                .spreads = kind == VS_SPREAD,
                                .disjoint = by_construction,
                                .complete = by_construction,
                                .id = ++forest->last_id,
                                .references = 1};
    partition->sizes = partition->id;
    partition->link = &parent->root->as_root->partitions;
    partition->next = *partition->link;
    if (partition->next) partition->next->link = &partition->next;
    *partition->link = partition;
    return partition;
}

static void free_piece(vs_region *piece) {
    vs__set_release(piece->points);
    VS_DELETE(piece->forest->heap, piece);
}

static void free_replaced(vs_partition *partition) {
    VS_EACH (vs_region *, replaced, partition->replaced) free_piece(*replaced);
    VS_DISCARD(partition->forest->heap, partition->replaced);
}

void vs__partition_release(vs_partition *partition) {
    if (!partition || --partition->references > 0) return;
    vs_forest *forest = partition->forest;
    *partition->link = partition->next;
    if (partition->next) partition->next->link = partition->link;
    if (partition->close_directory) partition->close_directory(partition);
    vs_region *piece;
    for (size_t at = 0; (piece = vs__map_next(&partition->pieces, &at));)
        if (piece->partition == partition) free_piece(piece);
    free_replaced(partition);
    for (size_t at = 0; (piece = vs__map_next(&partition->handles, &at));) free_piece(piece);
    vs__map_discard(forest->heap, &partition->handles);
    vs__map_discard(forest->heap, &partition->pieces);
    VS_DISCARD(forest->heap, partition->fetched);
    VS_DISCARD(forest->heap, partition->apart);
    vs__index_discard(forest->heap, &partition->index);
    vs__set_release(partition->cover);
    vs__set_release(partition->known);
    vs__placement_release(forest, partition->placement);
    vs__placement_release(forest, partition->holders);
    vs__partition_release(partition->source);
    vs__region_release(partition->parent);
    VS_DELETE(forest->heap, partition);
}

static vs_region *add_piece(vs_partition *partition, vs_map *map, int64_t piece, vs_set *points,
                            bool partial) {
    vs_region *parent = partition->parent, *region = VS_NEW(partition->forest->heap, vs_region);
    *region = (vs_region){.forest = partition->forest,
                          .points = vs__set_retain(points),
                          .root = parent->root,
                          .parent = parent,
                          .partition = partition,
                          .piece = piece,
                          .partial = partial,
                          .dims = parent->dims,
                          .depth = parent->depth + 1};
    vs__map_put(partition->forest->heap, map, (uint64_t)piece, region);
    return region;
}

void vs__piece_set(vs_partition *partition, int64_t piece, vs_set *points, bool partial) {
    vs_region *old = vs__map_get(&partition->pieces, (uint64_t)piece);
    if (old && old->points == points) {
        old->partial &= partial;
        return;
    }
    if (old) VS_PUSH(partition->forest->heap, partition->replaced, old);
    add_piece(partition, &partition->pieces, piece, points, partial);
    partition->indexed = false;
    partition->version++;
}

void vs__piece_share(vs_partition *partition, int64_t piece, vs_region *region) {
    vs__map_put(partition->forest->heap, &partition->pieces, (uint64_t)piece,
                vs__piece_pin(region));
}

vs_region *vs__piece(vs_partition *partition, int64_t piece) {
    vs_region *region = vs__map_get(&partition->pieces, (uint64_t)piece);
    if (region) return region;
    vs_set *points = NULL;
    if (partition->kind < VS_LISTED)
        points = vs__formula_piece(&partition->forest->geometry, partition,
                                   partition->parent->points, piece);
    bool partial = partition->kind == VS_SPREAD &&
                   vs__piece_holder(partition, piece) != partition->forest->rank;
    return add_piece(partition, &partition->pieces, piece, points, partial);
}

static void forget_pieces(vs_partition *partition, vs_set *points) {
    vs_geometry *geometry = &partition->forest->geometry;
    vs_map old = partition->pieces;
    partition->pieces = (vs_map){0};
    vs_region *piece;
    for (size_t at = 0; (piece = vs__map_next(&old, &at));) {
        if (piece->partial)
            vs__set_assign(&piece->points, vs__set_intersect(geometry, piece->points, points));
        if (partition->kind == VS_SPREAD ? piece->partial && !piece->points : !piece->pinned)
            free_piece(piece);
        else
            vs__map_put(geometry->heap, &partition->pieces, (uint64_t)piece->piece, piece);
    }
    vs__map_discard(geometry->heap, &old);
    free_replaced(partition);
    vs__set_assign(&partition->known, vs__set_intersect(geometry, partition->known, points));
    vs__index_discard(geometry->heap, &partition->index);
    partition->indexed = false;
    partition->version++;
}

void vs__partitions_forget(vs_region *root, vs_set *points) {
    for (vs_partition *each = root->as_root->partitions; each; each = each->next)
        if (each->kind != VS_LISTED && (each->kind != VS_SPREAD || each->known))
            forget_pieces(each, points);
}

vs_region *vs__piece_handle(vs_partition *partition, int64_t piece) {
    vs_region *region = vs__piece(partition, piece);
    if (region->partition == partition) return vs__piece_pin(region);
    vs_region *own = vs__map_get(&partition->handles, (uint64_t)piece);
    return own ? own : add_piece(partition, &partition->handles, piece, region->points, false);
}

vs_set *vs__piece_points_in(vs_geometry *geometry, const vs_partition *partition, int64_t piece) {
    if (partition->kind < VS_LISTED)
        return vs__formula_piece(geometry, partition,
                                 vs__set_adopt(geometry, partition->parent->points), piece);
    const vs_region *region = vs__map_get(&partition->pieces, (uint64_t)piece);
    return region ? vs__set_adopt(geometry, region->points) : NULL;
}

static void index_pieces(vs_partition *partition, bool bounds_only) {
    const vs_map *pieces = &partition->pieces;
    int64_t boxes = 0;
    vs__index_discard(partition->forest->heap, &partition->index);
    for (size_t i = 0; i < pieces->capacity; i++) {
        const vs_region *piece = pieces->slots[i].value;
        if (!piece || !piece->points) continue;
        vs__index_add(partition->forest->heap, &partition->index, piece->points,
                      (int64_t)pieces->slots[i].key, bounds_only);
        boxes += (int64_t)piece->points->count - 1;
    }
    partition->slack = bounds_only && boxes > 0 ? INDEXING_COST * boxes : -1;
    partition->indexed = true;
}

/* Bounds often tell pieces apart well enough, and cost far less than every box. So boxes are
 * indexed only when the candidates that bounds let through may have cost as much. */
static void search_index(vs_partition *partition, const vs_set *points, vs_integers *pieces) {
    vs_forest *forest = partition->forest;
    if (!partition->indexed) index_pieces(partition, true);
    forest->work += vs__index_search(forest->heap, &partition->index, points, pieces);
    size_t few = points->count > LONG_SET ? FEW_FOR_A_LONG_SET : FEW_PIECES;
    if (partition->slack < 0 || pieces->count <= few) return;
    partition->slack -= (int64_t)((pieces->count - few) * points->count);
    if (partition->slack >= 0) return;
    index_pieces(partition, false);
    pieces->count = 0;
    forest->work += vs__index_search(forest->heap, &partition->index, points, pieces);
}

void vs__partition_search(vs_partition *partition, vs_set *points, vs_integers *pieces) {
    pieces->count = 0;
    if (!points) return;
    if (partition->kind < VS_LISTED) {
        vs__formula_search(partition, points, pieces);
        partition->forest->work++;
    } else {
        search_index(partition, points, pieces);
    }
    vs__sort_integers(partition->forest->heap, pieces->items, pieces->count);
    pieces->count = vs__sort_unique((uint64_t *)pieces->items, pieces->count);
}

/* Pieces are disjoint exactly when their volumes add up to their union's. */
vs_coverage vs__partition_coverage(vs_partition *partition) {
    vs_forest *forest = partition->forest;
    for (int64_t piece = 0; partition->kind < VS_LISTED && piece < partition->count; piece++)
        vs__piece(partition, piece);
    vs_sets sets = {0};
    uint64_t total = 0;
    const vs_region *piece;
    for (size_t at = 0; (piece = vs__map_next(&partition->pieces, &at));) {
        total += (uint64_t)vs__set_volume(piece->points);
        total = VS_LEAST(total, (uint64_t)VS_MAX_POINTS + 1);
        VS_PUSH(forest->heap, sets, piece->points);
    }
    vs_set *points = vs__set_merge(&forest->geometry, sets.items, sets.count);
    forest->work += (int64_t)sets.count;
    VS_DISCARD(forest->heap, sets);
    return (vs_coverage){points, total > (uint64_t)vs__set_volume(points)};
}

static void measure(vs_partition *partition) {
    vs_coverage coverage = vs__partition_coverage(partition);
    vs__set_assign(&partition->cover, coverage.points);
    partition->disjoint = coverage.overlapping ? VS_NO : VS_YES;
    partition->complete = coverage.points == partition->parent->points ? VS_YES : VS_NO;
}

void vs__partition_classify(vs_partition *partition) {
    if (partition->kind != VS_SPREAD && (!partition->disjoint || !partition->complete))
        measure(partition);
}

vs_set *vs__partition_cover(vs_partition *partition) {
    if (partition->kind != VS_LISTED || partition->complete == VS_YES)
        return partition->parent->points;
    if (!partition->cover) measure(partition);
    return partition->cover;
}
