#include "base/vector.h"

#include <stdlib.h>

enum { INSERTION_SORT_LIMIT = 32 };

void *vs__grow(vs_heap *heap, void *items, size_t item_size, size_t *capacity, size_t wanted) {
    size_t larger = VS_MOST(VS_MOST(wanted, 2 * *capacity), 2), bytes;
    if (__builtin_mul_overflow(larger, item_size, &bytes)) bytes = SIZE_MAX;
    void *moved = vs__allocate(heap, bytes);
    if (items) memcpy(moved, items, *capacity * item_size);
    vs__free(heap, items, *capacity * item_size);
    *capacity = larger;
    return moved;
}

void *vs__shrink(vs_heap *heap, void *items, size_t item_size, size_t *capacity, size_t count) {
    if (count >= *capacity / 8) return items;
    void *moved =
        count ? memcpy(vs__allocate(heap, 2 * count * item_size), items, count * item_size) : NULL;
    vs__free(heap, items, *capacity * item_size);
    *capacity = 2 * count;
    return moved;
}

void vs__sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *)) {
    for (size_t i = 1; i < count; i++) {
        if (compare((char *)items + (i - 1) * size, (char *)items + i * size) <= 0) continue;
        qsort(items, count, size, compare);
        return;
    }
}

static int compare_values(const void *a, const void *b) {
    return VS_ORDER(*(const uint64_t *)a, *(const uint64_t *)b);
}

static void insertion_sort(uint64_t *values, size_t count) {
    for (size_t i = 1; i < count; i++) {
        uint64_t value = values[i];
        size_t at = i;
        for (; at > 0 && values[at - 1] > value; at--) values[at] = values[at - 1];
        values[at] = value;
    }
}

size_t vs__sort_unique(uint64_t *values, size_t count) {
    if (count > INSERTION_SORT_LIMIT)
        vs__sort(values, count, sizeof *values, compare_values);
    else
        insertion_sort(values, count);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (kept == 0 || values[kept - 1] != values[i]) values[kept++] = values[i];
    return kept;
}

void vs__append(vs_heap *heap, vs_bytes *bytes, const void *data, size_t size) {
    if (size == 0) return;
    VS_RESERVE(heap, *bytes, size);
    memcpy(bytes->items + bytes->count, data, size);
    bytes->count += size;
}
