#include "analysis/equivalence.h"

/* A loop over a partition comes back to a few areas for each piece. Whatever else a program does,
 * a bounded number of reaches is kept. */
enum { LEAST_ROOM = 2048, ROOM_PER_PIECE = 8, MOST_ROOM = 1 << 18 };

vs_eqset *vs__eqset_create(vs_equivalence *self, vs_set *points, const vs_eqset *origin) {
    vs_scene scene = vs__scene(&self->analysis);
    vs_eqset *set = vs__allocate(scene.heap, sizeof *set);
    set->history = origin ? vs__history_part(&scene, &origin->history, points) : (vs_history){0};
    set->points = vs__set_retain(points);
    set->version = set->reaches = 0;
    set->cell = NULL;
    self->count++;
    self->changes++;
    if (!origin) self->filled = self->changes;
    return set;
}

void vs__eqset_shrink(vs_equivalence *self, vs_eqset *set, vs_set *points) {
    vs__set_assign(&set->points, points);
    set->history.ragged = set->history.count > 0;
    set->version++;
    self->changes++;
    if (points) return;
    self->count--;
    vs__history_discard(self->forest->heap, &set->history);
    if (set->reaches == 0) VS_DELETE(self->forest->heap, set);
}

void vs__contact_drop(vs_equivalence *self, vs_contact *contact) {
    vs__set_release(contact->points);
    if (--contact->set->reaches == 0 && !contact->set->points)
        VS_DELETE(self->forest->heap, contact->set);
}

void vs__reach_clear(vs_equivalence *self, vs_reach *reach) {
    VS_EACH (vs_contact, contact, reach->contacts) vs__contact_drop(self, contact);
    reach->contacts.count = 0;
}

void vs__reach_add(vs_equivalence *self, vs_reach *reach, vs_eqset *set, vs_set *points) {
    VS_PUSH(self->forest->heap, reach->contacts,
            (vs_contact){set, points, set->version, 0, points == set->points});
    vs__set_retain(points);
    set->reaches++;
}

void vs__reach_close(vs_equivalence *self, vs_reach *reach) {
    int64_t volume = 0;
    reach->exact = true;
    VS_EACH (vs_contact, contact, reach->contacts) {
        volume += contact->points->volume;
        reach->exact &= contact->whole;
    }
    reach->gap = volume < reach->points->volume;
    reach->checked = self->changes;
}

static void free_reach(vs_equivalence *self, vs_reach *reach) {
    vs__reach_clear(self, reach);
    vs__set_release(reach->points);
    VS_DISCARD(self->forest->heap, reach->contacts);
    VS_DELETE(self->forest->heap, reach);
}

static void forget_unused_reaches(vs_equivalence *self) {
    vs_map old = self->reaches;
    vs_reach *reach;
    self->reaches = (vs_map){0};
    for (size_t at = 0; (reach = vs__map_next(&old, &at));) {
        if (!reach->used) {
            free_reach(self, reach);
            continue;
        }
        reach->used = false;
        vs__map_put(self->forest->heap, &self->reaches, (uintptr_t)reach->points, reach);
    }
    vs__map_discard(self->forest->heap, &old);
    self->kept = self->reaches.count;
    self->room = 0;
}

vs_reach *vs__reach_recall(vs_equivalence *self, vs_area area) {
    vs_reach *reach = vs__map_get(&self->reaches, (uintptr_t)area.points);
    if (!reach) {
        size_t pieces = area.region->partition ? area.region->partition->pieces.count : 0;
        size_t room = VS_LEAST(LEAST_ROOM + ROOM_PER_PIECE * pieces, MOST_ROOM);
        self->room = VS_MOST(self->room, room);
        if (self->reaches.count >= self->kept + self->room) forget_unused_reaches(self);
        reach = VS_NEW(self->forest->heap, vs_reach);
        reach->points = vs__set_retain(area.points);
        reach->gap = true;
        vs__map_put(self->forest->heap, &self->reaches, (uintptr_t)area.points, reach);
    }
    reach->used = true;
    return reach;
}

static bool reach_stands(const vs_equivalence *self, const vs_reach *reach) {
    if (reach->gap && reach->checked < self->filled) return false;
    VS_EACH (const vs_contact, contact, reach->contacts)
        if (contact->version != contact->set->version) return false;
    return true;
}

bool vs__reach_confirm(vs_equivalence *self, vs_reach *reach) {
    if (!reach_stands(self, reach)) return false;
    reach->checked = self->changes;
    return true;
}

bool vs__reach_visible(vs_equivalence *self, const vs_reach *reach, vs_sightings *sightings) {
    vs_scene scene = vs__scene(&self->analysis);
    bool crowded = false;
    self->forest->work += (int64_t)reach->contacts.count;
    VS_EACH (const vs_contact, contact, reach->contacts) {
        const vs_history *history = &contact->set->history;
        vs__history_visible(&scene, history, contact->points, contact->whole, sightings);
        crowded |= !contact->whole && history->layered && history->count > VS_CROWDED_LAYERS;
    }
    return crowded;
}

size_t vs__equivalence_size(const vs_analysis *analysis) {
    return ((const vs_equivalence *)analysis)->count;
}

static const char *verify_reach(vs_equivalence *self, const vs_reach *reach, vs_set *covered) {
    vs_geometry *geometry = &self->forest->geometry;
    if (!reach_stands(self, reach))
        return reach->checked == self->changes ? "a stale reach passes for current" : NULL;
    int64_t volume = 0;
    VS_EACH (const vs_contact, contact, reach->contacts) {
        if (contact->points != vs__set_intersect(geometry, reach->points, contact->set->points))
            return "a reach has the wrong part of a set";
        volume += contact->points->volume;
    }
    if (volume != vs__set_volume(vs__set_intersect(geometry, reach->points, covered)))
        return "a reach leaves out a set";
    return NULL;
}

const char *vs__equivalence_verify(vs_equivalence *self) {
    vs_scene scene = vs__scene(&self->analysis);
    const char *fault = self->found.count == self->count ? NULL : "the search misses a set";
    vs_sets all = {0};
    int64_t volume = 0;
    VS_EACH (vs_kd_node *, leaf, self->found) {
        const vs_eqset *set = vs__eqset_of(*leaf);
        if (!fault) fault = set->points ? NULL : "a set is empty";
        if (!fault) fault = vs__history_verify(&scene, &set->history, set->points);
        volume += vs__set_volume(set->points);
        VS_PUSH(scene.heap, all, set->points);
    }
    vs_set *covered = vs__set_unite_all(scene.geometry, all.items, all.count);
    VS_DISCARD(scene.heap, all);
    if (!fault && volume != vs__set_volume(covered)) fault = "two sets overlap";
    const vs_reach *reach;
    for (size_t at = 0; !fault && (reach = vs__map_next(&self->reaches, &at));)
        fault = verify_reach(self, reach, covered);
    return fault;
}

void vs__equivalence_discard(vs_equivalence *self) {
    vs_reach *reach;
    for (size_t at = 0; (reach = vs__map_next(&self->reaches, &at));) free_reach(self, reach);
    VS_EACH (vs_kd_node *, leaf, self->found) vs__eqset_shrink(self, vs__eqset_of(*leaf), NULL);
    vs__map_discard(self->forest->heap, &self->reaches);
    VS_DISCARD(self->forest->heap, self->found);
    vs__region_release(self->analysis.root);
}
