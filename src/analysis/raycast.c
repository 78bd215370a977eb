/* Ray casting: a write replaces the sets under it by one, so their number follows the present.
 *
 * Done to the letter, a time loop would cut its sets on every read and merge them on every write.
 * Two kinds of hysteresis let it settle, so that a steady loop changes no set and does no algebra:
 *  - Reads and reductions cut sets only until a merge shows that to be wasted, and only a few
 *    times. After that they become layers, with points of their own, in the sets that they meet.
 *  - An area that has to merge again and again, because other writes cut across it, waits longer
 *    each time before it does, so long as most of its sets show different writes. */
#include "analysis/cells.h"

enum { TRIAL_CUTS = 16, BACKOFF = 8, MOST_BACKOFF = 1 << 24, RAGGED_BOXES = 64, FEW_SETS = 1024 };

typedef struct raycast {
    vs_equivalence sets;
    vs_cell index;
    int trial_cuts; /* that reads and reductions may still make */
    size_t swept;   /* how many sets the last sweep left */
} raycast;

static vs_geometry *geometry_of(raycast *self) { return &self->sets.forest->geometry; }

static void search(raycast *self, vs_area area) {
    self->sets.found.count = 0;
    if (area.points) vs__cells_search(&self->index, area, &self->sets.found);
}

static void search_everywhere(raycast *self) {
    search(self, (vs_area){self->sets.analysis.root, self->sets.analysis.root->points});
}

static void shrink(raycast *self, vs_eqset *set, vs_set *points) {
    vs__cells_shrink(self->sets.forest, set, points);
    vs__eqset_shrink(&self->sets, set, points);
}

/* ---- Finding an area's sets ---- */

/* With a box among the two, it makes no set. */
static int64_t shared_volume(vs_geometry *geometry, vs_set *a, vs_set *b) {
    if (a->count > 1 && b->count > 1) return vs__set_volume(vs__set_intersect(geometry, a, b));
    const vs_set *boxes = a->count > 1 ? a : b;
    const vs_range *box = (a->count > 1 ? b : a)->bounds;
    size_t dims = (size_t)boxes->dims;
    size_t first = boxes->count > 1 ? vs__set_seek(boxes, 0, boxes->count, 0, box->lo) : 0;
    int64_t total = 0;
    for (size_t i = first; i < boxes->count && boxes->ranges[i * dims].lo < box->hi; i++) {
        int64_t volume = 1;
        for (size_t axis = 0; axis < dims; axis++) {
            vs_range range = boxes->ranges[i * dims + axis];
            volume *=
                VS_MOST(VS_LEAST(range.hi, box[axis].hi) - VS_MOST(range.lo, box[axis].lo), 0);
        }
        total += volume;
    }
    return total;
}

/* Drops the sets that have nothing to show and that no remembered area comes back to. */
static void sweep(raycast *self) {
    vs_scene scene = vs__scene(&self->sets.analysis);
    search_everywhere(self);
    VS_EACH (vs_kd_node *, leaf, self->sets.found) {
        vs_eqset *set = vs__eqset_of(*leaf);
        if (set->reaches == 0 && vs__history_size(&scene, &set->history) == 0)
            shrink(self, set, NULL);
    }
    self->swept = self->sets.count;
}

/* Whether the sets far outnumber the writes that they show. They then record cuts of the past. */
static bool mostly_alike(raycast *self, const vs_reach *reach) {
    vs_heap *heap = self->sets.forest->heap;
    vs_ids writes = {0};
    VS_EACH (const vs_contact, contact, reach->contacts) {
        const vs_entry *write = &contact->set->history.write;
        VS_PUSH(heap, writes, vs__mix(write->id, write->piece) >> 1);
    }
    bool alike = writes.count > 2 * vs__sort_unique(writes.items, writes.count) + 1;
    VS_DISCARD(heap, writes);
    return alike;
}

static __attribute__((noinline)) vs_reach *cast(raycast *self, vs_area area) {
    size_t remembered = self->sets.reaches.count;
    vs_reach *reach = vs__reach_recall(&self->sets, area);
    /* Sets go idle when reaches are forgotten. Waiting until they have doubled pays for a sweep. */
    if (self->sets.kept + 1 == self->sets.reaches.count && self->sets.reaches.count != remembered &&
        self->sets.count > FEW_SETS + self->swept + self->swept / 2)
        sweep(self);
    if (vs__reach_confirm(&self->sets, reach)) return reach;

    vs__reach_clear(&self->sets, reach);
    search(self, area);
    vs__reach_reserve(&self->sets, reach, self->sets.found.count);
    VS_EACH (vs_kd_node *, leaf, self->sets.found) {
        const vs_eqset *set = vs__eqset_of(*leaf);
        __builtin_prefetch(set->points);
        __builtin_prefetch(set->points->ranges);
        __builtin_prefetch(set->history.layers);
    }
    int64_t volume = 0;
    VS_EACH (vs_kd_node *, leaf, self->sets.found) {
        vs_eqset *set = vs__eqset_of(*leaf);
        int64_t shared = shared_volume(geometry_of(self), set->points, area.points);
        if (shared) vs__reach_add(&self->sets, reach, set, shared == set->points->volume);
        volume += shared;
    }
    vs__reach_close(&self->sets, reach, volume < area.points->volume);
    if (reach->patience > 0 && mostly_alike(self, reach)) reach->patience = 0;
    return reach;
}

static inline vs_reach *locate(raycast *self, vs_reach **last, vs_area area) {
    vs_reach *reach = vs__reach_current(&self->sets, last, area.points);
    return reach ? reach : cast(self, area);
}

/* ---- Dividing sets that are costly to work on bit by bit ---- */

/* Cuts a set by a plane, on the axis where `part` spans least of it, if that is at most half. */
static bool halve(raycast *self, vs_eqset *set, const vs_set *part) {
    vs_box lower = vs__set_bounds(set->points, part->dims);
    int best = -1;
    uint64_t best_ratio = 1;
    for (int axis = 0; axis < part->dims; axis++) {
        uint64_t ratio = (uint64_t)(lower.hi[axis] - lower.lo[axis]) /
                         (uint64_t)(part->bounds[axis].hi - part->bounds[axis].lo);
        if (ratio <= best_ratio) continue;
        best = axis;
        best_ratio = ratio;
    }
    if (best < 0) return false;
    lower.hi[best] = lower.lo[best] + (lower.hi[best] - lower.lo[best]) / 2;
    vs_geometry *geometry = geometry_of(self);
    vs_set *below = vs__set_intersect(geometry, set->points, vs__set_box(geometry, lower));
    vs_set *above = vs__set_subtract(geometry, set->points, below);
    vs__cells_file_beside(geometry->heap, vs__eqset_create(&self->sets, below, set), set);
    vs__cells_file_beside(geometry->heap, vs__eqset_create(&self->sets, above, set), set);
    shrink(self, set, NULL);
    return true;
}

/* Cuts a set along all the pieces of a partition at once. If they are scattered through each other,
 * taking them out one by one would copy most of the set each time. */
static bool deal(raycast *self, vs_eqset *set, const vs_region *piece) {
    vs_geometry *geometry = geometry_of(self);
    vs_partition *partition = piece->partition;
    if (!partition || !vs__partition_tiles_parent(partition) ||
        vs__set_covers(geometry, vs__piece(partition, piece->piece)->points, set->points))
        return false;
    vs_integers numbers = {0};
    vs_sets parts = {0};
    VS_VECTOR(vs_eqset *) made = {0};
    int64_t volume = 0;
    vs__partition_search(partition, set->points, &numbers);
    VS_EACH (int64_t, number, numbers) {
        vs_set *part =
            vs__set_intersect(geometry, set->points, vs__piece(partition, *number)->points);
        VS_PUSH(geometry->heap, parts, part);
        VS_PUSH(geometry->heap, made, part ? vs__eqset_create(&self->sets, part, set) : NULL);
        volume += vs__set_volume(part);
    }
    shrink(self, set,
           volume == set->points->volume
               ? NULL
               : vs__set_subtract(geometry, set->points,
                                  vs__set_unite_all(geometry, parts.items, parts.count)));
    for (size_t i = 0; i < made.count; i++)
        if (made.items[i])
            vs__cells_file(&self->index, made.items[i], vs__piece(partition, numbers.items[i]),
                           true);
    VS_DISCARD(geometry->heap, numbers);
    VS_DISCARD(geometry->heap, parts);
    VS_DISCARD(geometry->heap, made);
    return true;
}

/* The contact's points, if its set is costly to take them from. */
static vs_set *costly_part(raycast *self, const vs_reach *reach, vs_contact *contact) {
    const vs_eqset *set = contact->set;
    bool crowded = set->history.layered && set->history.count > VS_CROWDED_LAYERS;
    if (contact->whole || (!crowded && set->points->count <= RAGGED_BOXES)) return NULL;
    vs_set *part = vs__contact_points(geometry_of(self), reach, contact);
    return crowded || set->points->count > RAGGED_BOXES + 4 * part->count ? part : NULL;
}

static VS_COLD vs_reach *divide_costly_sets(raycast *self, vs_area area, vs_reach *reach) {
    for (;;) {
        bool divided = false;
        VS_EACH (vs_contact, contact, reach->contacts) {
            const vs_set *part = costly_part(self, reach, contact);
            if (part)
                divided |= halve(self, contact->set, part) || deal(self, contact->set, area.region);
        }
        if (!divided) return reach;
        reach = cast(self, area);
    }
}

/* ---- Making the sets fit an entry ---- */

static void take_out(raycast *self, const vs_contact *contact, vs_set *points) {
    shrink(self, contact->set,
           contact->whole ? NULL
                          : vs__set_subtract(geometry_of(self), contact->set->points, points));
}

static void add_set(raycast *self, vs_area area, vs_reach *reach, vs_eqset *set, bool written) {
    vs__cells_file(&self->index, set, area.region, written);
    vs__reach_add(&self->sets, reach, set, true);
}

static void merge(raycast *self, vs_area area, vs_reach *reach) {
    if (reach->contacts.count > 1) {
        self->trial_cuts = 0;
        reach->patience = reach->backoff = VS_LEAST(BACKOFF * (reach->backoff + 1), MOST_BACKOFF);
    }
    VS_EACH (vs_contact, contact, reach->contacts) take_out(self, contact, area.points);
    vs__reach_clear(&self->sets, reach);
    add_set(self, area, reach, vs__eqset_create(&self->sets, area.points, NULL), true);
}

static void cut(raycast *self, vs_area area, vs_reach *reach, bool written) {
    for (size_t i = reach->contacts.count; i-- > 0 && (written || self->trial_cuts > 0);) {
        vs_contact contact = reach->contacts.items[i];
        if (contact.whole) continue;
        vs_eqset *inside = vs__eqset_create(
            &self->sets, vs__contact_points(geometry_of(self), reach, &contact), contact.set);
        take_out(self, &contact, area.points);
        reach->contacts.items[i] = reach->contacts.items[--reach->contacts.count];
        vs__cells_file_beside(self->sets.forest->heap, inside, contact.set);
        vs__reach_add(&self->sets, reach, inside, true);
        if (!written) self->trial_cuts--;
        vs__contact_drop(&self->sets, &contact);
    }
}

static void fill_gap(raycast *self, vs_area area, vs_reach *reach, bool written) {
    vs_geometry *geometry = geometry_of(self);
    vs_sets parts = {0};
    VS_EACH (vs_contact, contact, reach->contacts)
        VS_PUSH(geometry->heap, parts, vs__contact_points(geometry, reach, contact));
    vs_set *gap = vs__set_subtract(geometry, area.points,
                                   vs__set_unite_all(geometry, parts.items, parts.count));
    VS_DISCARD(geometry->heap, parts);
    add_set(self, area, reach, vs__eqset_create(&self->sets, gap, NULL), written);
}

static __attribute__((noinline)) vs_reach *reshape(raycast *self, vs_area area, vs_reach *reach,
                                                   bool written) {
    bool merging = written && (reach->patience == 0 || reach->contacts.count <= 1);
    if (written && !reach->exact) reach = divide_costly_sets(self, area, reach);
    if (merging) {
        merge(self, area, reach);
    } else {
        cut(self, area, reach, written);
        if (reach->gap) fill_gap(self, area, reach, written);
    }
    vs__reach_close(&self->sets, reach, false);
    return reach;
}

/* ---- The interface ---- */

static void interfering(vs_analysis *analysis, vs_area area, int mode, vs_ids *ids) {
    raycast *self = (raycast *)analysis;
    vs_reach *reach = locate(self, &self->sets.looked_at, area);
    if (vs__reach_interfering(&self->sets, reach, mode, ids)) divide_costly_sets(self, area, reach);
}

static void visible(vs_analysis *analysis, vs_area area, vs_sightings *sightings) {
    raycast *self = (raycast *)analysis;
    vs_reach *reach = locate(self, &self->sets.looked_at, area);
    if (vs__reach_visible(&self->sets, reach, sightings)) divide_costly_sets(self, area, reach);
}

static void commit(vs_analysis *analysis, vs_area area, const vs_entry *entry) {
    raycast *self = (raycast *)analysis;
    vs_reach *reach = locate(self, &self->sets.committed, area);
    bool written = entry->mode == VS_MODE_WRITE;
    bool fits = !reach->gap && (reach->exact || (!written && self->trial_cuts == 0));
    if (written && reach->contacts.count > 1) {
        if (reach->patience == 0)
            fits = false;
        else
            reach->patience--;
    }
    if (!fits) reach = reshape(self, area, reach, written);
    vs__reach_commit(&self->sets, reach, entry);
}

static const char *verify(vs_analysis *analysis) {
    raycast *self = (raycast *)analysis;
    search_everywhere(self);
    const char *fault = vs__equivalence_verify(&self->sets);
    VS_EACH (vs_kd_node *, leaf, self->sets.found)
        if (!fault) fault = vs__cells_verify(self->sets.forest, vs__eqset_of(*leaf));
    return fault;
}

static vs_analysis *create(const vs_analysis *head) {
    raycast *self = VS_NEW(head->arena.heap, raycast);
    self->sets.analysis = *head;
    self->sets.forest = head->root->forest;
    self->trial_cuts = TRIAL_CUTS;
    return &self->sets.analysis;
}

static void destroy(vs_analysis *analysis) {
    raycast *self = (raycast *)analysis;
    vs_heap *heap = self->sets.forest->heap;
    self->sets.found.count = 0;
    vs__cells_dissolve(heap, &self->index, &self->sets.found);
    vs__equivalence_discard(&self->sets);
    VS_DELETE(heap, self);
}

const vs_algorithm vs__raycast = {
    create, destroy, interfering, visible, commit, vs__equivalence_size, verify};
