#include "base/map.h"

#include <xxhash.h>

uint64_t vs__hash(const void *bytes, size_t size) { return XXH3_64bits(bytes, size); }

uint64_t vs__hash_text(const char *text) { return text ? vs__hash(text, strlen(text)) : 0; }

static void enlarge(vs_heap *heap, vs_map *map) {
    vs_map larger = {.count = map->count, .capacity = VS_MOST(2 * map->capacity, 4)};
    larger.slots = vs__allocate_zeroed(heap, larger.capacity * sizeof *larger.slots);
    for (size_t i = 0; i < map->capacity; i++)
        if (map->slots[i].value) *vs__map_slot(&larger, map->slots[i].key) = map->slots[i];
    vs__map_discard(heap, map);
    *map = larger;
}

void vs__map_put(vs_heap *heap, vs_map *map, uint64_t key, void *value) {
    if (2 * (map->count + 1) > map->capacity) enlarge(heap, map);
    vs_map_slot *slot = vs__map_slot(map, key);
    map->count += !slot->value;
    *slot = (vs_map_slot){key, value};
}

void vs__map_remove(vs_map *map, uint64_t key) {
    if (!vs__map_get(map, key)) return;
    size_t mask = map->capacity - 1, at = (size_t)(vs__map_slot(map, key) - map->slots);
    map->slots[at].value = NULL;
    map->count--;
    /* Later slots of the cluster may have probed past this one, so each is placed again. */
    for (at = (at + 1) & mask; map->slots[at].value; at = (at + 1) & mask) {
        vs_map_slot moved = map->slots[at];
        map->slots[at].value = NULL;
        *vs__map_slot(map, moved.key) = moved;
    }
}

void vs__map_discard(vs_heap *heap, vs_map *map) {
    vs__free(heap, map->slots, map->capacity * sizeof *map->slots);
    *map = (vs_map){0};
}
