/* Partitions made from other partitions, a piece at a time. */
#include "derive/derive.h"
#include "geometry/sort.h"

#include <inttypes.h>

/* Piece i is operation(piece i of `a`, piece i of `b` or else the new parent). */
typedef struct recipe {
    vs_partition *a, *b;
    vs_set *(*operation)(vs_geometry *geometry, vs_set *a, vs_set *b);
    int64_t radius; /* that the piece of `a` is grown by first */
} recipe;

/* Where every rank has paid for a list of pieces already, another list saves communicating. */
static vs_partition_kind kind_made_from(const vs_partition *a, const vs_partition *b) {
    return VS_MOST(a->kind, b ? b->kind : a->kind) == VS_LISTED ? VS_LISTED : VS_SPREAD;
}

static vs_partition *follow(vs_call *call, vs_region *parent, recipe steps) {
    vs_geometry *geometry = &call->forest->geometry;
    vs_partition *a = steps.a, *b = steps.b;
    vs__partition_fetch(vs__net(call->runtime), a, a->placement);
    if (b) vs__partition_fetch(vs__net(call->runtime), b, a->placement);
    vs_partition *result =
        vs__partition_begin(call, parent, kind_made_from(a, b), a->count, a->placement);
    result->spreads |= a->spreads || (b && b->spreads);
    vs_integers pieces = {0};
    vs__pieces_to_make(result, &pieces);
    VS_EACH (int64_t, piece, pieces) {
        vs_set *first = vs__piece(a, *piece)->points;
        vs_set *second = b ? vs__piece(b, *piece)->points : parent->points;
        if (steps.radius) first = vs__set_dilate(geometry, first, steps.radius, parent->points);
        vs__piece_set(result, *piece, steps.operation(geometry, first, second), false);
    }
    call->forest->work += (int64_t)pieces.count;
    VS_DISCARD(call->forest->heap, pieces);
    return result;
}

static vs_partition *grow(vs_call *call, vs_partition *source, int64_t radius) {
    const vs_set *whole = source->parent->points;
    vs_partition *core = source;
    /* In a box, growing twice is growing once by the sum. */
    if (source->kind == VS_GROWN && whole && whole->count == 1) {
        core = source->source;
        if (__builtin_add_overflow(radius, source->radius, &radius)) radius = INT64_MAX;
    }
    if (core->kind != VS_EQUAL && core->kind != VS_TILES)
        return follow(call, source->parent, (recipe){source, NULL, vs__set_intersect, radius});
    vs_partition *result =
        vs__partition_begin(call, source->parent, VS_GROWN, source->count, source->placement);
    result->source = vs__partition_retain(core);
    result->radius = radius;
    return result;
}

vs_partition *vs_partition_grow(vs_partition *source, int64_t radius) {
    vs_call call;
    VS_ENTER(call, VS_RUNTIME_OF(source), VS_MAKES, NULL);
    vs__given_partition(&call, source, "the source");
    if (radius < 0)
        vs__refuse(&call, VS_ERROR_ARGUMENT, "the radius %" PRId64 " is negative", radius);
    vs__note(&call, (uint64_t)radius);
    vs_partition *result = grow(&call, source, radius);
    result->disjoint = vs__yes_if(radius == 0 && vs__surely_disjoint(source));
    result->complete = vs__yes_if(vs__surely_complete(source));
    return vs__leave(&call), result;
}

vs_partition *vs_partition_within(vs_region *parent, vs_partition *source) {
    vs_call call;
    VS_ENTER(call, VS_RUNTIME_OF_EITHER(parent, source), VS_MAKES, NULL);
    vs__given_region(&call, parent, "the parent");
    vs__given_partition(&call, source, "the source");
    vs__need_same_root(&call, parent, "the parent", source->parent, "the source");
    vs_partition *result = follow(&call, parent, (recipe){source, NULL, vs__set_intersect, 0});
    result->disjoint = vs__yes_if(vs__surely_disjoint(source));
    result->complete =
        vs__yes_if(vs__surely_complete(source) &&
                   vs__set_covers(&call.forest->geometry, source->parent->points, parent->points));
    return vs__leave(&call), result;
}

static void check_operands(vs_call *call, const vs_partition *a, const vs_partition *b) {
    vs__given_partition(call, a, "the first partition");
    vs__given_partition(call, b, "the second partition");
    vs__need_same_root(call, a->parent, "the first partition", b->parent, "the second");
    if (a->count != b->count)
        vs__refuse(call, VS_ERROR_ARGUMENT,
                   "the partitions have different numbers of pieces, %" PRId64 " and %" PRId64,
                   a->count, b->count);
}

static bool covers(vs_partition *partition, const vs_region *region) {
    return vs__surely_complete(partition) && partition->parent->points == region->points;
}

vs_partition *vs_partition_union(vs_partition *a, vs_partition *b) {
    vs_call call;
    VS_ENTER(call, VS_RUNTIME_OF_EITHER(a, b), VS_MAKES, NULL);
    check_operands(&call, a, b);
    vs_region *parent = a->parent == b->parent ? vs__region_retain(a->parent)
                                               : vs__region_unite(a->parent, b->parent);
    vs_partition *result = follow(&call, parent, (recipe){a, b, vs__set_unite, 0});
    result->complete = vs__yes_if(covers(a, parent) || covers(b, parent) ||
                                  (vs__surely_complete(a) && vs__surely_complete(b)));
    vs__region_release(parent);
    return vs__leave(&call), result;
}

vs_partition *vs_partition_intersection(vs_partition *a, vs_partition *b) {
    vs_call call;
    VS_ENTER(call, VS_RUNTIME_OF_EITHER(a, b), VS_MAKES, NULL);
    check_operands(&call, a, b);
    vs_partition *result = follow(&call, a->parent, (recipe){a, b, vs__set_intersect, 0});
    result->disjoint = vs__yes_if(vs__surely_disjoint(a) || vs__surely_disjoint(b));
    return vs__leave(&call), result;
}

vs_partition *vs_partition_difference(vs_partition *a, vs_partition *b) {
    vs_call call;
    VS_ENTER(call, VS_RUNTIME_OF_EITHER(a, b), VS_MAKES, NULL);
    check_operands(&call, a, b);
    vs_partition *result = follow(&call, a->parent, (recipe){a, b, vs__set_subtract, 0});
    result->disjoint = vs__yes_if(vs__surely_disjoint(a));
    return vs__leave(&call), result;
}

static void check_picks(vs_call *call, const vs_partition *source, const int64_t *picks,
                        int64_t pieces) {
    vs__given_piece_count(call, pieces);
    if (pieces == 0) return;
    vs__need(call, picks, "the list of picks");
    for (int64_t i = 0; i < pieces; i++)
        if (picks[i] < 0 || picks[i] >= source->count)
            vs__refuse(call, VS_ERROR_ARGUMENT,
                       "picks[%" PRId64 "] is %" PRId64 ", but the source has %" PRId64 " pieces",
                       i, picks[i], source->count);
    vs__note(call, vs__hash(picks, (size_t)pieces * sizeof *picks));
}

static int64_t count_distinct(vs_heap *heap, const int64_t *picks, int64_t pieces) {
    if (pieces == 0) return 0;
    size_t bytes = (size_t)pieces * sizeof *picks;
    int64_t *sorted = memcpy(vs__allocate(heap, bytes), picks, bytes), distinct = 1;
    vs__sort_integers(heap, sorted, (size_t)pieces);
    for (int64_t i = 1; i < pieces; i++) distinct += sorted[i] != sorted[i - 1];
    vs__free(heap, sorted, bytes);
    return distinct;
}

static vs_placement *place_picks(const vs_partition *source, const int64_t *picks, int64_t pieces) {
    vs_placement *placement = vs__placement_create(source->forest, pieces);
    for (int64_t i = 0; i < pieces; i++) placement->ranks[i] = vs__piece_rank(source, picks[i]);
    return vs__placement_simplify(source->forest, placement);
}

static vs_partition *pick(vs_call *call, vs_partition *source, const int64_t *picks,
                          int64_t count) {
    vs__partition_fetch(vs__net(call->runtime), source, source->placement);
    bool spread = source->kind == VS_SPREAD;
    vs_placement *placement = place_picks(source, picks, count);
    vs_partition *result =
        vs__partition_begin(call, source->parent, spread ? VS_SPREAD : VS_LISTED, count, placement);
    vs__placement_release(call->forest, placement);
    result->spreads |= source->spreads;
    /* A pick of a pick shares the first source's pieces, and need not keep the second alive. */
    bool shares = source->kind == VS_LISTED && source->source;
    if (!spread) result->source = vs__partition_retain(shares ? source->source : source);

    vs_integers pieces = {0};
    vs__pieces_to_make(result, &pieces);
    VS_EACH (int64_t, piece, pieces) {
        vs_region *picked = vs__piece(source, picks[*piece]);
        if (spread)
            vs__piece_set(result, *piece, picked->points, false);
        else
            vs__piece_share(result, *piece, picked);
    }
    VS_DISCARD(call->forest->heap, pieces);
    return result;
}

vs_partition *vs_partition_pick(vs_partition *source, const int64_t *picks, int64_t pieces) {
    vs_call call;
    VS_ENTER(call, VS_RUNTIME_OF(source), VS_MAKES, NULL);
    vs__given_partition(&call, source, "the source");
    check_picks(&call, source, picks, pieces);
    vs_partition *result = pick(&call, source, picks, pieces);
    int64_t distinct = count_distinct(call.forest->heap, picks, pieces);
    result->disjoint = vs__yes_if(vs__surely_disjoint(source) && distinct == pieces);
    result->complete = vs__yes_if(vs__surely_complete(source) && distinct == source->count);
    return vs__leave(&call), result;
}
