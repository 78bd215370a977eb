/* Memory for one analysis's hot structures, taken from the heap in ever larger stretches.
 *
 * A loop meets them in the order in which they were made. Side by side, with none of the heap's
 * other blocks between them, the processor fetches them ahead of time. */
#ifndef VS_ANALYSIS_ARENA_H
#define VS_ANALYSIS_ARENA_H

#include "base/heap.h"

enum { VS_ARENA_CLASSES = 48 };

/* All zeros but for the heap is an empty arena. */
typedef struct vs_arena {
    vs_heap *heap;
    struct vs_stretch *newest;
    char *next, *end;
    void *spare[VS_ARENA_CLASSES];
} vs_arena;

/* Uninitialised. */
void *vs__arena_take(vs_arena *arena, size_t size);

/* `size` is what was asked for. NULL is ignored. */
void vs__arena_give(vs_arena *arena, void *block, size_t size);

/* Moves an array to a block with room for `wanted` items, and at least twice as many as before. */
void *vs__arena_grow(vs_arena *arena, void *items, size_t item_size, uint32_t *capacity,
                     size_t wanted);

/* Once every block has been given back. */
void vs__arena_discard(vs_arena *arena);

#endif
