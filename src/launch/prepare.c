/* What is worked out once for each shape: where its tasks run, and how its uses overlap.
 *
 * Ranks sweep their shapes at different times, so nothing here may communicate unless state that
 * they share says that it has not been done. */
#include "launch/runtime.h"

#include "base/machine.h"
#include "directory/directory.h"
#include "geometry/order.h"

enum { MANY_TASKS = 6 };

/* A piece outranks a region that is no part of one, and a written use outranks others. */
static int claim_to_decide(const vs_shape *shape, const vs_declared_use *use) {
    bool is_piece = shape->indexed ? use->partition != NULL : use->region->depth > 0;
    return 2 * is_piece + (use->mode == VS_MODE_WRITE);
}

static void place(vs_forest *forest, vs_shape *shape) {
    const vs_declared_use *decider = shape->uses;
    for (const vs_declared_use *use = shape->uses; use < shape->uses + shape->use_count; use++)
        if (claim_to_decide(shape, use) > claim_to_decide(shape, decider)) decider = use;
    if (shape->purpose != VS_TO_RUN) {
        shape->indexed = true;
        shape->pieces = shape->has_result ? forest->ranks : 0;
    } else if (shape->indexed && forest->ranks > 1 && !shape->placement) {
        shape->placement = vs__placement_retain(decider->partition->placement);
    } else if (!shape->indexed && shape->use_count) {
        shape->rank = vs__region_rank(decider->region);
    }
    if (shape->indexed)
        vs__placed_here(forest, shape->placement, shape->pieces, &shape->here);
    else if (shape->rank == forest->rank && shape->here.count == 0)
        VS_PUSH(forest->heap, shape->here, 0);
}

static void list_points(vs_forest *forest, vs_shape *shape) {
    size_t count = shape->here.count * shape->use_count, next = 0;
    shape->points = vs__allocate(forest->heap, vs__shape_table_bytes(shape));
    shape->regions = (vs_region **)(void *)(shape->points + count);
    VS_EACH (const int64_t, piece, shape->here)
        for (const vs_declared_use *use = shape->uses; use < shape->uses + shape->use_count;
             use++) {
            vs_region *region =
                use->region ? use->region : vs__piece_pin(vs__piece(use->partition, *piece));
            shape->regions[next] = region;
            shape->points[next++] = region->points;
            if (!use->reduction) continue;
            shape->buffer_volume += vs__set_volume(region->points);
            vs__set_flatten(&forest->geometry, region->points);
        }
}

static bool is_shared(const vs_shape *shape, uint32_t use) {
    if (shape->here.count < MANY_TASKS || !shape->points[use]) return false;
    for (size_t task = 1; task < shape->here.count; task++)
        if (shape->points[task * shape->use_count + use] != shape->points[use]) return false;
    for (const vs_declared_use *other = shape->uses; other < shape->uses + shape->use_count;
         other++)
        if (other->field == shape->uses[use].field && other->privilege != VS_READ) return false;
    return true;
}

static vs_set *reach_of(const vs_declared_use *use) {
    return use->region ? use->region->points : vs__partition_cover(use->partition);
}

static bool is_spread(const vs_declared_use *use) {
    return use->partition && use->partition->kind == VS_SPREAD;
}

static vs_set *piece_points(const vs_declared_use *use, int64_t piece) {
    return (use->region ? use->region : vs__piece(use->partition, piece))->points;
}

static bool conflicts_in(vs_call *call, const vs_shape *shape, const vs_declared_use *a,
                         const vs_declared_use *b, int64_t piece, vs_failure *failure) {
    vs_geometry *geometry = &call->forest->geometry;
    if (!vs__sets_meet(geometry, piece_points(a, piece), piece_points(b, piece))) return false;
    vs__describe_conflict(
        failure, shape, a, b, piece,
        vs__set_intersect(geometry, piece_points(a, piece), piece_points(b, piece)));
    return true;
}

/* Each rank has only its own pieces of a spread partition, so the ranks check together, once. */
static void check_spread_pair(vs_call *call, const vs_shape *shape, const vs_declared_use *a,
                              const vs_declared_use *b) {
    vs_partition *spread = (is_spread(a) ? a : b)->partition;
    const vs_declared_use *other = is_spread(a) ? b : a;
    uint64_t key = other->partition ? other->partition->id : other->region->points->hash;
    VS_EACH (const uint64_t, known, spread->apart)
        if (*known == key) return;
    vs_failure failure = {0};
    VS_EACH (const int64_t, piece, shape->here)
        if (conflicts_in(call, shape, a, b, *piece, &failure)) break;
    vs__agree(call, &failure);
    VS_PUSH(call->forest->heap, spread->apart, key);
}

static void check_pair(vs_call *call, const vs_shape *shape, const vs_declared_use *a,
                       const vs_declared_use *b) {
    vs_geometry *geometry = &call->forest->geometry;
    if (!vs__sets_meet(geometry, a->region ? a->region->points : a->partition->parent->points,
                       b->region ? b->region->points : b->partition->parent->points))
        return;
    if (is_spread(a) || is_spread(b)) {
        check_spread_pair(call, shape, a, b);
        return;
    }
    vs_failure failure;
    for (int64_t piece = 0; piece < shape->pieces; piece++)
        if (conflicts_in(call, shape, a, b, piece, &failure))
            vs__raise_failure(call->forest->heap, &failure);
}

/* Whether these uses, of two different tasks of the launch, are sure to share no point. */
static bool apart_between_tasks(vs_call *call, const vs_declared_use *a, const vs_declared_use *b) {
    if (!a->partition || a->partition != b->partition)
        return !vs__sets_meet(&call->forest->geometry, reach_of(a), reach_of(b));
    vs__partition_settle(&call->runtime->net, a->partition);
    return a->partition->disjoint == VS_YES;
}

static void compare_uses(vs_call *call, vs_shape *shape) {
    /* Independence only saves messages. */
    shape->independent = call->forest->ranks > 1;
    bool judge = shape->independent && shape->pieces > 1 && shape->purpose == VS_TO_RUN;
    for (const vs_declared_use *a = shape->uses; a < shape->uses + shape->use_count; a++)
        for (const vs_declared_use *b = a; b < shape->uses + shape->use_count; b++) {
            if (a->field != b->field || !vs__modes_interfere(a->mode, b->mode)) continue;
            if (a != b && !vs__may_share(a, b)) check_pair(call, shape, a, b);
            if (judge && !apart_between_tasks(call, a, b)) shape->independent = false;
        }
}

/* Huge pages go only where this rank's tasks are about to fill them. */
static void advise_pages(vs_call *call, const vs_shape *shape, uint32_t use) {
    const vs_field *field = shape->uses[use].field;
    if (field->storage->advised || field->storage->bytes < VS_HUGE_PAGE) return;
    double bytes = 0;
    for (size_t task = 0; task < shape->here.count; task++)
        bytes += (double)vs__set_volume(shape->points[task * shape->use_count + use]) *
                 (double)field->size;
    if (bytes < VS_HUGE_PAGE) return;
    const vs_set *filled = vs__points_here(&call->forest->geometry, shape, use);
    vs__storage_advise(field->storage, filled);
    field->storage->advised =
        vs__set_volume(filled) >= field->root->points->volume / call->forest->ranks;
}

void vs__shape_prepare(vs_call *call, vs_shape *shape) {
    vs_forest *forest = call->forest;
    place(forest, shape);
    for (uint32_t i = 0; i < shape->use_count; i++)
        if (is_spread(&shape->uses[i]))
            vs__partition_fetch(&call->runtime->net, shape->uses[i].partition, shape->placement);
    compare_uses(call, shape);
    list_points(forest, shape);
    for (uint32_t i = 0; i < shape->use_count; i++) {
        shape->shares |= shape->uses[i].shared = is_shared(shape, i);
        if (shape->uses[i].mode == VS_MODE_WRITE) advise_pages(call, shape, i);
    }
    call->runtime->shapes.new_bytes += vs__shape_weight(shape);
}
