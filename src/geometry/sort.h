/* Radix sorts. They are stable, and take one pass over items that are in order already. */
#ifndef VS_GEOMETRY_SORT_H
#define VS_GEOMETRY_SORT_H

#include "base/heap.h"

void vs__sort_integers(vs_heap *heap, int64_t *values, size_t count);

/* By `lo`. */
void vs__sort_ranges(vs_heap *heap, vs_range *ranges, size_t count);

/* Records of `size` bytes, by the int64_t that each starts with. */
void vs__sort_records(vs_heap *heap, void *records, size_t count, size_t size);

#endif
