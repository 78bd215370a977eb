/* A hash table from 64-bit keys to pointers that are not NULL. All zeros is an empty map.
 *
 * It is ours because it sits on the path of every launch: open addressing finds a key in one cache
 * line, and needs no handle inside the values. */
#ifndef VS_BASE_MAP_H
#define VS_BASE_MAP_H

#include "base/heap.h"

typedef struct vs_map_slot {
    uint64_t key;
    void *value;
} vs_map_slot;

typedef struct vs_map {
    vs_map_slot *slots;
    size_t count, capacity; /* capacity is 0 or a power of two, at least twice count */
} vs_map;

uint64_t vs__hash(const void *bytes, size_t size);
uint64_t vs__hash_text(const char *text);

/* Adds a word to a running hash. */
static inline uint64_t vs__mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ (hash >> 32);
}

/* Where the key is, or else where it would go. */
static inline vs_map_slot *vs__map_slot(const vs_map *map, uint64_t key) {
    size_t mask = map->capacity - 1, at = vs__mix(0, key) & mask;
    while (map->slots[at].value && map->slots[at].key != key) at = (at + 1) & mask;
    return &map->slots[at];
}

static inline void *vs__map_get(const vs_map *map, uint64_t key) {
    return map->count ? vs__map_slot(map, key)->value : NULL;
}

void vs__map_put(vs_heap *heap, vs_map *map, uint64_t key, void *value);
void vs__map_remove(vs_map *map, uint64_t key);
void vs__map_discard(vs_heap *heap, vs_map *map);

/* For loops, with `*at` starting at 0: the next value, or NULL. The map must not change. */
static inline void *vs__map_next(const vs_map *map, size_t *at) {
    while (*at < map->capacity)
        if (map->slots[(*at)++].value) return map->slots[*at - 1].value;
    return NULL;
}

#endif
