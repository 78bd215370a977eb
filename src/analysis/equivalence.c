#include "analysis/equivalence.h"

/* A loop over a partition comes back to a few areas for each piece. Whatever else a program does,
 * a bounded number of reaches is kept. */
enum { LEAST_ROOM = 2048, ROOM_PER_PIECE = 8, MOST_ROOM = 1 << 18 };
enum { CACHE_LINE = 64, MOST_FETCHED = 64, SCOUT_GAP = 4, SCOUTING_RUN = 32 };

vs_eqset *vs__eqset_create(vs_equivalence *self, vs_set *points, const vs_eqset *origin) {
    vs_scene scene = vs__scene(&self->analysis);
    vs_eqset *set = vs__arena_take(scene.arena, sizeof *set);
    set->history = origin ? vs__history_part(&scene, &origin->history, points) : (vs_history){0};
    set->points = vs__set_retain(points);
    set->shrunk = set->reaches = 0;
    set->cell = NULL;
    self->count++;
    self->changes++;
    if (!origin) self->filled = self->changes;
    return set;
}

void vs__eqset_shrink(vs_equivalence *self, vs_eqset *set, vs_set *points) {
    vs__set_assign(&set->points, points);
    set->history.ragged = set->history.count > 0;
    set->shrunk = ++self->changes;
    if (points) return;
    self->count--;
    vs__history_discard(&self->analysis.arena, &set->history);
    if (set->reaches == 0) vs__arena_give(&self->analysis.arena, set, sizeof *set);
}

vs_set *vs__lower_half(vs_geometry *geometry, vs_set *points, const vs_set *part) {
    vs_box lower = vs__set_bounds(points, part->dims);
    int best = -1;
    uint64_t best_ratio = 1;
    for (int axis = 0; axis < part->dims; axis++) {
        uint64_t ratio = (uint64_t)(lower.hi[axis] - lower.lo[axis]) /
                         (uint64_t)(part->bounds[axis].hi - part->bounds[axis].lo);
        if (ratio <= best_ratio) continue;
        best = axis;
        best_ratio = ratio;
    }
    if (best < 0) return NULL;
    lower.hi[best] = lower.lo[best] + (lower.hi[best] - lower.lo[best]) / 2;
    return vs__set_intersect(geometry, points, vs__set_box(geometry, lower));
}

void vs__contact_drop(vs_equivalence *self, vs_contact *contact) {
    vs__set_release(contact->points);
    if (--contact->set->reaches == 0 && !contact->set->points)
        vs__arena_give(&self->analysis.arena, contact->set, sizeof *contact->set);
}

void vs__reach_clear(vs_equivalence *self, vs_reach *reach) {
    VS_EACH (vs_contact, contact, reach->contacts) vs__contact_drop(self, contact);
    reach->contacts.count = 0;
}

void vs__reach_reserve(vs_equivalence *self, vs_reach *reach, size_t contacts) {
    if (contacts > reach->contacts.capacity)
        reach->contacts.items =
            vs__arena_grow(&self->analysis.arena, reach->contacts.items, sizeof(vs_contact),
                           &reach->contacts.capacity, contacts);
}

void vs__reach_add(vs_equivalence *self, vs_reach *reach, vs_eqset *set, bool whole) {
    vs__reach_reserve(self, reach, (size_t)reach->contacts.count + 1);
    reach->contacts.items[reach->contacts.count++] =
        (vs_contact){set, whole ? vs__set_retain(set->points) : NULL, 0, whole};
    set->reaches++;
}

void vs__reach_close(vs_equivalence *self, vs_reach *reach, bool gap) {
    reach->exact = true;
    VS_EACH (vs_contact, contact, reach->contacts) reach->exact &= contact->whole;
    reach->gap = gap;
    reach->checked = self->changes;
}

static void free_reach(vs_equivalence *self, vs_reach *reach) {
    vs__reach_clear(self, reach);
    vs__set_release(reach->points);
    vs__arena_give(&self->analysis.arena, reach->contacts.items,
                   reach->contacts.capacity * sizeof(vs_contact));
    vs__arena_give(&self->analysis.arena, reach, sizeof *reach);
}

/* Freeing them in order keeps the arena's spare blocks in order. */
static void forget_unused_reaches(vs_equivalence *self) {
    vs__map_discard(self->forest->heap, &self->reaches);
    self->kept = 0;
    VS_EACH (vs_reach *, each, self->oldest_first) {
        vs_reach *reach = *each;
        if (!reach->used) {
            free_reach(self, reach);
            continue;
        }
        reach->used = false;
        reach->followers[0] = reach->followers[1] = NULL;
        vs__map_put(self->forest->heap, &self->reaches, (uintptr_t)reach->points, reach);
        self->oldest_first.items[self->kept++] = reach;
    }
    self->oldest_first.count = self->kept;
    self->room = self->scouted = 0;
    self->looked_at = self->committed = NULL;
}

vs_reach *vs__reach_recall(vs_equivalence *self, vs_area area) {
    vs_reach *reach = vs__map_get(&self->reaches, (uintptr_t)area.points);
    if (!reach) {
        size_t pieces = area.region->partition ? area.region->partition->pieces.count : 0;
        size_t room = VS_LEAST(LEAST_ROOM + ROOM_PER_PIECE * pieces, MOST_ROOM);
        self->room = VS_MOST(self->room, room);
        if (self->reaches.count >= self->kept + self->room) forget_unused_reaches(self);
        reach = vs__arena_take(&self->analysis.arena, sizeof *reach);
        *reach = (vs_reach){.points = vs__set_retain(area.points), .gap = true};
        vs__map_put(self->forest->heap, &self->reaches, (uintptr_t)area.points, reach);
        VS_PUSH(self->forest->heap, self->oldest_first, reach);
    }
    reach->used = true;
    return reach;
}

static void fetch(const void *start, size_t bytes) {
    for (size_t at = 0; at < bytes + CACHE_LINE / 2; at += CACHE_LINE)
        __builtin_prefetch((const char *)start + at);
}

static const vs_reach *hop(const vs_reach *reach, int hops) {
    for (; hops > 0 && reach->followers[0]; hops--) reach = reach->followers[0];
    return reach;
}

/* Each scout follows pointers that the next one has fetched. They drift where the order varies, so
 * they start again now and then. */
void vs__reach_look_ahead(vs_equivalence *self, const vs_reach *reach) {
    const vs_reach **scouts = self->scouts;
    bool restart = self->scouted++ % SCOUTING_RUN == 0;
    for (int i = 0; i < VS_SCOUTS; i++)
        scouts[i] = restart ? hop(i ? scouts[i - 1] : reach, SCOUT_GAP) : hop(scouts[i], 1);
    for (uint32_t i = 0; i < scouts[0]->contacts.count; i++) {
        const vs_contact *contact = scouts[0]->contacts.items + i;
        const vs_history *history = &contact->set->history;
        if (scouts[0]->exact)
            fetch(history->layers, VS_LEAST(history->count, MOST_FETCHED) * sizeof(vs_layer));
        else if (contact->layer < history->count)
            fetch(history->layers + contact->layer, sizeof(vs_layer));
    }
    for (uint32_t i = 0; i < scouts[1]->contacts.count; i++)
        fetch(scouts[1]->contacts.items[i].set, sizeof(vs_history));
    fetch(scouts[2]->contacts.items, scouts[2]->contacts.count * sizeof(vs_contact));
    /* The reaches themselves mostly lie at even distances. */
    uintptr_t last = (uintptr_t)scouts[2];
    fetch((const void *)(last + (last - (uintptr_t)scouts[0])), sizeof(vs_reach));
}

static bool reach_stands(const vs_equivalence *self, const vs_reach *reach) {
    if (reach->gap && reach->checked < self->filled) return false;
    VS_EACH (const vs_contact, contact, reach->contacts)
        if (!vs__contact_stands(reach, contact)) return false;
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
    VS_EACH (vs_contact, contact, reach->contacts) {
        const vs_history *history = &contact->set->history;
        vs__history_visible(&scene, history, vs__contact_points(scene.geometry, reach, contact),
                            contact->whole, sightings);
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
        vs_set *shared = vs__set_intersect(geometry, reach->points, contact->set->points);
        if (!shared || (contact->points && contact->points != shared) ||
            contact->whole != (shared == contact->set->points))
            return "a reach has the wrong part of a set";
        volume += shared->volume;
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
    VS_EACH (vs_reach *, reach, self->oldest_first)
        if (!fault) fault = verify_reach(self, *reach, covered);
    return fault;
}

void vs__equivalence_discard(vs_equivalence *self) {
    VS_EACH (vs_reach *, reach, self->oldest_first) free_reach(self, *reach);
    VS_DISCARD(self->forest->heap, self->oldest_first);
    VS_EACH (vs_kd_node *, leaf, self->found) vs__eqset_shrink(self, vs__eqset_of(*leaf), NULL);
    vs__map_discard(self->forest->heap, &self->reaches);
    VS_DISCARD(self->forest->heap, self->found);
    vs__arena_discard(&self->analysis.arena);
    vs__region_release(self->analysis.root);
}
