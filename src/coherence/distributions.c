#include "coherence/distributions.h"

enum { MOST_PATIENCE = 1 << 15, AGE_SCALES = 8, INDEX_LAUNCH = -1 };

static vs_distribution_name name_of(const vs_shape *shape, const vs_declared_use *use) {
    return (vs_distribution_name){use->partition ? use->partition->id : 0,
                                  use->region ? use->region->points : NULL,
                                  shape->placement ? shape->placement->id : 0, shape->pieces,
                                  shape->indexed ? INDEX_LAUNCH : shape->rank};
}

/* The same on every rank. */
static uint64_t hash_of(vs_distribution_name name) {
    return vs__mix(vs__mix(name.region ? name.region->hash : name.partition, name.placement),
                   (uint64_t)name.pieces << 32 ^ (uint64_t)name.rank);
}

static void file(vs_heap *heap, vs_distributions *all, vs_distribution *added) {
    uint64_t key = hash_of(added->name);
    while (vs__map_get(&all->by_key, key)) key++;
    vs__map_put(heap, &all->by_key, key, added);
}

vs_distribution *vs__distribution_find(const vs_distributions *all, const vs_shape *shape,
                                       uint32_t use) {
    vs_distribution_name name = name_of(shape, &shape->uses[use]);
    vs_distribution *found;
    for (uint64_t key = hash_of(name); (found = vs__map_get(&all->by_key, key)); key++)
        if (memcmp(&found->name, &name, sizeof name) == 0) break;
    return found;
}

vs_distribution *vs__distribution_add(vs_geometry *geometry, vs_distributions *all,
                                      const vs_shape *shape, uint32_t use) {
    vs_distribution *added = VS_NEW(geometry->heap, vs_distribution);
    added->name = name_of(shape, &shape->uses[use]);
    added->last_used = all->now;
    added->mine = vs__set_retain(vs__points_here(geometry, shape, use));
    vs__set_retain(added->name.region);
    file(geometry->heap, all, added);

    uint64_t key = hash_of(added->name), slot = key % VS_REMEMBERED_DISTRIBUTIONS;
    uint64_t absence = all->now - all->forgotten[slot].last_used;
    if (all->forgotten[slot].key == key && 2 * absence <= MOST_PATIENCE)
        all->patience = VS_MOST(all->patience, 2 * absence);
    return added;
}

static void free_distribution(vs_heap *heap, vs_distribution *unused) {
    vs__set_release(unused->name.region);
    vs__set_release(unused->mine);
    VS_DELETE(heap, unused);
}

/* A sample is enough to notice a long loop. Slots keep theirs for different lengths of time, so
 * that some outlast the loop, and others are not held by what will never return. */
static void remember_forgetting(vs_distributions *all, const vs_distribution *unused) {
    uint64_t key = hash_of(unused->name), slot = key % VS_REMEMBERED_DISTRIBUTIONS;
    uint64_t age = all->now - all->forgotten[slot].last_used;
    if (all->forgotten[slot].key && age < (uint64_t)MOST_PATIENCE >> slot % AGE_SCALES) return;
    all->forgotten[slot].key = key;
    all->forgotten[slot].last_used = unused->last_used;
}

bool vs__distributions_expire(vs_heap *heap, vs_distributions *all) {
    vs_map old = all->by_key;
    all->by_key = (vs_map){0};
    vs_distribution *each;
    for (size_t at = 0; (each = vs__map_next(&old, &at));) {
        if (all->now - each->last_used <= all->patience) {
            file(heap, all, each);
            continue;
        }
        remember_forgetting(all, each);
        free_distribution(heap, each);
    }
    bool any = all->by_key.count < old.count;
    vs__map_discard(heap, &old);
    return any;
}

vs_set *vs__distributions_points(vs_geometry *geometry, const vs_distributions *all) {
    vs_sets sets = {0};
    const vs_distribution *each;
    for (size_t at = 0; (each = vs__map_next(&all->by_key, &at));)
        VS_PUSH(geometry->heap, sets, each->mine);
    vs_set *points = vs__set_unite_all(geometry, sets.items, sets.count);
    VS_DISCARD(geometry->heap, sets);
    return points;
}

void vs__distributions_discard(vs_heap *heap, vs_distributions *all) {
    vs_distribution *each;
    for (size_t at = 0; (each = vs__map_next(&all->by_key, &at));) free_distribution(heap, each);
    vs__map_discard(heap, &all->by_key);
}
