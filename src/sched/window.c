#include "sched/window.h"

enum { CHUNK_BYTES = VS_CHUNK_NODES * sizeof(vs_node) };

_Static_assert(sizeof(vs_node) == VS_CACHE_LINE, "two workers must not share a node's line");

vs_edge vs__finished_mark;

void vs__window_create(vs_heap *heap, vs_window *window) {
    *window = (vs_window){.chunks = vs__allocate(heap, VS_WINDOW_CHUNKS * sizeof(vs_node *))};
}

void vs__window_extend(vs_heap *heap, vs_window *window, uint64_t end) {
    if ((end - window->oldest) / VS_CHUNK_NODES + 2 >= VS_WINDOW_CHUNKS) {
        heap->exhausted = true;
        vs__raise(heap, VS_ERROR_MEMORY, "too many unfinished tasks, folds and messages at once");
    }
    while (window->prepared < end) {
        vs_node *chunk = window->spare;
        if (chunk)
            window->spare = chunk->next;
        else
            chunk = vs__allocate_aligned(heap, CHUNK_BYTES, VS_CACHE_LINE);
        memset(chunk, 0, CHUNK_BYTES);
        window->chunks[window->prepared / VS_CHUNK_NODES % VS_WINDOW_CHUNKS] = chunk;
        window->prepared += VS_CHUNK_NODES;
    }
}

void vs__window_free_spares(vs_heap *heap, vs_window *window) {
    for (vs_node *chunk; (chunk = window->spare);) {
        window->spare = chunk->next;
        vs__free_aligned(heap, chunk, CHUNK_BYTES, VS_CACHE_LINE);
    }
}
