#include "base/heap.h"

#include "base/machine.h"

#include <stdlib.h>
#include <sys/mman.h>

enum { SLAB_BYTES = 16 * 1024 };

void vs__raise(vs_heap *heap, vs_status status, const char *format, ...) {
    va_list values;
    va_start(values, format);
    vs__describe_list(&heap->guard->failure, status, format, values);
    va_end(values);
    _longjmp(heap->guard->escape, 1);
}

void vs__raise_failure(vs_heap *heap, const vs_failure *failure) {
    heap->guard->failure = *failure;
    _longjmp(heap->guard->escape, 1);
}

static void *new_block(vs_heap *heap, size_t size) {
    vs_block *block = size < PTRDIFF_MAX - sizeof *block ? malloc(sizeof *block + size) : NULL;
    heap->exhausted |= !block;
    if (!block) vs__raise(heap, VS_ERROR_MEMORY, "out of memory, asking for %zu bytes", size);
    if (size >= (size_t)2 * VS_HUGE_PAGE) /* page faults would cost as much as filling it */
        vs__advise_inside((char *)block, size, VS_HUGE_PAGE, MADV_HUGEPAGE);
    *block = (vs_block){.next = heap->blocks};
    if (block->next) block->next->previous = block;
    heap->blocks = block;
    return block + 1;
}

static void *carve(vs_heap *heap, size_t size) {
    size = (VS_MOST(size, 1) + VS_GRAIN - 1) / VS_GRAIN * VS_GRAIN;
    if (!heap->slab || (size_t)(heap->slab_end - heap->slab) < size) {
        heap->slab = new_block(heap, SLAB_BYTES);
        heap->slab_end = heap->slab + SLAB_BYTES;
    }
    heap->slab += size;
    return heap->slab - size;
}

void *vs__allocate_fresh(vs_heap *heap, size_t size) {
    void *memory = size > VS_POOLED_BYTES ? new_block(heap, size) : carve(heap, size);
    heap->bytes += size;
    return memory;
}

void vs__free_block(vs_heap *heap, void *memory) {
    vs_block *block = (vs_block *)memory - 1;
    if (block->next) block->next->previous = block->previous;
    *(block->previous ? &block->previous->next : &heap->blocks) = block->next;
    free(block);
}

void vs__heap_clear(vs_heap *heap) {
    for (vs_block *block = heap->blocks, *next; block; block = next) {
        next = block->next;
        free(block);
    }
    *heap = (vs_heap){0};
}
