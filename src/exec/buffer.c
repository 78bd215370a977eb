#include "exec/buffer.h"

void vs__buffer_gather(const vs_buffer *buffer, const vs_set *positions, size_t size,
                       void *packed) {
    vs_memory memory = vs__packed_memory(buffer->data, size);
    vs__pack(&memory, positions, packed);
}

bool vs__buffer_fold(vs_pool *pool, const vs_buffer *buffer, const vs_set *positions,
                     const vs_memory *memory, const vs_set *points, vs_fold_function fold) {
    if (positions->count == 1) {
        vs__fold(memory, points,
                 (char *)buffer->data + (size_t)positions->bounds->lo * memory->size, fold);
        return true;
    }
    size_t bytes = (size_t)points->volume * memory->size;
    void *gathered = vs__pool_take(pool, bytes);
    if (!gathered) return false;
    vs__buffer_gather(buffer, positions, memory->size, gathered);
    vs__fold(memory, points, gathered, fold);
    vs__pool_give(pool, gathered, bytes);
    return true;
}

void vs__buffer_use_up(vs_pool *pool, vs_buffer *buffer, int64_t points) {
    /* Acq_rel: the last user frees the buffer only after the others have read it. */
    if (atomic_fetch_sub_explicit(&buffer->remaining, points, memory_order_acq_rel) != points)
        return;
    vs__pool_give(pool, buffer->data, buffer->bytes);
    buffer->data = NULL;
}
