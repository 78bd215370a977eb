/* What the workers do for each kind of step. A node's context is its record, and its job its step.
 */
#ifndef VS_EXEC_STEPS_H
#define VS_EXEC_STEPS_H

#include "exec/exec.h"

bool vs__run_task(vs_worker *worker, vs_node *node);
bool vs__run_local_step(vs_worker *worker, vs_node *node); /* any of the kinds not named here */
bool vs__run_send(vs_worker *worker, vs_node *node);
bool vs__run_receive(vs_worker *worker, vs_node *node);
bool vs__run_combine(vs_worker *worker, vs_node *node);

/* Finishes a step that had to wait for other ranks, or for children. */
void vs__step_finish(vs_worker *worker, vs_node *node);

static inline vs_caller vs__caller(vs_worker *worker) {
    return (vs_caller){worker, worker->index == 0};
}

static inline vs_buffer *vs__part_buffer(const vs_record *record, const vs_part *part) {
    return &(part->distance ? record->sources[part->source] : record)->buffers[part->slot];
}

static inline size_t vs__result_stride(const vs_shape *shape) {
    return vs__round_up(shape->result_size, VS_GRAIN);
}

/* Memory without which a step cannot keep its promise to other ranks. On one rank, NULL if there is
 * none, with everything halted; on several, that ends the job. */
void *vs__take_or_halt(vs_exec *exec, vs_worker *worker, size_t bytes);
void vs__halt_for_memory(vs_exec *exec);

#endif
