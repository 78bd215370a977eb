/* Comparing a task's trials, and naming what it did wrong. */
#include "check/check.h"

#include "check/identity.h"
#include "check/trial.h"
#include "geometry/order.h"

static void no_ending(vs_worker *worker, void *context, const vs_failure *failure) {
    (void)worker, (void)context, (void)failure;
}

/* Each trial spawns the children anew, and only the last one's may run. */
static void forget_trial(vs_task *task) {
    task->failure.status = VS_ERROR_CHECK;
    if (task->sequel) task->sequel->start(task->sequel, task, no_ending, NULL);
    task->sequel = NULL;
    task->failure.status = VS_OK;
}

static bool unset(char first, char second) {
    return (unsigned char)first == VS_UNSET_FIRST && (unsigned char)second == VS_UNSET_SECOND;
}

/* Whether running with this trial gives other outputs, or another status, than the first did. */
static bool changes_outputs(vs_checker *checker, vs_task *task, vs_trial trial, vs_status status) {
    const vs_bytes *first = &checker->outputs[0], *again = &checker->outputs[2];
    forget_trial(task);
    vs__trial_run(checker, task, trial, &checker->outputs[2]);
    return task->failure.status != status ||
           (first->count && memcmp(first->items, again->items, first->count) != 0);
}

/* Halves the poisoned addresses until one element is left. */
static void blame_copy(vs_checker *checker, vs_task *task, const vs_private *copy,
                       vs_status status) {
    const char *start = copy->enclosure->start;
    size_t size = copy->memory.size, lo = 0, hi = (size_t)VS_LAST(copy->enclosure->spans).hi / size;
    if (!changes_outputs(checker, task, (vs_trial){.from = start, .to = start + hi * size}, status))
        return;
    while (hi - lo > 1) {
        size_t middle = lo + (hi - lo) / 2;
        vs_trial lower = {.from = start, .to = start + middle * size};
        *(changes_outputs(checker, task, lower, status) ? &hi : &lo) = middle;
    }
    vs__task_abort(task, VS_ERROR_CHECK,
                   "what it computes depends on point %s, outside the region of %s",
                   vs__address_text(&copy->memory, task->shape->uses[copy->use].field->root->dims,
                                    start + lo * size)
                       .text,
                   vs__use_text(task->shape, copy->use).text);
}

static vs_point_text point_at_position(vs_checker *checker, const vs_set *points, size_t position) {
    vs_set *whole = vs__set_adopt(&checker->geometry, points);
    return vs__first_point_text(
        vs__set_slice(&checker->geometry, whole, (int64_t)position, (int64_t)position + 1));
}

/* The two trials differed: at this element of a use, or if that is past the uses, in their result
 * or status. A body that differs from run to run with the same poison cannot be judged. */
static void explain_difference(vs_checker *checker, vs_task *task, uint32_t use, size_t position,
                               vs_status status) {
    if (changes_outputs(checker, task, (vs_trial){0}, status)) return;
    VS_EACH (const vs_private, copy, checker->copies) blame_copy(checker, task, copy, status);
    if (use < task->shape->use_count)
        vs__task_abort(
            task, VS_ERROR_CHECK,
            "what it leaves at point %s of %s depends on old values that a write is not given",
            point_at_position(checker, task->points[use], position).text,
            vs__use_text(task->shape, use).text);
    vs__task_abort(task, VS_ERROR_CHECK,
                   "its result depends on old values that a write is not given");
}

/* The first element that the trials left different, or `count`. Bytes that neither trial set are an
 * element's padding, unless they are all of it. */
static size_t first_difference(const char *first, const char *second, size_t count, size_t size,
                               bool may_skip, bool *skipped) {
    if (count == 0 || memcmp(first, second, count * size) == 0) return count;
    for (size_t element = 0; element < count; element++, first += size, second += size) {
        size_t unset_bytes = 0, different_bytes = 0;
        for (size_t at = 0; at < size; at++) {
            unset_bytes += unset(first[at], second[at]);
            different_bytes += first[at] != second[at];
        }
        *skipped = unset_bytes == size && !may_skip;
        if (*skipped || different_bytes > unset_bytes) return element;
    }
    return count;
}

/* Returns the outputs of the last trial run. */
static const vs_bytes *compare_trials(vs_checker *checker, vs_task *task, vs_status status) {
    const vs_shape *shape = task->shape;
    const char *first = checker->outputs[0].items, *second = checker->outputs[1].items;
    size_t at = 0;
    if (status && task->failure.status) return NULL;
    for (uint32_t use = 0; status == task->failure.status && use < shape->use_count; use++) {
        if (shape->uses[use].privilege == VS_READ || !task->points[use]) continue;
        size_t count = (size_t)task->points[use]->volume, size = shape->uses[use].field->size;
        bool skipped = false, may_skip = task->sequel || shape->uses[use].privilege != VS_WRITE;
        size_t position =
            first_difference(first + at, second + at, count, size, may_skip, &skipped);
        at += count * size;
        if (position == count) continue;
        if (skipped)
            vs__task_abort(task, VS_ERROR_CHECK,
                           "it did not set point %s of %s; a write must set every point",
                           point_at_position(checker, task->points[use], position).text,
                           vs__use_text(shape, use).text);
        explain_difference(checker, task, use, position, status);
        return &checker->outputs[2];
    }
    if (status == task->failure.status &&
        (!shape->result_size || !memcmp(first + at, second + at, shape->result_size)))
        return &checker->outputs[1];
    explain_difference(checker, task, shape->use_count, 0, status);
    return &checker->outputs[2];
}

static void publish(vs_task *task, const char *outputs) {
    for (uint32_t i = 0; i < task->shape->use_count; i++) {
        const vs_declared_use *use = &task->shape->uses[i];
        size_t bytes = (size_t)vs__set_volume(task->points[i]) * use->field->size;
        if (use->privilege == VS_READ || bytes == 0) continue;
        if (use->reduction)
            memcpy(task->buffers[use->buffer].data, outputs, bytes);
        else
            vs__unpack(use->field->storage->memory, task->points[i], outputs);
        outputs += bytes;
    }
}

static void judge(vs_checker *checker, vs_task *task) {
    /* Before the body, since a child that it spawns notes where its own buffer is to be folded. */
    for (uint32_t i = 0; i < task->shape->use_count; i++)
        if (task->shape->uses[i].reduction && task->points[i])
            vs__task_take_buffer(task, &task->shape->uses[i]);
    vs__trials_begin(checker, task);
    vs__trial_run(checker, task, (vs_trial){0}, &checker->outputs[0]);
    vs_status status = task->failure.status;
    forget_trial(task);
    vs__trial_run(checker, task, (vs_trial){.second = true}, &checker->outputs[1]);
    const vs_bytes *outputs = compare_trials(checker, task, status);
    /* A task that fails by itself still leaves what it wrote, as it does unchecked. */
    publish(task, (outputs ? outputs : &checker->outputs[1])->items);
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
        judge(checker, task);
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
