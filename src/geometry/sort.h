/* Radix sorts. They are stable, and take one pass over items that are in order already. */
#ifndef VS_GEOMETRY_SORT_H
#define VS_GEOMETRY_SORT_H

#include "base/heap.h"

/* Records of `size` bytes, by the int64_t that each starts with. */
void vs__sort_records(vs_heap *heap, void *records, size_t count, size_t size);

static inline void vs__sort_integers(vs_heap *heap, int64_t *values, size_t count) {
    vs__sort_records(heap, values, count, sizeof *values);
}

#endif
