/* The nodes that have been numbered and not yet retired, found by id. */
#ifndef VS_SCHED_WINDOW_H
#define VS_SCHED_WINDOW_H

#include "base/vector.h"
#include "sched/node.h"

enum { VS_CHUNK_NODES = 256, VS_WINDOW_CHUNKS = 1 << 18 };

/* Only the launching thread changes it; workers look up nodes that cannot be retired meanwhile.
 *
 * Invariant: oldest <= next <= prepared, every node below `oldest` has finished, and those from
 * there up to `prepared` exist. */
typedef struct vs_window {
    vs_node **chunks; /* a ring */
    _Alignas(VS_CACHE_LINE) uint64_t oldest;
    uint64_t next, prepared;
    vs_node *spare; /* retired chunks */
} vs_window;

static inline vs_node *vs__window_node(const vs_window *window, uint64_t id) {
    return window->chunks[id / VS_CHUNK_NODES % VS_WINDOW_CHUNKS] + id % VS_CHUNK_NODES;
}

void vs__window_create(vs_heap *heap, vs_window *window);
void vs__window_extend(vs_heap *heap, vs_window *window, uint64_t end);
void vs__window_free_spares(vs_heap *heap, vs_window *window);

/* Makes sure that the next `count` nodes exist. */
static inline void vs__window_prepare(vs_heap *heap, vs_window *window, uint64_t count) {
    if (window->next + count > window->prepared)
        vs__window_extend(heap, window, window->next + count);
}

/* Passes over prepared nodes that will never be released. */
static inline void vs__window_skip(vs_window *window, uint64_t count) {
    /* Relaxed: only this thread reads these nodes' edges. */
    for (uint64_t end = window->next + count; window->next < end; window->next++)
        atomic_store_explicit(&vs__window_node(window, window->next)->edges, VS_FINISHED,
                              memory_order_relaxed);
}

/* Moves `oldest` past the nodes that have finished. */
static inline void vs__window_retire(vs_window *window) {
    while (window->oldest < window->next) {
        vs_node *node = vs__window_node(window, window->oldest);
        if (!vs__node_finished(node)) return;
        if (++window->oldest % VS_CHUNK_NODES) continue;
        vs_node *chunk = node - (VS_CHUNK_NODES - 1);
        chunk->next = window->spare;
        window->spare = chunk;
    }
}

#endif
