/* Equivalence sets, and the memory of which ones an area meets: all that Warnock's algorithm and
 * ray casting share. They differ in when they cut and merge sets, and in how they find them. */
#ifndef VS_ANALYSIS_EQUIVALENCE_H
#define VS_ANALYSIS_EQUIVALENCE_H

#include "analysis/history.h"
#include "analysis/kdtree.h"

/* With more layers than this, a set is costly to look at in part. */
enum { VS_CROWDED_LAYERS = 32 };

/* With more sets than this, an analysis outgrows a core's own cache. */
enum { VS_CACHED_SETS = 1024, VS_SCOUTS = 3 };

/* Some points with one history. Invariant: an analysis's sets are disjoint and not empty. */
typedef struct vs_eqset {
    vs_history history;
    vs_set *points;  /* NULL once the set is gone */
    uint64_t shrunk; /* the count of changes when it last lost points */
    size_t reaches;  /* that point to it, and keep its memory after it is gone */
    union {
        struct vs_cell *cell;  /* ray casting: where it is filed */
        vs_kd_node *offspring; /* Warnock: the sets that were cut from it */
    };
    vs_kd_node leaf;
} vs_eqset;

static inline vs_eqset *vs__eqset_of(vs_kd_node *leaf) {
    return (vs_eqset *)(void *)((char *)leaf - offsetof(vs_eqset, leaf));
}

/* The points that an area shares with a set. */
typedef struct vs_contact {
    vs_eqset *set;
    vs_set *points; /* NULL until they are needed */
    uint32_t layer; /* where the area's last read or reduction went */
    bool whole;     /* they are all of the set's */
} vs_contact;

typedef struct vs_contacts {
    vs_contact *items;
    uint32_t count, capacity;
} vs_contacts;

/* The sets that an area's points meet. */
typedef struct vs_reach {
    vs_set *points;
    uint64_t checked; /* the count of changes when it was last known to be right */
    vs_contacts contacts;
    struct vs_reach *followers[2]; /* that were asked for next, lately */
    bool exact;                    /* every contact is whole */
    bool gap;                      /* some of the points are in no set */
    bool used;                     /* since the last sweep */
    uint32_t patience, backoff; /* ray casting's: writes left until a merge, and between merges */
} vs_reach;

/* The head of both algorithms' state. */
typedef struct vs_equivalence {
    vs_analysis analysis;
    vs_forest *forest;
    vs_map reaches; /* by the address of their points */
    VS_VECTOR(vs_reach *) oldest_first;
    vs_reach *looked_at, *committed; /* last */
    uint64_t changes;                /* to any set's points */
    uint64_t filled; /* the count of changes when a set last took points that were in none */
    size_t count;    /* of sets */
    size_t room,
        kept; /* how many reaches may be added before a sweep, and how many the last left */
    const vs_reach *scouts[VS_SCOUTS]; /* ever further ahead of `looked_at` */
    size_t scouted;
    vs_kd_leaves found;
} vs_equivalence;

/* ---- Sets. The algorithm files them, and takes them out, around these calls. ---- */

/* A new set, with the part of `origin`'s history that applies to it; NULL gives it none. */
vs_eqset *vs__eqset_create(vs_equivalence *self, vs_set *points, const vs_eqset *origin);

/* Leaves the set only `points`. With none, it is gone. */
void vs__eqset_shrink(vs_equivalence *self, vs_eqset *set, vs_set *points);

/* Whether taking a part out of a set would copy far more boxes than the part has. */
enum { VS_RAGGED_BOXES = 64 };
static inline bool vs__too_ragged(const vs_set *points, const vs_set *part) {
    return points->count > VS_RAGGED_BOXES + 4 * part->count;
}

/* The points below the middle of the axis where `part` spans least of them. NULL if it spans more
 * than half of every axis. */
vs_set *vs__lower_half(vs_geometry *geometry, vs_set *points, const vs_set *part);

/* ---- Reaches ---- */

/* In a loop, areas come in the order that they came before. That saves a look into the map, which
 * with many pieces misses the cache. */
static inline vs_reach *vs__reach_after(vs_equivalence *self, vs_reach *last,
                                        const vs_set *points) {
    for (int i = 0; last && i < 2; i++)
        if (last->followers[i] && last->followers[i]->points == points) return last->followers[i];
    vs_reach *reach = vs__map_get(&self->reaches, (uintptr_t)points);
    if (reach && last) {
        last->followers[1] = last->followers[0];
        last->followers[0] = reach;
    }
    return reach;
}

/* Starts to fetch what the reaches after this one will need. */
void vs__reach_look_ahead(vs_equivalence *self, const vs_reach *reach);

/* An area's reach if nothing has changed since it was last asked for, else NULL. `last` is
 * `looked_at` or `committed`. */
static inline vs_reach *vs__reach_current(vs_equivalence *self, vs_reach **last,
                                          const vs_set *points) {
    vs_reach *reach = *last = vs__reach_after(self, *last, points);
    if (!reach || !reach->used || reach->checked != self->changes) return NULL;
    if (self->count > VS_CACHED_SETS && last == &self->looked_at) vs__reach_look_ahead(self, reach);
    return reach;
}

/* An area's reach, perhaps new and empty, perhaps stale. It may forget other reaches. */
vs_reach *vs__reach_recall(vs_equivalence *self, vs_area area);

static inline bool vs__contact_stands(const vs_reach *reach, const vs_contact *contact) {
    return contact->set->shrunk <= reach->checked;
}

/* Whether none of its sets has changed, and no other set has come into it. */
bool vs__reach_confirm(vs_equivalence *self, vs_reach *reach);

/* To bring a reach up to date: drop and add contacts, and then close it. */
void vs__contact_drop(vs_equivalence *self, vs_contact *contact);
void vs__reach_clear(vs_equivalence *self, vs_reach *reach);
void vs__reach_reserve(vs_equivalence *self, vs_reach *reach, size_t contacts);
void vs__reach_add(vs_equivalence *self, vs_reach *reach, vs_eqset *set, bool whole);
void vs__reach_close(vs_equivalence *self, vs_reach *reach, bool gap);

static inline vs_set *vs__contact_points(vs_geometry *geometry, const vs_reach *reach,
                                         vs_contact *contact) {
    if (!contact->points)
        contact->points =
            vs__set_retain(vs__set_intersect(geometry, contact->set->points, reach->points));
    return contact->points;
}

/* ---- vs_algorithm's operations, on a reach that is up to date ---- */

/* Both return whether they had to look through a crowded set for a part of it. */
bool vs__reach_visible(vs_equivalence *self, const vs_reach *reach, vs_sightings *sightings);

static inline bool vs__reach_interfering(vs_equivalence *self, const vs_reach *reach, int mode,
                                         vs_ids *ids) {
    vs_scene scene = vs__scene(&self->analysis);
    bool crowded = false;
    self->forest->work += (int64_t)reach->contacts.count;
    for (size_t i = 0, count = reach->contacts.count; i < count; i++) {
        vs_contact *contact = reach->contacts.items + i;
        const vs_history *history = &contact->set->history;
        vs__write_interfering(&scene, history, ids);
        if (!vs__layers_interfere(history, mode)) continue;
        vs__layers_interfering(&scene, history, vs__contact_points(scene.geometry, reach, contact),
                               contact->whole, mode, ids);
        crowded |= !contact->whole && history->count > VS_CROWDED_LAYERS;
    }
    return crowded;
}

/* The reach has no gap, and for a write it is exact. */
static inline void vs__reach_commit(vs_equivalence *self, vs_reach *reach, const vs_entry *entry) {
    vs_scene scene = vs__scene(&self->analysis);
    vs_contact *contact = reach->contacts.items, *end = contact + reach->contacts.count;
    if (entry->mode == VS_MODE_WRITE)
        for (; contact < end; contact++) vs__history_write(&scene, &contact->set->history, entry);
    else
        for (; contact < end; contact++)
            vs__history_add(&scene, &contact->set->history,
                            contact->whole ? NULL
                            : scene.clips  ? vs__contact_points(scene.geometry, reach, contact)
                                           : reach->points,
                            entry, &contact->layer);
}

size_t vs__equivalence_size(const vs_analysis *analysis);

/* These two take a search for the root's points in `found`. */
const char *vs__equivalence_verify(vs_equivalence *self);
void vs__equivalence_discard(vs_equivalence *self);

#endif
