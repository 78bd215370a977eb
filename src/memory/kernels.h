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

/* The same over a set's bounds, in place, and with no data yet. */
static inline void vs__memory_around(vs_memory *memory, size_t size, const vs_range *bounds,
                                     int dims) {
    memory->size = size;
    int64_t stride = 1;
    for (int axis = dims - 1; axis >= 0; axis--) {
        memory->lo[axis] = bounds[axis].lo;
        memory->stride[axis] = stride;
        if (axis > 0) stride *= VS_MOST(bounds[axis].hi - bounds[axis].lo, 1);
    }
}

/* A packed array, as 1-D memory indexed by position. */
static inline vs_memory vs__packed_memory(void *data, size_t size) {
    return (vs_memory){.data = data, .size = size, .stride = {1}};
}

/* In bytes. */
static inline size_t vs__memory_offset(const vs_memory *memory, const int64_t *point, int dims) {
    int64_t offset = 0;
    for (int axis = 0; axis < dims; axis++)
        offset += (point[axis] - memory->lo[axis]) * memory->stride[axis];
    return (size_t)offset * memory->size;
}

static inline char *vs__memory_at(const vs_memory *memory, const int64_t *point, int dims) {
    return memory->data + vs__memory_offset(memory, point, dims);
}

vs_view vs__memory_view(const vs_memory *memory, const vs_set *set, int dims);

/* The set's first element if its elements are adjacent in memory, else NULL. */
char *vs__contiguous(const vs_memory *memory, const vs_set *set);

void vs__pack(const vs_memory *memory, const vs_set *set, void *packed);
void vs__unpack(const vs_memory *memory, const vs_set *set, const void *packed);
void vs__fill(const vs_memory *memory, const vs_set *set, const void *value);

/* Sets each point's element to op(element, its packed contribution). */
void vs__fold(const vs_memory *memory, const vs_set *set, const void *packed,
              vs_fold_function fold);

#endif
