/* Warnock's algorithm: sets cover the root, and every use cuts those that it partly overlaps.
 *
 * Sets never merge, so the cuts form a tree, which is the search structure. At a cut the larger
 * part stays the node and the smaller one becomes its child. That keeps the tree shallow when
 * pieces are cut off one by one, as they mostly are. A child is filed by the points that it was
 * born with. */
#include "analysis/equivalence.h"

typedef struct warnock {
    vs_equivalence sets;
    vs_eqset *first; /* the root of the tree; NULL if the root region is empty */
} warnock;

/* Replaces `found` by `start` and those of its descendants that may meet `points`. */
static void search(warnock *self, vs_eqset *start, const vs_set *points) {
    vs_kd_leaves *found = &self->sets.found;
    found->count = 0;
    if (start) VS_PUSH(self->sets.forest->heap, *found, &start->leaf);
    for (size_t i = 0; i < found->count; i++)
        vs__kd_search(self->sets.forest, vs__eqset_of(found->items[i])->offspring, points, found);
}

/* Returns the child. Either it or the set then has just the points `inside`. */
static vs_eqset *cut(warnock *self, vs_eqset *set, vs_set *inside) {
    vs_forest *forest = self->sets.forest;
    vs_set *outside = vs__set_subtract(&forest->geometry, set->points, inside);
    bool inside_leaves = inside->volume <= outside->volume;
    vs_eqset *child = vs__eqset_create(&self->sets, inside_leaves ? inside : outside, set);
    vs__kd_insert(forest->heap, &set->offspring, &child->leaf, child->points);
    vs__eqset_shrink(&self->sets, set, inside_leaves ? outside : inside);
    return child;
}

/* Adds to a reach what a set has of `points`. What is left after many cuts can have very many
 * boxes, and is halved first, lest each further cut copy them all. */
static void take(warnock *self, vs_reach *reach, vs_eqset *set, vs_set *points) {
    vs_geometry *geometry = &self->sets.forest->geometry;
    vs_set *inside = vs__set_intersect(geometry, set->points, points);
    if (!inside) return;
    if (inside == set->points) {
        vs__reach_add(&self->sets, reach, set, true);
        return;
    }
    vs_set *half =
        vs__too_ragged(set->points, inside) ? vs__lower_half(geometry, set->points, inside) : NULL;
    vs_eqset *child = cut(self, set, half ? half : inside);
    if (half) take(self, reach, set, inside);
    take(self, reach, half || child->points == inside ? child : set, inside);
}

/* Adds to a reach the sets that make up `points`, all of which were once in `start`. */
static void refine(warnock *self, vs_reach *reach, vs_eqset *start, vs_set *points) {
    search(self, start, points);
    VS_EACH (vs_kd_node *, leaf, self->sets.found) take(self, reach, vs__eqset_of(*leaf), points);
}

/* An area resumes from the sets that it had, and looks only below those that were cut since. */
static __attribute__((noinline)) vs_reach *resume(warnock *self, vs_area area) {
    vs_reach *reach = vs__reach_recall(&self->sets, area);
    if (vs__reach_confirm(&self->sets, reach)) return reach;
    if (reach->gap) refine(self, reach, self->first, area.points);
    for (size_t i = reach->contacts.count; i-- > 0;) {
        vs_contact contact = reach->contacts.items[i];
        if (vs__contact_stands(reach, &contact)) continue;
        reach->contacts.items[i] = reach->contacts.items[--reach->contacts.count];
        refine(self, reach, contact.set, contact.points);
        vs__contact_drop(&self->sets, &contact);
    }
    vs__reach_close(&self->sets, reach, false);
    return reach;
}

static inline vs_reach *locate(warnock *self, vs_reach **last, vs_area area) {
    vs_reach *reach = vs__reach_current(&self->sets, last, area.points);
    return reach ? reach : resume(self, area);
}

static void interfering(vs_analysis *analysis, vs_area area, int mode, vs_ids *ids) {
    warnock *self = (warnock *)analysis;
    vs__reach_interfering(&self->sets, locate(self, &self->sets.looked_at, area), mode, ids);
}

static void visible(vs_analysis *analysis, vs_area area, vs_sightings *sightings) {
    warnock *self = (warnock *)analysis;
    vs__reach_visible(&self->sets, locate(self, &self->sets.looked_at, area), sightings);
}

static void commit(vs_analysis *analysis, vs_area area, const vs_entry *entry) {
    warnock *self = (warnock *)analysis;
    vs__reach_commit(&self->sets, locate(self, &self->sets.committed, area), entry);
}

static const char *verify(vs_analysis *analysis) {
    warnock *self = (warnock *)analysis;
    search(self, self->first, analysis->root->points);
    int64_t volume = 0;
    VS_EACH (vs_kd_node *, leaf, self->sets.found) {
        const vs_eqset *set = vs__eqset_of(*leaf);
        volume += vs__set_volume(set->points);
        for (uint32_t i = 0; i < set->history.count; i++)
            if (set->history.layers[i].points) return "an entry applies to only part of a set";
    }
    if (volume != vs__set_volume(analysis->root->points)) return "the sets do not cover the root";
    return vs__equivalence_verify(&self->sets);
}

static vs_analysis *create(const vs_analysis *head) {
    warnock *self = VS_NEW(head->arena.heap, warnock);
    self->sets.analysis = *head;
    self->sets.forest = head->root->forest;
    if (head->root->points) self->first = vs__eqset_create(&self->sets, head->root->points, NULL);
    return &self->sets.analysis;
}

static void destroy(vs_analysis *analysis) {
    warnock *self = (warnock *)analysis;
    vs_heap *heap = self->sets.forest->heap;
    vs_kd_leaves *all = &self->sets.found;
    all->count = 0;
    if (self->first) VS_PUSH(heap, *all, &self->first->leaf);
    for (size_t i = 0; i < all->count; i++)
        vs__kd_dissolve(heap, &vs__eqset_of(all->items[i])->offspring, all);
    vs__equivalence_discard(&self->sets);
    VS_DELETE(heap, self);
}

const vs_algorithm vs__warnock = {
    create, destroy, interfering, visible, commit, vs__equivalence_size, verify};
