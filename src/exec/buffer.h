/* Reduction buffers, once their tasks have filled them. */
#ifndef VS_EXEC_BUFFER_H
#define VS_EXEC_BUFFER_H

#include "memory/pool.h"

/* A task's contributions to one reducing use, packed. The last part to be used up frees it. */
typedef struct vs_buffer {
    void *data;
    size_t bytes;
    _Atomic int64_t remaining; /* points */
    const vs_failure *failure; /* that spoiled it */
} vs_buffer;

/* Copies out its elements, of this size, at `positions`. */
void vs__buffer_gather(const vs_buffer *buffer, const vs_set *positions, size_t size, void *packed);

/* Folds the buffer's elements at `positions` into `points`. False if there was no memory. */
bool vs__buffer_fold(vs_pool *pool, const vs_buffer *buffer, const vs_set *positions,
                     const vs_memory *memory, const vs_set *points, vs_fold_function fold);

/* Says that this many of the buffer's points are no longer needed. */
void vs__buffer_use_up(vs_pool *pool, vs_buffer *buffer, int64_t points);

#endif
