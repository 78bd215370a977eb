/* What is visible on one set of points: the last write, and the reads and reductions since. */
#ifndef VS_ANALYSIS_HISTORY_H
#define VS_ANALYSIS_HISTORY_H

#include "analysis/analysis.h"

/* Entries of one mode on the same points. A write empties a layer but leaves it in place, for the
 * loop's next iteration to fill again. */
typedef struct vs_layer {
    vs_set *points; /* NULL: all of the history's. Else they meet those, and see `clips`. */
    uint32_t count; /* of `latest` and `earlier` together */
    uint32_t capacity;
    vs_entry latest;
    vs_entry *earlier;
} vs_layer;

/* All zeros is an empty history. */
typedef struct vs_history {
    vs_layer *layers;
    uint32_t count, capacity;
    int mode;     /* of all layers with entries; VS_MODE_WRITE if they differ */
    bool layered; /* some layer may have entries */
    bool written;
    bool ragged; /* it has lost points, and layers may lie partly or wholly among those */
    vs_entry write;
} vs_history;

/* What every operation needs to know. */
typedef struct vs_scene {
    vs_heap *heap;
    vs_arena *arena;
    vs_geometry *geometry;
    uint64_t horizon;
    /* Whether a layer has only the points that it shares with its set. Coherence, which has no
     * horizon, asks for those all the time. Dependences need not even work them out. */
    bool clips;
} vs_scene;

static inline vs_scene vs__scene(vs_analysis *analysis) {
    vs_forest *forest = analysis->root->forest;
    return (vs_scene){forest->heap, &analysis->arena, &forest->geometry,
                      analysis->horizon ? *analysis->horizon : 0, !analysis->horizon};
}

/* A mode that interferes with whatever either of two does. */
static inline int vs__modes_join(int a, int b) { return a == b ? a : VS_MODE_WRITE; }

/* ---- Recording ---- */

void vs__history_empty_layers(const vs_scene *scene, vs_history *history);

static inline void vs__history_write(const vs_scene *scene, vs_history *history,
                                     const vs_entry *entry) {
    history->write = *entry;
    history->written = true;
    if (history->layered) vs__history_empty_layers(scene, history);
}

uint32_t vs__history_find_layer(const vs_scene *scene, vs_history *history, vs_set *points,
                                int mode);
void vs__layer_make_room(const vs_scene *scene, vs_layer *layer);

/* Adds a read or a reduction on `points` (NULL: all). `*hint` is where it went last time. */
static inline void vs__history_add(const vs_scene *scene, vs_history *history, vs_set *points,
                                   const vs_entry *entry, uint32_t *hint) {
    if (*hint >= history->count || history->layers[*hint].points != points ||
        history->layers[*hint].latest.mode != entry->mode)
        *hint = vs__history_find_layer(scene, history, points, entry->mode);
    vs_layer *layer = history->layers + *hint;
    if (layer->count == 0) {
        layer->count = 1;
    } else if (layer->latest.id >= scene->horizon) {
        if (layer->count > layer->capacity) vs__layer_make_room(scene, layer);
        layer->earlier[layer->count++ - 1] = layer->latest;
    }
    layer->latest = *entry;
    history->mode = history->layered ? vs__modes_join(history->mode, entry->mode) : entry->mode;
    history->layered = true;
}

/* ---- Looking, at `points`, which are `whole` if they are all of the history's ---- */

static inline bool vs__layers_interfere(const vs_history *history, int mode) {
    return history->layered && vs__modes_interfere(history->mode, mode);
}

/* The two halves of vs_algorithm's `interfering`. */
static inline void vs__write_interfering(const vs_scene *scene, const vs_history *history,
                                         vs_ids *ids) {
    if (history->written && history->write.id >= scene->horizon)
        VS_PUSH(scene->heap, *ids, history->write.id);
}
void vs__layers_interfering(const vs_scene *scene, const vs_history *history, vs_set *points,
                            bool whole, int mode, vs_ids *ids);

void vs__history_visible(const vs_scene *scene, const vs_history *history, vs_set *points,
                         bool whole, vs_sightings *sightings);

/* ---- Keeping ---- */

/* Adds to the history of `points` what applies to them of another's layer. */
void vs__history_inherit(const vs_scene *scene, vs_history *history, vs_set *points,
                         const vs_layer *layer);

/* A copy of what applies to `points`, which are some of the history's. */
vs_history vs__history_part(const vs_scene *scene, const vs_history *history, vs_set *points);

/* How many of its entries still matter. */
size_t vs__history_size(const vs_scene *scene, const vs_history *history);

void vs__history_discard(vs_arena *arena, vs_history *history);

/* NULL if it is a sound history of `points`, else what is wrong. */
const char *vs__history_verify(const vs_scene *scene, const vs_history *history, vs_set *points);

#endif
