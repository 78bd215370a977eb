#include "analysis/arena.h"

enum { FINE_CLASSES = 32, FINE_BYTES = FINE_CLASSES * VS_GRAIN, COARSE_GRAIN = 512 };
enum { FIRST_STRETCH = 1024, LARGEST_STRETCH = 16 << 20 };

/* Larger blocks are the heap's. So are all, where it pools none for a sanitizer's sake. */
static const size_t largest_block = VS_POOLED_BYTES > 0
                                        ? (VS_ARENA_CLASSES - FINE_CLASSES) * COARSE_GRAIN
                                        : 0;

typedef struct vs_stretch {
    struct vs_stretch *older;
    size_t size;
} vs_stretch;

static size_t rounded(size_t size) {
    return size <= FINE_BYTES ? vs__round_up(size, VS_GRAIN) : vs__round_up(size, COARSE_GRAIN);
}

static void **spares_of(vs_arena *arena, size_t size) {
    return arena->spare +
           (size <= FINE_BYTES ? (size - 1) / VS_GRAIN : FINE_CLASSES + (size - 1) / COARSE_GRAIN);
}

static VS_COLD void add_stretch(vs_arena *arena, size_t least) {
    size_t size =
        arena->newest ? VS_LEAST(2 * arena->newest->size, LARGEST_STRETCH) : FIRST_STRETCH;
    size = VS_MOST(size, least + sizeof(vs_stretch));
    vs_stretch *stretch = vs__allocate(arena->heap, size);
    *stretch = (vs_stretch){arena->newest, size};
    arena->newest = stretch;
    arena->next = (char *)(stretch + 1);
    arena->end = (char *)stretch + size;
}

void *vs__arena_take(vs_arena *arena, size_t size) {
    if (size > largest_block) return vs__allocate(arena->heap, size);
    void **spares = spares_of(arena, size), **block = *spares;
    if (block) {
        *spares = *block;
        return block;
    }
    size = rounded(size);
    if (!arena->next || (size_t)(arena->end - arena->next) < size) add_stretch(arena, size);
    arena->next += size;
    return arena->next - size;
}

void vs__arena_give(vs_arena *arena, void *block, size_t size) {
    if (!block || size > largest_block) {
        vs__free(arena->heap, block, size);
        return;
    }
    *(void **)block = *spares_of(arena, size);
    *spares_of(arena, size) = block;
}

void *vs__arena_grow(vs_arena *arena, void *items, size_t item_size, uint32_t *capacity,
                     size_t wanted) {
    size_t larger = VS_MOST(wanted, 2 * (size_t)*capacity);
    if (larger > UINT32_MAX)
        vs__raise(arena->heap, VS_ERROR_MEMORY, "the analysis has too much to keep track of");
    void *moved = vs__arena_take(arena, larger * item_size);
    if (items) memcpy(moved, items, *capacity * item_size);
    vs__arena_give(arena, items, *capacity * item_size);
    *capacity = (uint32_t)larger;
    return moved;
}

void vs__arena_discard(vs_arena *arena) {
    while (arena->newest) {
        vs_stretch *stretch = arena->newest;
        arena->newest = stretch->older;
        vs__free(arena->heap, stretch, stretch->size);
    }
}
