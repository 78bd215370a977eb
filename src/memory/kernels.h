/* Moving elements between a set's points in memory and a packed array, in ascending point order.
 * Any thread may call these. */
#ifndef VS_MEMORY_KERNELS_H
#define VS_MEMORY_KERNELS_H

#include "geometry/set.h"

/* Elements laid out as a dense box. */
typedef struct vs_memory {
    char *data;  /* the element at `lo` */
    size_t size; /* of an element */
    int64_t lo[VS_MAX_DIMS], stride[VS_MAX_DIMS];
} vs_memory;

vs_memory vs__memory_over(void *data, size_t size, vs_box box);

/* A packed array, as 1-D memory indexed by position. */
static inline vs_memory vs__packed_memory(void *data, size_t size) {
    return (vs_memory){.data = data, .size = size, .stride = {1}};
}

static inline char *vs__memory_at(const vs_memory *memory, const int64_t *point, int dims) {
    int64_t offset = 0;
    for (int axis = 0; axis < dims; axis++)
        offset += (point[axis] - memory->lo[axis]) * memory->stride[axis];
    return memory->data + (size_t)offset * memory->size;
}

vs_view vs__memory_view(const vs_memory *memory, const vs_set *set, int dims);

/* The set's first element if its elements are adjacent in memory, else NULL. */
char *vs__contiguous(const vs_memory *memory, const vs_set *set);

void vs__pack(vs_memory memory, const vs_set *set, void *packed);
void vs__unpack(vs_memory memory, const vs_set *set, const void *packed);
void vs__fill(vs_memory memory, const vs_set *set, const void *value);

/* Sets each point's element to op(element, its packed contribution). */
void vs__fold(vs_memory memory, const vs_set *set, const void *packed, vs_fold_function fold);

#endif
