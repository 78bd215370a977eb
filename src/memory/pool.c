#include "memory/pool.h"

#include "memory/storage.h"

#include <stdlib.h>

enum { SMALLEST_CLASS = 6, MOST_SPARE_BYTES = 16 << 20 };

static int class_of(size_t bytes) {
    return bytes <= 1 << SMALLEST_CLASS ? SMALLEST_CLASS : 64 - __builtin_clzll(bytes - 1);
}

void *vs__pool_take(vs_pool *pool, size_t bytes) {
    int size_class = class_of(bytes);
    if (size_class >= VS_POOL_CLASSES) return NULL;
    size_t rounded = (size_t)1 << size_class;
    void **block = pool->spare[size_class];
    if (block) {
        pool->spare[size_class] = *block;
        pool->spare_bytes -= rounded;
        return block;
    }
    /* A block that is too large ever to be kept need not fit its class. */
    if (rounded > MOST_SPARE_BYTES) rounded = vs__round_up(bytes, VS_MAX_ALIGNMENT);
    return aligned_alloc(VS_LEAST(rounded, VS_MAX_ALIGNMENT), rounded);
}

void vs__pool_give(vs_pool *pool, void *block, size_t bytes) {
    if (!block) return;
    int size_class = class_of(bytes);
    size_t rounded = (size_t)1 << size_class;
    if (pool->spare_bytes + rounded > MOST_SPARE_BYTES) {
        free(block);
        return;
    }
    *(void **)block = pool->spare[size_class];
    pool->spare[size_class] = block;
    pool->spare_bytes += rounded;
}

void *vs__pool_scratch(vs_pool *pool, size_t index, const vs_memory *layout, const vs_set *points) {
    if (index >= pool->scratch_count) {
        vs_scratch *more = realloc(pool->scratch, (index + 1) * sizeof *more);
        if (!more) return NULL;
        pool->scratch = more;
        while (pool->scratch_count <= index) more[pool->scratch_count++] = (vs_scratch){0};
    }
    vs_scratch *scratch = &pool->scratch[index];
    size_t bytes =
        (size_t)((points->bounds->hi - points->bounds->lo) * layout->stride[0]) * layout->size;
    if (scratch->bytes < bytes) {
        vs__unreserve(scratch->mapping, scratch->bytes);
        scratch->mapping = vs__reserve(2 * bytes);
        scratch->bytes = scratch->mapping ? 2 * bytes : 0;
        scratch->huge = false;
    }
    if (scratch->mapping && !scratch->huge)
        scratch->huge = vs__advise_scattered(scratch->mapping, layout, bytes, points);
    return scratch->mapping;
}

void vs__pool_clear(vs_pool *pool) {
    for (int size_class = 0; size_class < VS_POOL_CLASSES; size_class++)
        for (void **block = pool->spare[size_class], **next; block; block = next) {
            next = *block;
            free(block);
        }
    for (size_t i = 0; i < pool->scratch_count; i++)
        vs__unreserve(pool->scratch[i].mapping, pool->scratch[i].bytes);
    free(pool->scratch);
    *pool = (vs_pool){0};
}
