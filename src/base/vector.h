/* Typed, growing arrays on a heap. All zeros is an empty vector. */
#ifndef VS_BASE_VECTOR_H
#define VS_BASE_VECTOR_H

#include "base/heap.h"

#define VS_VECTOR(type)                                                                            \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

typedef VS_VECTOR(int64_t) vs_integers;
typedef VS_VECTOR(uint64_t) vs_ids;
typedef VS_VECTOR(char) vs_bytes;

void *vs__grow(vs_heap *heap, void *items, size_t item_size, size_t *capacity, size_t wanted);
void *vs__shrink(vs_heap *heap, void *items, size_t item_size, size_t *capacity, size_t count);

/* Makes room for `extra` more items. */
#define VS_RESERVE(heap, vector, extra)                                                            \
    ((vector).count + (extra) > (vector).capacity                                                  \
         ? (void)((vector).items = vs__grow(heap, (vector).items, sizeof *(vector).items,          \
                                            &(vector).capacity, (vector).count + (extra)))         \
         : (void)0)

#define VS_PUSH(heap, vector, ...)                                                                 \
    (VS_RESERVE(heap, vector, 1), (vector).items[(vector).count] = (__VA_ARGS__),                  \
     (void)(vector).count++)

#define VS_LAST(vector) ((vector).items[(vector).count - 1])

#define VS_DISCARD(heap, vector)                                                                   \
    (vs__free(heap, (vector).items, (vector).capacity * sizeof *(vector).items),                   \
     (vector).items = NULL, (void)((vector).count = (vector).capacity = 0))

/* Gives back its room if most of that is unused. */
#define VS_SHRINK(heap, vector)                                                                    \
    ((vector).items = vs__shrink(heap, (vector).items, sizeof *(vector).items, &(vector).capacity, \
                                 (vector).count))

/* `item` points to each item in turn. The vector must not change meanwhile. */
#define VS_EACH(type, item, vector)                                                                \
    for (type *item = (vector).items; item && item != (vector).items + (vector).count; item++)

#define VS_SORT(vector, compare)                                                                   \
    vs__sort((vector).items, (vector).count, sizeof *(vector).items, compare)

/* qsort, but one pass if the items are in order already, as they mostly are. */
void vs__sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));

/* Sorts and drops repeats; returns how many are left. The values are not negative. */
size_t vs__sort_unique(uint64_t *values, size_t count);

/* Bytes are written by appending, and read back through a cursor. */
void vs__append(vs_heap *heap, vs_bytes *bytes, const void *data, size_t size);
static inline void vs__take(const char **cursor, void *data, size_t size) {
    memcpy(data, *cursor, size);
    *cursor += size;
}

#endif
