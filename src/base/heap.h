/* A single-threaded allocator that owns all that it hands out, and raises when it cannot. */
#ifndef VS_BASE_HEAP_H
#define VS_BASE_HEAP_H

#include "base/error.h"

#include <string.h>

/* Small blocks come from free lists. The address sanitizer must see each block to be of use. */
#ifdef __SANITIZE_ADDRESS__
enum { VS_POOLED_BYTES = 0 };
#else
enum { VS_POOLED_BYTES = 1024 };
#endif
enum { VS_GRAIN = 16 };

typedef struct vs_block {
    struct vs_block *previous, *next;
} vs_block;

/* All zeros is an empty heap. */
typedef struct vs_heap {
    vs_guard *guard; /* where vs__raise goes */
    size_t bytes;    /* handed out and not yet freed */
    bool exhausted;  /* an allocation failed, so whatever was being changed is unusable */
    vs_block *blocks;
    char *slab, *slab_end;
    void *pools[VS_POOLED_BYTES / VS_GRAIN + 1];
} vs_heap;

/* True on the way in; false, a second time, if something raises. VS_END_TRY follows either way. */
#define VS_TRY(heap, guard_)                                                                       \
    ((guard_)->outer = (heap)->guard, (heap)->guard = (guard_), _setjmp((guard_)->escape) == 0)
#define VS_END_TRY(heap, guard_) ((heap)->guard = (guard_)->outer)

_Noreturn void vs__raise(vs_heap *heap, vs_status status, const char *format, ...)
    VS_PRINTF(3, 4) VS_COLD;
_Noreturn void vs__raise_failure(vs_heap *heap, const vs_failure *failure) VS_COLD;

void *vs__allocate_fresh(vs_heap *heap, size_t size);
void vs__free_block(vs_heap *heap, void *memory);
void vs__heap_clear(vs_heap *heap);

/* Uninitialised, and aligned as malloc aligns. */
static inline void *vs__allocate(vs_heap *heap, size_t size) {
    size_t pool = (size + VS_GRAIN - 1) / VS_GRAIN;
    if (size > VS_POOLED_BYTES || !heap->pools[pool]) return vs__allocate_fresh(heap, size);
    void **memory = heap->pools[pool];
    heap->pools[pool] = *memory;
    heap->bytes += size;
    return memory;
}

static inline void *vs__allocate_zeroed(vs_heap *heap, size_t size) {
    return memset(vs__allocate(heap, size), 0, size);
}

static inline size_t vs__round_up(size_t size, size_t multiple) {
    return (size + multiple - 1) / multiple * multiple;
}

/* `size` is what was asked for. NULL is ignored. */
static inline void vs__free(vs_heap *heap, void *memory, size_t size) {
    if (!memory) return;
    heap->bytes -= size;
    if (size > VS_POOLED_BYTES) {
        vs__free_block(heap, memory);
        return;
    }
    size_t pool = (size + VS_GRAIN - 1) / VS_GRAIN;
    *(void **)memory = heap->pools[pool];
    heap->pools[pool] = memory;
}

/* The block's own address is kept just before the aligned one. */
static inline void *vs__allocate_aligned(vs_heap *heap, size_t size, size_t alignment) {
    char *block = vs__allocate(heap, size + alignment);
    void **aligned = (void **)(void *)(block + alignment - (uintptr_t)block % alignment);
    aligned[-1] = block;
    return aligned;
}

static inline void vs__free_aligned(vs_heap *heap, void *memory, size_t size, size_t alignment) {
    vs__free(heap, ((void **)memory)[-1], size + alignment);
}

#define VS_NEW(heap, type) ((type *)vs__allocate_zeroed(heap, sizeof(type)))
#define VS_DELETE(heap, object) vs__free(heap, object, sizeof *(object))

#endif
