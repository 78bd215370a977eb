/* Preimages. Each rank looks up the values that it has, among the pieces that they can be in. */
#include "derive/claims.h"
#include "derive/derive.h"
#include "derive/image.h"
#include "derive/lookup.h"

enum { FEW_ROWS = 256 };

typedef struct search {
    vs_pointers pointers;
    vs_lookup lookup;
} search;

/* Looks the whole batch up before acting on any of it, so that the cache misses overlap. */
static void claim_by_table(vs_claims *claims, vs_scan *scan, const vs_lookup *lookup,
                           int64_t *offsets) {
    for (size_t i = 0; i < scan->count; i++) offsets[i] = vs__lookup_owner(lookup, offsets[i]);
    vs__claim_batch(claims, scan, offsets, VS_MAX_PIECES);
}

static void claim_by_runs(vs_claims *claims, const vs_scan *scan, const vs_lookup *lookup,
                          const int64_t *targets, vs_integers *pieces) {
    for (size_t run = 0; run < scan->run_count; run++) {
        for (int64_t at = scan->runs[run].lo, end = scan->runs[run].hi; at < end;) {
            vs_range alike = vs__lookup_find(&claims->stint->heap, lookup, *targets, pieces);
            int64_t length = vs__count_within(targets, end - at, alike);
            for (size_t i = 0; i < pieces->count; i++)
                vs__claim(claims, pieces->items[i], at, at + length);
            targets += length;
            at += length;
        }
    }
}

static void claim_by_target(vs_stint *stint) {
    const search *job = stint->context;
    const vs_lookup lookup = job->lookup;
    vs_claims claims = vs__claims_open(stint);
    vs_integers pieces = {0};
    int64_t offsets[VS_BATCH];
    for (vs_scan *scan = vs__scan(stint, job->pointers.field); vs__scan_next(scan);) {
        vs__scan_offsets(scan, job->pointers.root, offsets);
        if (lookup.owners.count > 0)
            claim_by_table(&claims, scan, &lookup, offsets);
        else
            claim_by_runs(&claims, scan, &lookup, offsets, &pieces);
    }
    vs__claims_flush(&claims);
}

/* Whether looking at the whole target costs this rank no more than reading its values does. A piece
 * has about as many rows as its boxes, which exist already, or as the bounds of its parent. */
static bool worth_all_pieces(vs_call *call, const vs_partition *target, const vs_region *parent) {
    vs_box bounds = vs__set_bounds(target->parent->points, target->parent->dims);
    double rows = (double)target->count;
    for (int axis = 0; axis < bounds.dims - 1; axis++)
        rows *= (double)(bounds.hi[axis] - bounds.lo[axis]);
    return (target->kind != VS_SPREAD && rows <= FEW_ROWS) ||
           (call->forest->ranks <= 2 && rows <= (double)vs__set_volume(parent->points));
}

/* The points that this rank's stretches point to. Retained. */
static vs_set *survey(vs_call *call, vs_pointers pointers, vs_partition *stretches) {
    vs_forest *forest = call->forest;
    vs_partition *image = vs__image(call, pointers.root, pointers.field, stretches);
    vs_integers pieces = {0};
    vs_sets sets = {0};
    vs__pieces_to_make(image, &pieces);
    VS_EACH (int64_t, piece, pieces) VS_PUSH(forest->heap, sets, vs__piece(image, *piece)->points);
    vs_set *reached = vs__set_retain(vs__set_merge(&forest->geometry, sets.items, sets.count));
    VS_DISCARD(forest->heap, sets);
    VS_DISCARD(forest->heap, pieces);
    vs__partition_release(image);
    return reached;
}

static void prepare(vs_call *call, search *job, vs_partition *stretches, vs_partition *target) {
    vs_forest *forest = call->forest;
    vs_integers pieces = {0};
    vs_sets sets = {0};
    bool all = worth_all_pieces(call, target, stretches->parent);
    vs_set *reached =
        all ? vs__set_retain(target->parent->points) : survey(call, job->pointers, stretches);
    vs__partition_learn(vs__net(call->runtime), target, reached);
    vs__partition_search(target, reached, &pieces);
    /* A box may have far more rows than there are values. */
    bool clip = !all && reached && reached->dims > 1;
    VS_EACH (int64_t, piece, pieces) {
        vs_set *points = vs__piece(target, *piece)->points;
        VS_PUSH(forest->heap, sets,
                clip ? vs__set_intersect(&forest->geometry, points, reached) : points);
    }
    vs__lookup_build(forest->heap, &job->lookup, vs__frame(target->parent), &pieces, &sets);
    forest->work += (int64_t)pieces.count;
    VS_DISCARD(forest->heap, sets);
    VS_DISCARD(forest->heap, pieces);
    vs__set_release(reached);
}

vs_partition *vs_partition_preimage(vs_region *parent, vs_field *points, vs_partition *target) {
    vs_call call;
    VS_ENTER(call, VS_RUNTIME_OF_EITHER(parent, points), VS_MAKES, NULL);
    vs__given_region(&call, parent, "the parent");
    vs__given_field(&call, points, "the field");
    vs__given_partition(&call, target, "the target");
    vs__need_field_of(&call, points, parent, "the parent");
    search job = {.pointers = {points, target->parent->root}};
    vs__need_point_field(&call, job.pointers);

    vs_partition *result =
        vs__partition_begin(&call, parent, VS_SPREAD, target->count, target->placement);
    vs_partition *stretches = vs__stretches(parent);
    vs_parcels parcels = {0};
    prepare(&call, &job, stretches, target);
    vs__job_run(&call, claim_by_target, &job, (vs_clause[]){vs_read(points, stretches)}, 1,
                &parcels);
    vs__lookup_discard(call.forest->heap, &job.lookup);
    vs__claims_grant(vs__net(call.runtime), &parcels, result, false);
    vs__partition_drop(&call, stretches);
    result->disjoint = vs__yes_if(vs__surely_disjoint(target));
    result->complete = vs__yes_if(vs__surely_complete(target) &&
                                  target->parent->points == job.pointers.root->points);
    return vs__leave(&call), result;
}
