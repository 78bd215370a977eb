#include "exec/task.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

_Thread_local vs_task *vs__running_task;

void vs__task_abort(vs_task *task, vs_status status, const char *format, ...) {
    va_list values;
    va_start(values, format);
    vs__describe_list(&task->failure, status, format, values);
    va_end(values);
    _longjmp(task->escape, 1);
}

void vs__task_open_buffers(vs_task *task) {
    const vs_shape *shape = task->shape;
    for (uint32_t i = 0; i < shape->use_count; i++) {
        if (!shape->uses[i].reduction) continue;
        vs_buffer *buffer = &task->buffers[shape->uses[i].buffer];
        int64_t volume = vs__set_volume(task->points[i]);
        *buffer = (vs_buffer){.bytes = (size_t)volume * shape->uses[i].field->size};
        atomic_init(&buffer->remaining, volume);
    }
}

VS_COLD _Noreturn static void no_room_to_reduce(vs_task *task, const vs_declared_use *use) {
    vs__task_abort(task, VS_ERROR_MEMORY, "out of memory for a buffer to reduce field '%s' in",
                   use->field->name);
}

void *vs__task_take_buffer(vs_task *task, const vs_declared_use *use) {
    vs_buffer *buffer = &task->buffers[use->buffer];
    buffer->data = vs__pool_take(&vs__workspace(task->worker)->pool, buffer->bytes);
    if (!buffer->data) no_room_to_reduce(task, use);
    return buffer->data;
}

/* A box is reduced into its buffer directly. Other regions get scratch that is laid out like their
 * bounds, of which only their own points are set, and later saved. */
static void open_reduction(vs_task *task, const vs_declared_use *use, const vs_set *points,
                           vs_memory *memory) {
    vs_pool *pool = &vs__workspace(task->worker)->pool;
    vs__memory_around(memory, use->field->size, points->bounds, points->dims);
    memory->data = vs__task_take_buffer(task, use);
    if (points->count > 1) memory->data = vs__pool_scratch(pool, use->buffer, memory, points);
    if (!memory->data) no_room_to_reduce(task, use);
    vs__fill(memory, points, use->reduction->identity);
}

static void prepare_buffers(vs_task *task) {
    const vs_shape *shape = task->shape;
    vs_workspace *workspace = vs__workspace(task->worker);
    vs__task_open_buffers(task);
    if (workspace->memory_count < shape->use_count) {
        vs_memory *more = realloc(workspace->memory, shape->use_count * sizeof *more);
        if (!more) vs__task_abort(task, VS_ERROR_MEMORY, "out of memory");
        workspace->memory = more;
        workspace->memory_count = shape->use_count;
    }
    for (uint32_t i = 0; i < shape->use_count; i++)
        if (shape->uses[i].reduction && task->points[i])
            open_reduction(task, &shape->uses[i], task->points[i], &workspace->memory[i]);
        else
            workspace->memory[i] = shape->uses[i].field->storage->memory;
    task->memory = workspace->memory;
}

static void save_buffers(vs_task *task) {
    const vs_shape *shape = task->shape;
    for (uint32_t i = 0; i < shape->use_count; i++)
        if (shape->uses[i].reduction && task->points[i] && task->points[i]->count > 1)
            vs__pack(&task->memory[i], task->points[i], task->buffers[shape->uses[i].buffer].data);
}

void vs__task_call_body(vs_task *task) {
    int status = task->shape->function(task);
    if (status && !task->failure.status)
        vs__describe(&task->failure, VS_ERROR_TASK, "it returned %d", status);
}

static void run_body(vs_task *task) {
    const vs_shape *shape = task->shape;
    const vs_checks *checks = vs__workspace(task->worker)->checks;
    if (checks && !shape->trusted) {
        checks->run(task);
        return;
    }
    if (shape->buffer_count) prepare_buffers(task);
    vs__task_call_body(task);
    if (shape->buffer_count) save_buffers(task);
}

void vs__name_failure(vs_failure *failure, const vs_shape *shape, int64_t piece) {
    vs_failure cause = *failure;
    char which[32] = "";
    if (shape->indexed) snprintf(which, sizeof which, ", piece %" PRId64, piece);
    if (shape->file)
        vs__describe(failure, cause.status, "task %s%s (%s:%d) failed: %s", shape->name, which,
                     shape->file, shape->line, cause.message);
    else
        vs__describe(failure, cause.status, "task %s%s failed: %s", shape->name, which,
                     cause.message);
    failure->piece = piece;
}

bool vs__task_run(vs_task *task) {
    task->memory = NULL;
    task->sequel = NULL;
    task->failure_order = task->piece;
    task->failure.status = VS_OK;
    vs__running_task = task;
    if (_setjmp(task->escape) == 0) run_body(task);
    vs__running_task = NULL;
    if (task->failure.status == VS_OK) return true;
    vs__name_failure(&task->failure, task->shape, task->piece);
    task->failure.piece = task->failure_order;
    return false;
}
