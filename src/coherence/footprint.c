#include "coherence/footprint.h"

#include "coherence/distributions.h"
#include "coherence/handover.h"
#include "coherence/retreat.h"
#include "directory/directory.h"

enum { DELAY_GROWTH = 8, GRACE_IN_PATIENCES = 16, FEW_RANKS = 64 };

/* All but the sets is the same on every rank. */
typedef struct vs_footprint {
    vs_distributions recent;
    vs_set *needed;   /* what those give this rank; the whole root while `whole` */
    vs_set *tracked;  /* by any field that is not dormant */
    uint64_t version; /* changes when that may have grown */
    bool whole;
    int64_t arrivals; /* of new distributions, since the last review */
    int64_t churn;    /* earlier arrivals, halved at each review */
    uint64_t review_at;
    uint64_t retreat_at; /* or 0 */
} vs_footprint;

static vs_footprint *footprint_of(const vs_field *field) { return field->root->as_root->footprint; }

void vs__footprint_add_field(vs_coherence *coherence, vs_field *field) {
    vs_root *root = field->root->as_root;
    if (!root->footprint) {
        root->footprint = VS_NEW(coherence->forest->heap, vs_footprint);
        root->footprint->version = 1;
        root->footprint->review_at = root->footprint->recent.patience =
            (uint64_t)coherence->settings->forget_after;
    }
    vs__copies_create(coherence, field, root->footprint->needed);
}

void vs__footprint_remove_field(vs_field *field) {
    vs_root *root = field->root->as_root;
    if (root->fields.count > 0) return;
    vs__distributions_discard(field->forest->heap, &root->footprint->recent);
    vs__set_release(root->footprint->needed);
    vs__set_release(root->footprint->tracked);
    VS_DELETE(field->forest->heap, root->footprint);
    root->footprint = NULL;
}

/* ---- Shrinking ---- */

static void plan_retreat(vs_footprint *footprint, uint64_t delay) {
    uint64_t then = footprint->recent.now + delay;
    if (!footprint->retreat_at || then < footprint->retreat_at) footprint->retreat_at = then;
}

static void review(vs_coherence *coherence, vs_footprint *footprint) {
    vs_distributions *recent = &footprint->recent;
    bool expired = vs__distributions_expire(coherence->forest->heap, recent);
    bool calmed = footprint->whole && footprint->arrivals == 0 && coherence->settings->churn_limit;
    footprint->whole &= !calmed;
    footprint->churn = calmed ? 0 : (footprint->churn + footprint->arrivals) / 2;
    footprint->arrivals = 0;
    footprint->review_at = recent->now + recent->patience;
    if (footprint->whole || (!expired && !calmed)) return;
    vs__set_assign(&footprint->needed,
                   vs__distributions_points(&coherence->forest->geometry, recent));
    /* A retreat ends a replay, which takes a few periods to start again. Patience that has grown is
     * a sign of long ones. */
    uint64_t grown = recent->patience - (uint64_t)coherence->settings->forget_after;
    plan_retreat(footprint, GRACE_IN_PATIENCES * grown);
}

bool vs__retreat_due(const vs_region *root) {
    const vs_footprint *footprint = root->as_root->footprint;
    return footprint->retreat_at && footprint->recent.now >= footprint->retreat_at;
}

/* Calls the retreat off if no rank would gain by it. */
static bool confirm_retreat(vs_coherence *coherence, vs_footprint *footprint) {
    int64_t wanted = footprint->tracked != footprint->needed;
    vs__net_allreduce(coherence->net, &wanted, sizeof wanted, vs__merge_maxima);
    if (!wanted) footprint->retreat_at = 0;
    return wanted;
}

void vs__footprint_retreat(vs_coherence *coherence, vs_region *root) {
    vs_heap *heap = coherence->forest->heap;
    vs_footprint *footprint = root->as_root->footprint;
    vs__retreat(coherence, root, footprint->needed);
    vs__partitions_forget(root, footprint->needed);
    vs__set_assign(&footprint->tracked, footprint->needed);
    footprint->retreat_at = 0;
    vs_integers strays = {0};
    VS_EACH (vs_field *, field, root->as_root->fields)
        VS_PUSH(heap, strays, (*field)->copies->tracked != footprint->needed);
    vs__net_allreduce(coherence->net, strays.items, strays.count * sizeof *strays.items,
                      vs__merge_maxima);
    for (size_t i = 0; i < strays.count; i++)
        root->as_root->fields.items[i]->copies->dormant = strays.items[i];
    VS_DISCARD(heap, strays);
}

/* ---- Growing ---- */

static void extend(vs_coherence *coherence, vs_footprint *footprint, vs_set *points) {
    vs__set_assign(&footprint->tracked,
                   vs__set_unite(&coherence->forest->geometry, footprint->tracked, points));
    footprint->version++;
}

/* Using the field may free ranks of its strays, so they retreat again, ever more seldom. */
static void wake(vs_coherence *coherence, vs_field *field) {
    vs_footprint *footprint = footprint_of(field);
    vs_copies *copies = field->copies;
    if (!copies->dormant) return;
    copies->dormant = false;
    extend(coherence, footprint, copies->tracked);
    copies->retreat_delay =
        VS_MOST(DELAY_GROWTH * copies->retreat_delay, footprint->recent.patience);
    plan_retreat(footprint, copies->retreat_delay);
}

static bool must_learn(const vs_distribution *seen, const vs_declared_use *use) {
    return use->partition && use->partition->kind == VS_SPREAD &&
           seen->learned != footprint_of(use->field)->version;
}

static void learn(vs_coherence *coherence, vs_distribution *seen, const vs_declared_use *use) {
    vs_footprint *footprint = footprint_of(use->field);
    if (must_learn(seen, use))
        vs__partition_learn(coherence->net, use->partition, footprint->tracked);
    seen->learned = footprint->version;
}

static void widen(vs_coherence *coherence, const vs_shape *shape, const vs_declared_use *use,
                  vs_distribution *added) {
    vs_footprint *footprint = footprint_of(use->field);
    vs_region *root = use->field->root;
    VS_EACH (vs_field *, field, root->as_root->fields) wake(coherence, *field);
    int64_t limit = coherence->settings->churn_limit;
    footprint->whole = limit == 0 || footprint->churn + footprint->arrivals > limit;
    if (footprint->whole) footprint->retreat_at = 0;
    vs_set *gained = footprint->whole ? root->points : added->mine;
    vs__set_assign(&footprint->needed,
                   vs__set_unite(&coherence->forest->geometry, footprint->needed, gained));
    extend(coherence, footprint, gained);
    learn(coherence, added, use);
    vs__hand_over(coherence, root, footprint->whole ? NULL : shape, use, gained);
}

/* ---- Launches ---- */

static vs_distribution *distribution_of(const vs_shape *shape, uint32_t use) {
    return vs__distribution_find(&footprint_of(shape->uses[use].field)->recent, shape, use);
}

bool vs__footprints_visit(vs_coherence *coherence, const vs_shape *shape) {
    const vs_declared_use *uses = shape->uses;
    bool due = false;
    if (shape->purpose != VS_TO_RUN && shape->purpose != VS_TO_ACCESS) return false;
    for (uint32_t i = 0; i < shape->use_count; i++) {
        vs_distributions *recent = &footprint_of(uses[i].field)->recent;
        vs_distribution *seen = distribution_of(shape, i);
        if (i == 0 || uses[i].field->root != uses[i - 1].field->root) recent->now++;
        if (seen) seen->last_used = recent->now;
        due |= !seen || must_learn(seen, &uses[i]) || uses[i].field->copies->dormant;
    }
    for (uint32_t i = 0; i < shape->use_count; i++) {
        vs_footprint *footprint = footprint_of(uses[i].field);
        if (footprint->recent.now >= footprint->review_at) review(coherence, footprint);
        due |= vs__retreat_due(uses[i].field->root) && confirm_retreat(coherence, footprint);
    }
    return due;
}

void vs__footprints_update(vs_coherence *coherence, const vs_shape *shape) {
    for (uint32_t i = 0; i < shape->use_count; i++) wake(coherence, shape->uses[i].field);
    for (uint32_t i = 0; i < shape->use_count; i++) {
        if (distribution_of(shape, i)) continue;
        vs_footprint *footprint = footprint_of(shape->uses[i].field);
        vs_distribution *added =
            vs__distribution_add(&coherence->forest->geometry, &footprint->recent, shape, i);
        /* Among many ranks, a look at all of an index launch costs more than a meeting does. */
        footprint->arrivals += !shape->indexed || coherence->forest->ranks <= FEW_RANKS;
        if (!footprint->whole) widen(coherence, shape, &shape->uses[i], added);
    }
    for (uint32_t i = 0; i < shape->use_count; i++)
        learn(coherence, distribution_of(shape, i), &shape->uses[i]);
}
