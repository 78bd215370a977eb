/* Ray casting: a write replaces the sets under it by one, so their number follows the present.
 *
 * Done to the letter, a time loop would cut its sets on every read and merge them on every write.
 * Two kinds of hysteresis let it settle, so that a steady loop changes no set and does no algebra:
 *  - Reads and reductions cut sets only until a merge shows that to be wasted, and only a few
 *    times. After that they become layers, with points of their own, in the sets that they meet.
 *  - An area that has to merge again and again, because other writes cut across it, waits longer
 *    each time before it does, so long as most of its sets show different writes. */
#include "analysis/raycast.h"

enum { TRIAL_CUTS = 16, BACKOFF = 8, MOST_BACKOFF = 1 << 24, FEW_SETS = 1024 };

static vs_geometry *geometry_of(vs_rays *self) { return &self->sets.forest->geometry; }

static void search(vs_rays *self, vs_area area) {
    self->sets.found.count = 0;
    if (area.points) vs__cells_search(&self->index, area, &self->sets.found);
}

static void search_everywhere(vs_rays *self) {
    search(self, (vs_area){self->sets.analysis.root, self->sets.analysis.root->points});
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
static void sweep(vs_rays *self) {
    vs_scene scene = vs__scene(&self->sets.analysis);
    search_everywhere(self);
    VS_EACH (vs_kd_node *, leaf, self->sets.found) {
        vs_eqset *set = vs__eqset_of(*leaf);
        if (set->reaches == 0 && vs__history_size(&scene, &set->history) == 0)
            vs__rays_shrink(self, set, NULL);
    }
    self->swept = self->sets.count;
}

/* Whether the sets far outnumber the writes that they show. They then record cuts of the past. */
static bool mostly_alike(vs_rays *self, const vs_reach *reach) {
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

static __attribute__((noinline)) vs_reach *cast(vs_rays *self, vs_area area) {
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
        __builtin_prefetch(set->points + 1);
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

static inline vs_reach *locate(vs_rays *self, vs_reach **last, vs_area area) {
    vs_reach *reach = vs__reach_current(&self->sets, last, area.points);
    return reach ? reach : cast(self, area);
}

static VS_COLD vs_reach *divide_costly_sets(vs_rays *self, vs_area area, vs_reach *reach) {
    while (vs__divide_costly_sets(self, reach, area.region)) reach = cast(self, area);
    return reach;
}

/* ---- Making the sets fit an entry ---- */

/* Most writes take one end off a box. That is quicker to work out than to remember. */
static vs_set *remainder_of(vs_geometry *geometry, vs_set *set, vs_set *taken) {
    if (set->count > 1 || taken->count > 1) return vs__set_subtract(geometry, set, taken);
    vs_range rest[VS_MAX_DIMS];
    int sides = 0;
    for (int axis = 0; axis < set->dims; axis++) {
        vs_range own = set->bounds[axis], other = taken->bounds[axis];
        sides += (own.lo < other.lo) + (other.hi < own.hi);
        rest[axis] = own.lo < other.lo   ? (vs_range){own.lo, other.lo}
                     : other.hi < own.hi ? (vs_range){other.hi, own.hi}
                                         : own;
    }
    return sides == 1 ? vs__set_from_bands(geometry, set->dims, rest, 1)
                      : vs__set_subtract(geometry, set, taken);
}

static void take_out(vs_rays *self, const vs_contact *contact, vs_set *points) {
    vs__rays_shrink(self, contact->set,
                    contact->whole ? NULL
                                   : remainder_of(geometry_of(self), contact->set->points, points));
}

static void merge(vs_rays *self, vs_area area, vs_reach *reach) {
    if (reach->contacts.count > 1) {
        self->trial_cuts = 0;
        reach->patience = reach->backoff = VS_LEAST(BACKOFF * (reach->backoff + 1), MOST_BACKOFF);
    }
    VS_EACH (vs_contact, contact, reach->contacts) take_out(self, contact, area.points);
    vs__reach_clear(&self->sets, reach);
    vs_eqset *set = vs__eqset_create(&self->sets, area.points, NULL);
    vs__cells_file(&self->index, set, area.region, true);
    vs__reach_add(&self->sets, reach, set, true);
    vs__reach_close(&self->sets, reach, false);
}

/* A scattered area would leave the rest of its sets ragged, which is too dear for a trial. */
static bool may_try_cut(const vs_rays *self, const vs_reach *reach) {
    return self->trial_cuts > 0 && reach->points->count <= VS_RAGGED_BOXES;
}

static void cut(vs_rays *self, vs_area area, vs_reach *reach, bool written) {
    for (size_t i = reach->contacts.count; i-- > 0 && (written || may_try_cut(self, reach));) {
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
    vs__reach_close(&self->sets, reach, false);
}

/* The points of `within` that are in no set. */
static vs_set *bare_points(vs_rays *self, vs_area within) {
    vs_geometry *geometry = geometry_of(self);
    vs_sets taken = {0};
    search(self, within);
    VS_EACH (vs_kd_node *, leaf, self->sets.found)
        VS_PUSH(geometry->heap, taken,
                vs__set_intersect(geometry, vs__eqset_of(*leaf)->points, within.points));
    vs_set *all = vs__set_unite_all(geometry, taken.items, taken.count);
    VS_DISCARD(geometry->heap, taken);
    return vs__set_subtract(geometry, within.points, all);
}

/* Sets that are scattered through each other cannot be told apart by their bounds. So a scattered
 * read or reduction gets a set of all the bare points around it, which the next ones share. */
static vs_reach *fill_gap(vs_rays *self, vs_area area, bool written) {
    vs_set *box =
        area.points->count == 1
            ? area.points
            : vs__set_box(geometry_of(self), vs__set_bounds(area.points, area.points->dims));
    bool scattered = !written && area.points->volume < box->volume / 2;
    vs_area filled = scattered ? (vs_area){self->sets.analysis.root, box} : area;
    vs__cells_file(&self->index, vs__eqset_create(&self->sets, bare_points(self, filled), NULL),
                   filled.region, written);
    return cast(self, area);
}

static __attribute__((noinline)) vs_reach *reshape(vs_rays *self, vs_area area, vs_reach *reach,
                                                   bool written) {
    bool merging = written && (reach->patience == 0 || reach->contacts.count <= 1);
    if (written && !reach->exact) reach = divide_costly_sets(self, area, reach);
    if (merging) {
        merge(self, area, reach);
        return reach;
    }
    if (reach->gap) reach = fill_gap(self, area, written);
    cut(self, area, reach, written);
    return reach;
}

/* ---- The interface ---- */

static void interfering(vs_analysis *analysis, vs_area area, int mode, vs_ids *ids) {
    vs_rays *self = (vs_rays *)analysis;
    vs_reach *reach = locate(self, &self->sets.looked_at, area);
    if (vs__reach_interfering(&self->sets, reach, mode, ids)) divide_costly_sets(self, area, reach);
}

static void visible(vs_analysis *analysis, vs_area area, vs_sightings *sightings) {
    vs_rays *self = (vs_rays *)analysis;
    vs_reach *reach = locate(self, &self->sets.looked_at, area);
    if (vs__reach_visible(&self->sets, reach, sightings)) divide_costly_sets(self, area, reach);
}

static void commit(vs_analysis *analysis, vs_area area, const vs_entry *entry) {
    vs_rays *self = (vs_rays *)analysis;
    vs_reach *reach = locate(self, &self->sets.committed, area);
    bool written = entry->mode == VS_MODE_WRITE;
    bool fits = !reach->gap && (reach->exact || (!written && !may_try_cut(self, reach)));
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
    vs_rays *self = (vs_rays *)analysis;
    search_everywhere(self);
    const char *fault = vs__equivalence_verify(&self->sets);
    VS_EACH (vs_kd_node *, leaf, self->sets.found)
        if (!fault) fault = vs__cells_verify(self->sets.forest, vs__eqset_of(*leaf));
    return fault;
}

static vs_analysis *create(const vs_analysis *head) {
    vs_rays *self = VS_NEW(head->arena.heap, vs_rays);
    self->sets.analysis = *head;
    self->sets.forest = head->root->forest;
    self->trial_cuts = TRIAL_CUTS;
    return &self->sets.analysis;
}

static void destroy(vs_analysis *analysis) {
    vs_rays *self = (vs_rays *)analysis;
    vs_heap *heap = self->sets.forest->heap;
    self->sets.found.count = 0;
    vs__cells_dissolve(heap, &self->index, &self->sets.found);
    vs__equivalence_discard(&self->sets);
    VS_DELETE(heap, self);
}

const vs_algorithm vs__raycast = {
    create, destroy, interfering, visible, commit, vs__equivalence_size, verify};
