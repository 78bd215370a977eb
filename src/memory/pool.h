/* One worker's spare memory, for reduction buffers, messages and scratch. A block may be taken by
 * one worker and given to another. All zeros is an empty pool. */
#ifndef VS_MEMORY_POOL_H
#define VS_MEMORY_POOL_H

#include "memory/kernels.h"

enum { VS_POOL_CLASSES = 48 };

typedef struct vs_scratch {
    void *mapping;
    size_t bytes;
    bool huge; /* whether huge pages have been asked for */
} vs_scratch;

typedef struct vs_pool {
    void *spare[VS_POOL_CLASSES]; /* lists of blocks of each power of two */
    size_t spare_bytes;
    vs_scratch *scratch;
    size_t scratch_count;
} vs_pool;

/* Aligned for any element that fits in it. NULL if there is no memory. */
void *vs__pool_take(vs_pool *pool, size_t bytes);

/* `bytes` is what was asked for. NULL is ignored. */
void vs__pool_give(vs_pool *pool, void *block, size_t bytes);

/* The pool's index-th stretch of addresses, for `points` in a `layout` over their bounds. Only
 * touched pages cost anything. Its contents last until the next call with that index. NULL if there
 * is no memory. */
void *vs__pool_scratch(vs_pool *pool, size_t index, const vs_memory *layout, const vs_set *points);

void vs__pool_clear(vs_pool *pool);

#endif
