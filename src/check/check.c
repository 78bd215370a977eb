#include "check/check.h"

#include "check/identity.h"
#include "check/verdict.h"
#include "geometry/order.h"

void vs__check_delegate(vs_task *task, const vs_field *field, const vs_set *points) {
    vs_checker *checker = vs__workspace(task->worker)->checker;
    if (checker && points)
        VS_PUSH(&checker->heap, checker->delegated, (vs_delegated){field, points});
}

static void publish(vs_task *task, const char *outputs) {
    for (uint32_t i = 0; i < task->shape->use_count; i++) {
        const vs_declared_use *use = &task->shape->uses[i];
        size_t bytes = vs__output_bytes(task, i);
        if (bytes == 0) continue;
        if (use->reduction)
            memcpy(task->buffers[use->buffer].data, outputs, bytes);
        else
            vs__unpack(&use->field->storage->memory, task->points[i], outputs);
        outputs += bytes;
    }
}

static void try_and_publish(vs_checker *checker, vs_task *task) {
    /* Before the body, since a child that it spawns notes where its own buffer is to be folded. */
    for (uint32_t i = 0; i < task->shape->use_count; i++)
        if (task->shape->uses[i].reduction && task->points[i])
            vs__task_take_buffer(task, &task->shape->uses[i]);
    vs__trials_begin(checker, task);
    /* A task that fails by itself still leaves what it wrote, as it does unchecked. */
    publish(task, vs__run_trials(checker, task)->items);
    if (!task->failure.status) vs__check_output_identities(task);
}

static void clear_checker(vs_checker *checker) {
    vs__enclosures_return(&checker->heap, &checker->enclosures, true);
    vs__heap_clear(&checker->heap);
    *checker = (vs_checker){.geometry.heap = &checker->heap};
}

static void run_checked(vs_task *task) {
    vs_checker *checker = vs__workspace(task->worker)->checker;
    vs_guard guard;
    vs__task_open_buffers(task);
    checker->heap.guard = NULL; /* the last task may have left by its own longjmp */
    if (VS_TRY(&checker->heap, &guard)) {
        try_and_publish(checker, task);
        return;
    }
    clear_checker(checker);
    vs__task_abort(task, guard.failure.status, "%s", guard.failure.message);
}

void vs__check_start(vs_exec *exec) {
    static const vs_checks checks = {run_checked, vs__check_fold_identity};
    vs_checker *checkers =
        vs__allocate_zeroed(exec->forest->heap, (size_t)exec->sched.count * sizeof *checkers);
    for (int i = 0; i < exec->sched.count; i++) {
        checkers[i].geometry.heap = &checkers[i].heap;
        exec->workspaces[i].checker = &checkers[i];
        exec->workspaces[i].checks = &checks;
    }
    vs__sched_shuffle(&exec->sched);
    vs__catch_faults(true);
}

void vs__check_stop(vs_exec *exec) {
    if (exec->sched.count == 0 || !exec->workspaces->checker) return;
    for (int i = 0; i < exec->sched.count; i++) clear_checker(exec->workspaces[i].checker);
    vs__catch_faults(false);
}
