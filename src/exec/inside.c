/* The public calls that a task's body makes. */
#include "exec/task.h"

#include <inttypes.h>
#include <stdio.h>

VS_COLD _Noreturn static void wrong_type(vs_task *task, const char *what, vs_type type, size_t size,
                                         vs_type asked_type, size_t asked_size) {
    vs__task_abort(task, VS_ERROR_TASK, "%s holds %s, but was asked for as %s", what,
                   vs__type_text(type, size).text, vs__type_text(asked_type, asked_size).text);
}

VS_COLD _Noreturn static void wrong_element(vs_task *task, int use, vs_type type, size_t size) {
    const vs_field *field = task->shape->uses[use].field;
    char what[VS_NAME_SIZE + 32];
    snprintf(what, sizeof what, "use %d, field '%s',", use, field->name);
    wrong_type(task, what, field->type, field->size, type, size);
}

static const vs_field *field_of(vs_task *task, int use) {
    if ((uint32_t)use >= task->shape->use_count)
        vs__task_abort(task, VS_ERROR_TASK,
                       "it asked for use %d, but its launch has %" PRIu32 " uses", use,
                       task->shape->use_count);
    return task->shape->uses[use].field;
}

static const vs_field *one_dimensional(vs_task *task, int use) {
    const vs_field *field = field_of(task, use);
    if (field->root->dims != 1)
        vs__task_abort(task, VS_ERROR_TASK,
                       "use %d, field '%s', is %d-D: take it with VS_VIEW and walk it by boxes",
                       use, field->name, field->root->dims);
    return field;
}

void *vs_task_data(vs_task *task, int use, vs_type type, size_t size) {
    const vs_field *field = one_dimensional(task, use);
    if (!vs__type_fits(field->type, field->size, type, size)) wrong_element(task, use, type, size);
    const vs_memory *memory = vs__task_memory(task, use);
    /* Point 0 may be far outside the field, so this is not pointer arithmetic. */
    uintptr_t origin = (uintptr_t)memory->data - (uintptr_t)memory->lo[0] * size;
    return (void *)origin; /* NOLINT(performance-no-int-to-ptr) */
}

vs_view vs_task_view(vs_task *task, int use, vs_type type, size_t size) {
    const vs_field *field = field_of(task, use);
    if (!vs__type_fits(field->type, field->size, type, size)) wrong_element(task, use, type, size);
    return vs__memory_view(vs__task_memory(task, use), task->points[use], field->root->dims);
}

vs_runs vs_task_runs(vs_task *task, int use) {
    static const vs_range none[1];
    one_dimensional(task, use);
    const vs_set *points = task->points[use];
    return points ? (vs_runs){points->ranges, points->ranges + points->count}
                  : (vs_runs){none, none};
}

int64_t vs_task_box_count(vs_task *task, int use) {
    field_of(task, use);
    return task->points[use] ? (int64_t)task->points[use]->count : 0;
}

vs_box vs_task_box(vs_task *task, int use, int64_t index) {
    int64_t count = vs_task_box_count(task, use);
    if (index < 0 || index >= count)
        vs__task_abort(task, VS_ERROR_TASK,
                       "it asked for box %" PRId64 " of use %d, which has %" PRId64 " boxes", index,
                       use, count);
    const vs_set *points = task->points[use];
    return vs__box_of(points->ranges + index * points->dims, points->dims);
}

vs_box vs_task_bounds(vs_task *task, int use) {
    int dims = field_of(task, use)->root->dims;
    return vs__set_bounds(task->points[use], dims);
}

int64_t vs_task_piece(const vs_task *task) { return task->piece; }

const void *vs_task_arguments(vs_task *task, size_t size) {
    if (size != task->argument_size)
        vs__task_abort(task, VS_ERROR_TASK,
                       "it asked for %zu bytes of arguments, but its launch gave %zu", size,
                       task->argument_size);
    return task->arguments;
}

const void *vs_task_input(vs_task *task, int input, vs_type type, size_t size) {
    if ((uint32_t)input >= task->shape->input_count)
        vs__task_abort(task, VS_ERROR_TASK,
                       "it asked for input %d, but its launch has %" PRIu32 " input futures", input,
                       task->shape->input_count);
    const vs_future *future = task->inputs[input];
    if (!vs__type_fits(future->type, future->size, type, size))
        wrong_type(task, "an input future", future->type, future->size, type, size);
    return future->value;
}

void *vs_task_result(vs_task *task, vs_type type, size_t size) {
    const vs_shape *shape = task->shape;
    if (!shape->has_result)
        vs__task_abort(task, VS_ERROR_TASK, "it set a result, but its launch has no vs_returns");
    if (!vs__type_fits(shape->result_type, shape->result_size, type, size))
        wrong_type(task, "the result", shape->result_type, shape->result_size, type, size);
    return task->result;
}

int vs_task_fail(vs_task *task, const char *format, ...) {
    va_list values;
    va_start(values, format);
    vs__describe_list(&task->failure, VS_ERROR_TASK, format ? format : "it gave no reason", values);
    va_end(values);
    return 1;
}
