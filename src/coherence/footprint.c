#include "coherence/footprint.h"

#include "coherence/handover.h"
#include "coherence/retreat.h"
#include "directory/directory.h"

enum { REMEMBERED_VIEWS = 32, MOST_PATIENCE = 1 << 15, AGE_SCALES = 8 };
enum { DELAY_GROWTH = 8, GRACE_IN_PATIENCES = 16 };

typedef struct identity {
    uint64_t partition; /* its id, or 0 for a region */
    vs_set *region;     /* retained */
    uint64_t placement; /* its id, or 0 for blocks */
    int64_t pieces, rank;
} identity;

typedef struct view {
    identity is;
    vs_set *mine; /* the points that this rank's tasks touch through it */
    uint64_t last_used;
    uint64_t learned; /* the footprint's version when its partition was last learned */
} view;

/* All but the sets is the same on every rank. Time is counted in uses of the root. */
typedef struct vs_footprint {
    vs_map views;
    vs_set *viewed; /* what the views give this rank; the whole root while `whole` */
    vs_set *points; /* what any field tracks that is not dormant */
    uint64_t version;
    bool whole;
    int64_t new_views; /* since the last review */
    uint64_t now, patience, review_at;
    uint64_t retreat_at; /* or 0 */
    struct {
        uint64_t key, last_used;
    } forgotten[REMEMBERED_VIEWS];
} vs_footprint;

static vs_footprint *footprint_of(const vs_declared_use *use) {
    return use->field->root->as_root->footprint;
}

static identity identify(const vs_shape *shape, const vs_declared_use *use) {
    return (identity){use->partition ? use->partition->id : 0,
                      use->region ? use->region->points : NULL,
                      shape->placement ? shape->placement->id : 0, shape->pieces,
                      shape->indexed ? VS_EVERY_RANK : shape->rank};
}

/* Finds a view, or else the key for it. The key is the same on every rank. */
static view *find_view(const vs_footprint *footprint, identity is, uint64_t *key) {
    *key = vs__mix(vs__mix(is.region ? is.region->hash : is.partition, is.placement),
                   (uint64_t)is.pieces << 32 ^ (uint64_t)is.rank);
    view *found;
    while ((found = vs__map_get(&footprint->views, *key)) &&
           memcmp(&found->is, &is, sizeof is) != 0)
        ++*key;
    return found;
}

static void free_view(vs_heap *heap, view *unused) {
    vs__set_release(unused->is.region);
    vs__set_release(unused->mine);
    VS_DELETE(heap, unused);
}

void vs__footprint_add_field(vs_coherence *coherence, vs_field *field) {
    vs_root *root = field->root->as_root;
    if (!root->footprint) {
        root->footprint = VS_NEW(coherence->forest->heap, vs_footprint);
        root->footprint->version = 1;
        root->footprint->review_at = root->footprint->patience =
            (uint64_t)coherence->settings->forget_after;
    }
    vs__copies_create(coherence, field, root->footprint->viewed);
}

void vs__footprint_remove_field(vs_field *field) {
    vs_root *root = field->root->as_root;
    vs_footprint *footprint = root->footprint;
    if (root->fields.count > 0) return;
    view *unused;
    for (size_t at = 0; (unused = vs__map_next(&footprint->views, &at));)
        free_view(field->forest->heap, unused);
    vs__map_discard(field->forest->heap, &footprint->views);
    vs__set_release(footprint->viewed);
    vs__set_release(footprint->points);
    VS_DELETE(field->forest->heap, footprint);
    root->footprint = NULL;
}

static void plan_retreat(vs_footprint *footprint, uint64_t delay) {
    if (!footprint->retreat_at || footprint->now + delay < footprint->retreat_at)
        footprint->retreat_at = footprint->now + delay;
}

static bool needs_views(const vs_shape *shape) {
    return shape->purpose == VS_TO_RUN || shape->purpose == VS_TO_ACCESS;
}

static bool is_unused(const vs_footprint *footprint, const view *seen) {
    return footprint->now - seen->last_used > footprint->patience;
}

static bool must_learn(const vs_footprint *footprint, const view *seen,
                       const vs_declared_use *use) {
    return use->partition && use->partition->kind == VS_SPREAD &&
           seen->learned != footprint->version;
}

static bool review_due(vs_footprint *footprint) {
    if (footprint->now < footprint->review_at) return false;
    if (footprint->whole && footprint->new_views == 0) return true;
    const view *seen;
    for (size_t at = 0; (seen = vs__map_next(&footprint->views, &at));)
        if (is_unused(footprint, seen)) return true;
    footprint->review_at = footprint->now + footprint->patience;
    footprint->new_views = 0;
    return false;
}

/* A sample is enough to notice a long loop. Slots keep theirs for different lengths of time, so
 * that some outlast the loop, and others are not held by views that will never return. */
static void remember_forgetting(vs_footprint *footprint, uint64_t key, uint64_t last_used) {
    size_t slot = key % REMEMBERED_VIEWS;
    uint64_t age = footprint->now - footprint->forgotten[slot].last_used;
    if (footprint->forgotten[slot].key && age < (uint64_t)MOST_PATIENCE >> slot % AGE_SCALES)
        return;
    footprint->forgotten[slot].key = key;
    footprint->forgotten[slot].last_used = last_used;
}

static void review(vs_coherence *coherence, vs_region *root) {
    vs_heap *heap = coherence->forest->heap;
    vs_footprint *footprint = root->as_root->footprint;
    vs_map old = footprint->views;
    footprint->views = (vs_map){0};
    footprint->whole &= footprint->new_views > 0 || coherence->settings->view_limit == 0;
    coherence->sets.count = 0;
    view *seen;
    for (size_t at = 0; (seen = vs__map_next(&old, &at));) {
        uint64_t key;
        find_view(footprint, seen->is, &key);
        if (is_unused(footprint, seen)) {
            remember_forgetting(footprint, key, seen->last_used);
            free_view(heap, seen);
            continue;
        }
        vs__map_put(heap, &footprint->views, key, seen);
        VS_PUSH(heap, coherence->sets, seen->mine);
    }
    vs__map_discard(heap, &old);
    footprint->review_at = footprint->now + footprint->patience;
    footprint->new_views = footprint->whole && coherence->settings->view_limit == 0;
    if (footprint->whole) return;
    vs__set_assign(&footprint->viewed,
                   vs__set_unite_all(&coherence->forest->geometry, coherence->sets.items,
                                     coherence->sets.count));
    /* A retreat ends a replay, which takes a few periods to start again. Patience that has grown is
     * a sign of long ones. */
    uint64_t grown = footprint->patience - (uint64_t)coherence->settings->forget_after;
    plan_retreat(footprint, GRACE_IN_PATIENCES * grown);
}

bool vs__retreat_due(const vs_region *root) {
    const vs_footprint *footprint = root->as_root->footprint;
    return footprint->retreat_at && footprint->now >= footprint->retreat_at;
}

/* Calls the retreat off if no rank would gain by it. */
static bool confirm_retreat(vs_coherence *coherence, vs_footprint *footprint) {
    int64_t wanted = footprint->points != footprint->viewed;
    vs__net_allreduce(coherence->net, &wanted, sizeof wanted, vs__merge_maxima);
    if (!wanted) footprint->retreat_at = 0;
    return wanted;
}

bool vs__footprints_visit(vs_coherence *coherence, const vs_shape *shape) {
    const vs_declared_use *use, *end = shape->uses + shape->use_count;
    bool due = false;
    if (!needs_views(shape)) return false;
    for (use = shape->uses; use < end; use++) {
        vs_footprint *footprint = footprint_of(use);
        uint64_t key;
        view *seen = find_view(footprint, identify(shape, use), &key);
        if (use == shape->uses || footprint != footprint_of(use - 1)) footprint->now++;
        if (seen) seen->last_used = footprint->now;
        due |= !seen || must_learn(footprint, seen, use) || use->field->copies->dormant;
    }
    for (use = shape->uses; use < end; use++) {
        if (review_due(footprint_of(use))) review(coherence, use->field->root);
        due |= vs__retreat_due(use->field->root) && confirm_retreat(coherence, footprint_of(use));
    }
    return due;
}

void vs__footprint_retreat(vs_coherence *coherence, vs_region *root) {
    vs_heap *heap = coherence->forest->heap;
    vs_footprint *footprint = root->as_root->footprint;
    vs__retreat(coherence, root, footprint->viewed);
    vs__partitions_forget(root, footprint->viewed);
    vs__set_assign(&footprint->points, footprint->viewed);
    footprint->retreat_at = 0;
    vs_integers strays = {0};
    VS_EACH (vs_field *, field, root->as_root->fields)
        VS_PUSH(heap, strays, (*field)->copies->tracked != footprint->viewed);
    vs__net_allreduce(coherence->net, strays.items, strays.count * sizeof *strays.items,
                      vs__merge_maxima);
    for (size_t i = 0; i < strays.count; i++)
        root->as_root->fields.items[i]->copies->dormant = strays.items[i];
    VS_DISCARD(heap, strays);
}

/* Using the field may free ranks of its strays, so they retreat again, ever more seldom. */
static void wake(vs_coherence *coherence, vs_field *field) {
    vs_footprint *footprint = field->root->as_root->footprint;
    vs_copies *copies = field->copies;
    if (!copies->dormant) return;
    copies->dormant = false;
    vs__set_assign(&footprint->points,
                   vs__set_unite(&coherence->forest->geometry, footprint->points, copies->tracked));
    footprint->version++;
    copies->retreat_delay = VS_MOST(DELAY_GROWTH * copies->retreat_delay, footprint->patience);
    plan_retreat(footprint, copies->retreat_delay);
}

static void learn(vs_coherence *coherence, view *seen, const vs_declared_use *use) {
    vs_footprint *footprint = footprint_of(use);
    if (must_learn(footprint, seen, use))
        vs__partition_learn(coherence->net, use->partition, footprint->points);
    seen->learned = footprint->version;
}

static void widen(vs_coherence *coherence, const vs_shape *shape, const vs_declared_use *use,
                  view *added) {
    vs_geometry *geometry = &coherence->forest->geometry;
    vs_footprint *footprint = footprint_of(use);
    vs_region *root = use->field->root;
    VS_EACH (vs_field *, field, root->as_root->fields) wake(coherence, *field);
    footprint->whole = footprint->new_views > coherence->settings->view_limit;
    if (footprint->whole) footprint->retreat_at = 0;
    vs_set *gained = footprint->whole ? root->points : added->mine;
    vs__set_assign(&footprint->viewed, vs__set_unite(geometry, footprint->viewed, gained));
    vs__set_assign(&footprint->points, vs__set_unite(geometry, footprint->points, gained));
    footprint->version++;
    learn(coherence, added, use);
    vs__hand_over(coherence, root, footprint->whole ? NULL : shape, use, gained);
}

static view *add_view(vs_coherence *coherence, const vs_shape *shape, uint32_t use, uint64_t key) {
    vs_heap *heap = coherence->forest->heap;
    vs_footprint *footprint = footprint_of(&shape->uses[use]);
    view *added = VS_NEW(heap, view);
    added->is = identify(shape, &shape->uses[use]);
    added->last_used = footprint->now;
    added->mine = vs__set_retain(vs__points_here(&coherence->forest->geometry, shape, use));
    vs__set_retain(added->is.region);
    vs__map_put(heap, &footprint->views, key, added);
    footprint->new_views++;
    /* A view that comes back was forgotten too soon. */
    uint64_t absence = footprint->now - footprint->forgotten[key % REMEMBERED_VIEWS].last_used;
    if (footprint->forgotten[key % REMEMBERED_VIEWS].key == key && 2 * absence <= MOST_PATIENCE)
        footprint->patience = VS_MOST(footprint->patience, 2 * absence);
    return added;
}

void vs__footprints_update(vs_coherence *coherence, const vs_shape *shape) {
    const vs_declared_use *use, *end = shape->uses + shape->use_count;
    uint64_t key;
    for (use = shape->uses; use < end; use++) wake(coherence, use->field);
    for (use = shape->uses; use < end; use++) {
        if (find_view(footprint_of(use), identify(shape, use), &key)) continue;
        view *added = add_view(coherence, shape, (uint32_t)(use - shape->uses), key);
        if (!footprint_of(use)->whole) widen(coherence, shape, use, added);
    }
    for (use = shape->uses; use < end; use++)
        learn(coherence, find_view(footprint_of(use), identify(shape, use), &key), use);
}
