#include "analysis/history.h"

/* A search for a layer looks no further back than this: a second one like it does no harm. */
enum { SEARCHED_LAYERS = 4, FEW_LAYERS = 32, FEW_ENTRIES = 16 };

static const vs_entry *entry_at(const vs_layer *layer, uint32_t index) {
    return index + 1 == layer->count ? &layer->latest : layer->earlier + index;
}

static size_t layer_size(const vs_scene *scene, const vs_layer *layer) {
    size_t size = 0;
    for (uint32_t i = 0; i < layer->count; i++) size += entry_at(layer, i)->id >= scene->horizon;
    return size;
}

static bool layer_matters(const vs_scene *scene, const vs_layer *layer) {
    for (uint32_t i = layer->count; i-- > 0;)
        if (entry_at(layer, i)->id >= scene->horizon) return true;
    return false;
}

static void free_earlier(vs_arena *arena, vs_layer *layer) {
    vs__arena_give(arena, layer->earlier, layer->capacity * sizeof *layer->earlier);
    layer->earlier = NULL;
    layer->capacity = 0;
}

static void discard_layer(vs_arena *arena, vs_layer *layer) {
    free_earlier(arena, layer);
    vs__set_release(layer->points);
}

static void drop_idle_layers(const vs_scene *scene, vs_history *history) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < history->count; i++) {
        if (layer_matters(scene, history->layers + i))
            history->layers[kept++] = history->layers[i];
        else
            discard_layer(scene->arena, history->layers + i);
    }
    history->count = kept;
}

void vs__history_empty_layers(const vs_scene *scene, vs_history *history) {
    uint32_t idle = 0;
    for (vs_layer *layer = history->layers, *end = layer + history->count; layer < end; layer++) {
        idle += layer->count == 0;
        if (layer->capacity > FEW_ENTRIES + 4 * layer->count) free_earlier(scene->arena, layer);
        layer->count = 0;
    }
    if (history->ragged || idle > SEARCHED_LAYERS + history->count / 2)
        drop_idle_layers(scene, history);
    history->layered = history->ragged = false;
}

/* Growing only when shedding freed less than half keeps the cost of shedding constant per entry. */
void vs__layer_make_room(const vs_scene *scene, vs_layer *layer) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i + 1 < layer->count; i++)
        if (layer->earlier[i].id >= scene->horizon) layer->earlier[kept++] = layer->earlier[i];
    layer->count = kept + 1;
    if (kept >= layer->capacity / 2)
        layer->earlier =
            vs__arena_grow(scene->arena, layer->earlier, sizeof(vs_entry), &layer->capacity, 2);
}

uint32_t vs__history_find_layer(const vs_scene *scene, vs_history *history, vs_set *points,
                                int mode) {
    for (uint32_t i = history->count; i-- > 0 && i + SEARCHED_LAYERS >= history->count;)
        if (history->layers[i].points == points && history->layers[i].latest.mode == mode) return i;
    if (history->count == history->capacity) {
        if (history->count >= FEW_LAYERS) drop_idle_layers(scene, history);
        if (2 * history->count >= history->capacity)
            history->layers = vs__arena_grow(scene->arena, history->layers, sizeof(vs_layer),
                                             &history->capacity, 2);
    }
    history->layers[history->count] =
        (vs_layer){.points = vs__set_retain(points), .latest.mode = mode};
    return history->count++;
}

void vs__layers_interfering(const vs_scene *scene, const vs_history *history, vs_set *points,
                            bool whole, int mode, vs_ids *ids) {
    bool all_meet = whole && !history->ragged;
    for (vs_layer *layer = history->layers, *end = layer + history->count; layer < end; layer++) {
        if (layer->count == 0 || !vs__modes_interfere(layer->latest.mode, mode)) continue;
        if (!all_meet && layer->points && !vs__sets_meet(scene->geometry, layer->points, points))
            continue;
        VS_RESERVE(scene->heap, *ids, layer->count);
        uint64_t *next = ids->items + ids->count;
        for (uint32_t i = 0; i + 1 < layer->count; i++)
            if (layer->earlier[i].id >= scene->horizon) *next++ = layer->earlier[i].id;
        if (layer->latest.id >= scene->horizon) *next++ = layer->latest.id;
        ids->count = (size_t)(next - ids->items);
    }
}

static vs_set *layer_within(const vs_scene *scene, const vs_layer *layer, vs_set *points) {
    return layer->points ? vs__set_intersect(scene->geometry, layer->points, points) : points;
}

void vs__history_visible(const vs_scene *scene, const vs_history *history, vs_set *points,
                         bool whole, vs_sightings *sightings) {
    if (history->written) VS_PUSH(scene->heap, *sightings, (vs_sighting){history->write, points});
    for (uint32_t i = 0; history->layered && i < history->count; i++) {
        const vs_layer *layer = history->layers + i;
        if (layer->count == 0) continue;
        vs_set *seen = whole && scene->clips && !history->ragged && layer->points
                           ? layer->points
                           : layer_within(scene, layer, points);
        for (uint32_t k = 0; seen && k < layer->count; k++)
            VS_PUSH(scene->heap, *sightings, (vs_sighting){*entry_at(layer, k), seen});
    }
}

void vs__history_inherit(const vs_scene *scene, vs_history *history, vs_set *points,
                         const vs_layer *layer) {
    vs_set *shared = layer_matters(scene, layer) ? layer_within(scene, layer, points) : NULL;
    for (uint32_t i = 0, hint = 0; shared && i < layer->count; i++)
        vs__history_add(scene, history, shared == points ? NULL : shared, entry_at(layer, i),
                        &hint);
}

vs_history vs__history_part(const vs_scene *scene, const vs_history *history, vs_set *points) {
    vs_history part = {.write = history->write, .written = history->written};
    for (uint32_t i = 0; history->layered && i < history->count; i++)
        vs__history_inherit(scene, &part, points, history->layers + i);
    return part;
}

size_t vs__history_size(const vs_scene *scene, const vs_history *history) {
    size_t size = history->written && history->write.id >= scene->horizon;
    for (uint32_t i = 0; i < history->count; i++) size += layer_size(scene, history->layers + i);
    return size;
}

void vs__history_discard(vs_arena *arena, vs_history *history) {
    for (uint32_t i = 0; i < history->count; i++) discard_layer(arena, history->layers + i);
    vs__arena_give(arena, history->layers, history->capacity * sizeof *history->layers);
    *history = (vs_history){0};
}

const char *vs__history_verify(const vs_scene *scene, const vs_history *history, vs_set *points) {
    if (history->written && history->write.mode != VS_MODE_WRITE)
        return "a history does not start with a write";
    for (uint32_t i = 0; i < history->count; i++) {
        const vs_layer *layer = history->layers + i;
        if (layer->count == 0) continue;
        if (!vs__layers_interfere(history, VS_MODE_WRITE) ||
            (history->mode != VS_MODE_WRITE && history->mode != layer->latest.mode))
            return "a history's summary leaves out a layer";
        vs_set *shared = layer_within(scene, layer, points);
        if (!history->ragged && layer->points &&
            (!shared || (scene->clips && shared != layer->points)))
            return "a layer has points that it should not";
        for (uint32_t k = 0; k < layer->count; k++)
            if (entry_at(layer, k)->mode != layer->latest.mode ||
                entry_at(layer, k)->mode == VS_MODE_WRITE)
                return "a layer holds an entry of another mode";
    }
    return NULL;
}
