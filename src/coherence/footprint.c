#include "coherence/footprint.h"

#include "coherence/handover.h"
#include "directory/directory.h"

enum { REMEMBERED_VIEWS = 32, MOST_PATIENCE = 1 << 15, AGE_SCALES = 8 };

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

/* All but the sets and `tidy_at` is the same on every rank. Time is counted in uses of the root. */
typedef struct vs_footprint {
    vs_map views;
    vs_set *viewed; /* what the views give this rank; the whole root while `whole` */
    vs_set *points; /* what any field tracks */
    uint64_t version;
    bool whole;
    int64_t new_views; /* since the last review */
    uint64_t now, patience, review_at;
    uint64_t tidy_at, tidy_delay; /* when to look again at points that only old copies keep here */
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
    footprint->tidy_delay = (uint64_t)coherence->settings->forget_after / 2 + 1;
    footprint->tidy_at = footprint->now;
}

static bool tidy_due(const vs_footprint *footprint, uint64_t grace) {
    return footprint->tidy_at && footprint->now >= footprint->tidy_at + grace;
}

bool vs__footprints_visit(vs_coherence *coherence, const vs_shape *shape, uint64_t grace) {
    const vs_declared_use *use, *end = shape->uses + shape->use_count;
    bool due = false;
    if (!needs_views(shape)) return false;
    for (use = shape->uses; use < end; use++) {
        vs_footprint *footprint = footprint_of(use);
        uint64_t key;
        view *seen = find_view(footprint, identify(shape, use), &key);
        if (use == shape->uses || footprint != footprint_of(use - 1)) footprint->now++;
        if (seen) seen->last_used = footprint->now;
        due |= !seen || must_learn(footprint, seen, use);
    }
    for (use = shape->uses; use < end; use++) {
        if (review_due(footprint_of(use))) review(coherence, use->field->root);
        due |= tidy_due(footprint_of(use), grace);
    }
    return due;
}

static void tidy(vs_coherence *coherence, vs_region *root) {
    vs_footprint *footprint = root->as_root->footprint;
    vs__set_assign(&footprint->points, vs__forget_outside(coherence, root, footprint->viewed));
    footprint->tidy_delay *= 2;
    footprint->tidy_at =
        footprint->points == footprint->viewed ? 0 : footprint->now + footprint->tidy_delay;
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
    footprint->whole = footprint->new_views > coherence->settings->view_limit;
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
    coherence->sets.count = 0;
    for (size_t task = 0; task < shape->here.count; task++)
        VS_PUSH(heap, coherence->sets, shape->points[task * shape->use_count + use]);
    view *added = VS_NEW(heap, view);
    added->is = identify(shape, &shape->uses[use]);
    added->last_used = footprint->now;
    added->mine = vs__set_retain(vs__set_unite_all(&coherence->forest->geometry,
                                                   coherence->sets.items, coherence->sets.count));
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
    for (use = shape->uses; use < end; use++)
        if (tidy_due(footprint_of(use), 0)) tidy(coherence, use->field->root);
    for (use = shape->uses; use < end; use++) {
        if (find_view(footprint_of(use), identify(shape, use), &key)) continue;
        view *added = add_view(coherence, shape, (uint32_t)(use - shape->uses), key);
        if (!footprint_of(use)->whole) widen(coherence, shape, use, added);
    }
    for (use = shape->uses; use < end; use++)
        learn(coherence, find_view(footprint_of(use), identify(shape, use), &key), use);
}
