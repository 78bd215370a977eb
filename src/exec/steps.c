/* The steps that stay on this rank: tasks, folds, and giving memory back. */
#include "exec/steps.h"

#include "exec/brief.h"

void vs__halt_for_memory(vs_exec *exec) {
    static const vs_failure no_memory = {.status = VS_ERROR_MEMORY,
                                         .message = "out of memory while moving data"};
    if (exec->net->transport) vs__transport_abort(exec->net->transport, no_memory.message);
    vs__failures_halt(&exec->failures, &no_memory);
}

void *vs__take_or_halt(vs_exec *exec, vs_worker *worker, size_t bytes) {
    void *block = vs__pool_take(&vs__workspace(worker)->pool, bytes);
    if (!block) vs__halt_for_memory(exec);
    return block;
}

VS_COLD static void check_fold(vs_workspace *workspace, const vs_record *record,
                               const vs_part *part) {
    const vs_record *holder = part->distance ? record->sources[part->source] : record;
    vs_failures *failures = &record->exec->failures;
    vs_failure failure;
    if (part->remote || workspace->checks->fold(&workspace->pool, holder->plan->shape, part->piece,
                                                part->use, part->points, &failure))
        return;
    failure.launch = holder->launch;
    vs__poison_set(failures, part->field, part->points, vs__failure_log(failures, &failure));
}

static void use_parts(vs_worker *worker, const vs_record *record, const vs_step *step) {
    vs_pool *pool = &vs__workspace(worker)->pool;
    for (uint32_t i = 0; i < step->part_count; i++) {
        const vs_part *part = &record->plan->parts.items[step->first_part + i];
        vs_buffer *buffer = vs__part_buffer(record, part);
        if (vs__workspace(worker)->checks && step->kind != VS_STEP_DROP)
            check_fold(vs__workspace(worker), record, part);
        if (step->kind != VS_STEP_DROP && buffer->failure)
            vs__poison_set(&record->exec->failures, part->field, part->points, buffer->failure);
        else if (step->kind != VS_STEP_DROP &&
                 !vs__buffer_fold(pool, buffer, part->positions, &part->field->storage->memory,
                                  part->points, part->reduction->fold))
            vs__halt_for_memory(record->exec);
        vs__buffer_use_up(pool, buffer, part->points->volume);
    }
}

bool vs__run_local_step(vs_worker *worker, vs_node *node) {
    const vs_record *record = node->context;
    const vs_step *step = node->job;
    use_parts(worker, record, step);
    if (step->kind == VS_STEP_TRIM) vs__storage_trim(step->field->storage, step->points);
    if (step->kind != VS_STEP_UNMAP) return true;
    vs__storage_unmap(step->field->storage);
    if (vs__any_failure(&record->exec->failures))
        vs__poison_set(&record->exec->failures, step->field, step->points, NULL);
    return true;
}

/* The earliest failure to have reached anything that the task needs. */
VS_COLD static const vs_failure *cause_to_skip(vs_exec *exec, const vs_step *step,
                                               const vs_task *task) {
    vs_failures *failures = &exec->failures;
    const vs_shape *shape = task->shape;
    /* No data has been brought, so only the points owned here, the step's, are up to date. */
    if (shape->purpose == VS_TO_SETTLE && exec->forest->ranks > 1)
        return vs__poison_find(failures, shape->uses->field, step->points);
    const vs_failure *cause = vs__poison_find(failures, NULL, NULL);
    for (uint32_t i = 0; i < shape->input_count; i++)
        cause = vs__earlier(cause, task->inputs[i]->failure);
    for (uint32_t i = 0; i < shape->use_count; i++)
        if (shape->uses[i].privilege == VS_READ || shape->uses[i].privilege == VS_READ_WRITE)
            cause = vs__earlier(cause,
                                vs__poison_find(failures, shape->uses[i].field, task->points[i]));
    return cause;
}

/* Spoils all that a failed or skipped task should have made; a good write makes points good. */
VS_COLD static void pass_on(vs_record *record, const vs_step *step, const vs_failure *failure) {
    vs_failures *failures = &record->exec->failures;
    const vs_shape *shape = record->plan->shape;
    for (uint32_t i = 0; i < shape->use_count; i++) {
        const vs_declared_use *use = &shape->uses[i];
        if (use->mode == VS_MODE_WRITE)
            vs__poison_set(failures, use->field, shape->points[step->task * shape->use_count + i],
                           failure);
        if (use->reduction)
            record->buffers[step->task * shape->buffer_count + use->buffer].failure = failure;
    }
    if (failure) vs__failure_merge(failures, &record->failure, failure);
}

VS_COLD static const vs_failure *log_failure(const vs_record *record, const vs_failure *failure) {
    vs_failure dated = *failure;
    dated.launch = record->launch;
    return vs__failure_log(&record->exec->failures, &dated);
}

static void family_ended(vs_worker *worker, void *context, const vs_failure *failure) {
    vs_node *node = context;
    vs_record *record = node->context;
    if (failure || vs__any_failure(&record->exec->failures))
        pass_on(record, node->job, failure ? log_failure(record, failure) : NULL);
    vs__step_finish(worker, node);
}

static void show_running(vs_workspace *workspace, const vs_task *task) {
    atomic_store_explicit(&workspace->running_name, task->shape->name, memory_order_relaxed);
    atomic_store_explicit(&workspace->running_file, task->shape->file, memory_order_relaxed);
    atomic_store_explicit(&workspace->running_line, task->shape->line, memory_order_relaxed);
    atomic_store_explicit(&workspace->running_piece, task->piece, memory_order_relaxed);
}

bool vs__run_task(vs_worker *worker, vs_node *node) {
    vs_record *record = node->context;
    const vs_step *step = node->job;
    const vs_shape *shape = record->plan->shape;
    vs_failures *failures = &record->exec->failures;
    if (step->part_count) use_parts(worker, record, step);

    vs_task task; /* not cleared: most of it is room for a message */
    task.worker = worker;
    task.shape = shape;
    task.points = shape->points + (size_t)step->task * shape->use_count;
    task.buffers = record->buffers + (size_t)step->task * shape->buffer_count;
    task.piece = shape->here.items[step->task];
    task.arguments = record->values.arguments;
    task.argument_size = record->values.argument_size;
    task.inputs = record->values.inputs;
    task.result = record->results + step->task * vs__result_stride(shape);
    task.context = record->values.context;

    const vs_failure *cause =
        vs__any_failure(failures) ? cause_to_skip(record->exec, step, &task) : NULL;
    if (cause && (!shape->regardless || vs__poison_find(failures, NULL, NULL))) {
        vs__task_open_buffers(&task);
        pass_on(record, step, cause);
        return true;
    }
    vs_workspace *workspace = vs__workspace(worker);
    show_running(workspace, &task);
    bool succeeded = record->exec->paced ? vs__run_paced(&task) : vs__task_run(&task);
    atomic_store_explicit(&workspace->running_name, NULL, memory_order_relaxed);
    if (task.sequel) {
        task.sequel->start(task.sequel, &task, family_ended, node);
        return false;
    }
    if (!succeeded) cause = vs__earlier(cause, log_failure(record, &task.failure));
    if (vs__any_failure(failures)) pass_on(record, step, cause);
    return true;
}
