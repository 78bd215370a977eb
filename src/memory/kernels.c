#include "memory/kernels.h"

#include "geometry/order.h"

#define INLINED __attribute__((always_inline)) static inline

enum { BATCH_BYTES = 2048, BATCH_ALIGNMENT = 64, FILL_BLOCK_BYTES = 4096, PREFETCH_POINTS = 48 };

typedef enum motion { PACK, UNPACK, FILL } motion;

vs_memory vs__memory_over(void *data, size_t size, vs_box box) {
    vs_range bounds[VS_MAX_DIMS] = {{0}};
    for (int axis = 0; axis < box.dims; axis++)
        bounds[axis] = (vs_range){box.lo[axis], box.hi[axis]};
    vs_memory memory = {.data = data};
    vs__memory_around(&memory, size, bounds, box.dims);
    return memory;
}

vs_view vs__memory_view(const vs_memory *memory, const vs_set *set, int dims) {
    vs_view view = {.data = memory->data, .box = vs__set_bounds(set, dims)};
    if (set) view.data = vs__memory_at(memory, view.box.lo, dims);
    memcpy(view.stride, memory->stride, sizeof view.stride);
    return view;
}

char *vs__contiguous(const vs_memory *memory, const vs_set *set) {
    int64_t first[VS_MAX_DIMS], last[VS_MAX_DIMS];
    for (int axis = 0; axis < set->dims; axis++) {
        first[axis] = set->ranges[axis].lo;
        last[axis] = set->ranges[(set->count - 1) * (size_t)set->dims + (size_t)axis].hi - 1;
    }
    char *start = vs__memory_at(memory, first, set->dims);
    size_t span = (size_t)(vs__memory_at(memory, last, set->dims) - start);
    return span == (size_t)(set->volume - 1) * memory->size ? start : NULL;
}

/* Copies what is filled already, in blocks that stay in cache. */
static void fill_run(char *run, size_t bytes, const char *value, size_t size) {
    if (size == 1 || memcmp(value, value + 1, size - 1) == 0) {
        memset(run, *value, bytes);
        return;
    }
    memcpy(run, value, size);
    for (size_t done = size, block = size; done < bytes;) {
        size_t count = VS_LEAST(block, bytes - done);
        memcpy(run + done, run, count);
        done += count;
        if (block < FILL_BLOCK_BYTES) block = done;
    }
}

INLINED void move_run(motion how, char *run, char *packed, size_t bytes, size_t size) {
    if (how == PACK)
        memcpy(packed, run, bytes);
    else if (how == UNPACK || bytes == size)
        memcpy(run, packed, bytes);
    else
        fill_run(run, bytes, packed, size);
}

INLINED void move_each(motion how, char *first, const uint32_t *offsets, size_t count, char *packed,
                       size_t size) {
    for (size_t i = 0; i < count; i++) {
        /* Loads that miss the cache overlap by themselves; stores queue up. */
        if (how == FILL && i + PREFETCH_POINTS < count)
            __builtin_prefetch(first + offsets[i + PREFETCH_POINTS] * size, 1);
        move_run(how, first + offsets[i] * size, how == FILL ? packed : packed + i * size, size,
                 size);
    }
}

/* With the size a constant, each copy is one load and one store. */
INLINED void move_scattered(motion how, char *first, const uint32_t *offsets, size_t count,
                            char *packed, size_t size) {
    switch (size) {
    case 4: move_each(how, first, offsets, count, packed, 4); break;
    case 8: move_each(how, first, offsets, count, packed, 8); break;
    case 16: move_each(how, first, offsets, count, packed, 16); break;
    default: move_each(how, first, offsets, count, packed, size);
    }
}

INLINED void move(motion how, const vs_memory *memory, const vs_set *set, char *packed) {
    if (!set) return;
    size_t size = memory->size;
    const uint32_t *offsets = vs__set_flat_list(set);
    if (offsets) {
        move_scattered(how, vs__memory_at(memory, &set->bounds->lo, 1), offsets,
                       (size_t)set->volume, packed, size);
        return;
    }
    char *whole = vs__contiguous(memory, set);
    if (whole) {
        move_run(how, whole, packed, (size_t)set->volume * size, size);
        return;
    }
    for (vs_rows row = vs__rows(set); vs__next_row(&row);) {
        size_t bytes = (size_t)row.length * size;
        move_run(how, vs__memory_at(memory, row.start, set->dims), packed, bytes, size);
        if (how != FILL) packed += bytes;
    }
}

void vs__pack(const vs_memory *memory, const vs_set *set, void *packed) {
    move(PACK, memory, set, packed);
}

void vs__unpack(const vs_memory *memory, const vs_set *set, const void *packed) {
    move(UNPACK, memory, set, (char *)packed);
}

void vs__fill(const vs_memory *memory, const vs_set *set, const void *value) {
    move(FILL, memory, set, (char *)value);
}

/* Operators take arrays, so scattered elements are gathered, folded and put back in batches. */
static void fold_scattered(char *first, const uint32_t *offsets, size_t count, const char *packed,
                           size_t size, vs_fold_function fold) {
    _Alignas(BATCH_ALIGNMENT) char batch[BATCH_BYTES];
    for (size_t done = 0, most = count * size <= BATCH_BYTES ? count : BATCH_BYTES / size;
         done < count; done += most) {
        size_t now = VS_LEAST(most, count - done);
        move_scattered(PACK, first, offsets + done, now, batch, size);
        fold(batch, packed + done * size, now);
        move_scattered(UNPACK, first, offsets + done, now, batch, size);
    }
}

void vs__fold(const vs_memory *memory, const vs_set *set, const void *packed,
              vs_fold_function fold) {
    if (!set) return;
    const char *next = packed;
    const uint32_t *offsets = vs__set_flat_list(set);
    if (offsets && memory->size <= BATCH_ALIGNMENT) {
        fold_scattered(vs__memory_at(memory, &set->bounds->lo, 1), offsets, (size_t)set->volume,
                       next, memory->size, fold);
        return;
    }
    for (vs_rows row = vs__rows(set); vs__next_row(&row); next += (size_t)row.length * memory->size)
        fold(vs__memory_at(memory, row.start, set->dims), next, (size_t)row.length);
}
