#include "check/verdict.h"

#include "geometry/order.h"

#include <stdio.h>

/* Random elements of fewer bytes would now and then look unset by chance. */
enum { UNMISTAKABLE_BYTES = 4 };

/* An element of a use. If `use` is past the uses, it is the task's result or status. */
typedef struct place {
    uint32_t use;
    size_t position;
} place;

static vs_point_text point_text(vs_checker *checker, const vs_task *task, place at) {
    vs_set *whole = vs__set_adopt(&checker->geometry, task->points[at.use]);
    const int64_t position = (int64_t)at.position;
    return vs__first_point_text(vs__set_slice(&checker->geometry, whole, position, position + 1));
}

/* Bytes that neither trial set are an element's padding, unless they are all of it. */
static bool unset(const vs_checker *checker, size_t byte) {
    return (unsigned char)checker->first.items[byte] == VS_UNSET_FIRST &&
           (unsigned char)checker->second.items[byte] == VS_UNSET_SECOND;
}

static bool agree(const vs_bytes *a, const vs_bytes *b, size_t start, size_t bytes) {
    return bytes == 0 || memcmp(a->items + start, b->items + start, bytes) == 0;
}

/* Finds the first thing that the two trials set differently. */
static bool find_difference(const vs_checker *checker, const vs_task *task, place *found) {
    size_t start = 0;
    for (uint32_t use = 0; use < task->shape->use_count; use++) {
        const size_t bytes = vs__output_bytes(task, use);
        const bool same = agree(&checker->first, &checker->second, start, bytes);
        for (size_t at = start; !same && at < start + bytes; at++) {
            if (checker->first.items[at] == checker->second.items[at] || unset(checker, at))
                continue;
            *found = (place){use, (at - start) / task->shape->uses[use].field->size};
            return true;
        }
        start += bytes;
    }
    return !agree(&checker->first, &checker->second, start, task->shape->result_size);
}

/* ---- Points that a write skipped ---- */

/* The positions, in a use, of the points that it leaves to no child. */
static vs_set *positions_owed(vs_checker *checker, const vs_task *task, uint32_t use) {
    vs_geometry *geometry = &checker->geometry;
    vs_set *whole = vs__set_adopt(geometry, task->points[use]);
    const size_t dims = (size_t)whole->dims;
    vs_ranges boxes = {0};
    VS_EACH (const vs_delegated, child, checker->delegated)
        for (size_t i = 0;
             child->field == task->shape->uses[use].field && i < child->points->count * dims; i++)
            VS_PUSH(&checker->heap, boxes, child->points->ranges[i]);
    vs_set *delegated = vs__set_from_boxes(geometry, whole->dims, boxes.items, boxes.count / dims);
    VS_DISCARD(&checker->heap, boxes);
    vs_set *owed = vs__set_subtract(geometry, whole, delegated);
    return owed ? vs__set_positions(geometry, owed, whole) : NULL;
}

static void check_all_set(vs_checker *checker, vs_task *task, uint32_t use, size_t start) {
    const size_t size = task->shape->uses[use].field->size;
    for (vs_rows row = vs__rows(positions_owed(checker, task, use)); vs__next_row(&row);)
        for (place at = {use, (size_t)row.start[0]}; row.length-- > 0; at.position++) {
            size_t byte = 0;
            while (byte < size && unset(checker, start + at.position * size + byte)) byte++;
            if (byte == size)
                vs__task_abort(task, VS_ERROR_CHECK,
                               "%s did not set point %s of %s; a write must set every point",
                               task->sequel ? "it and its children" : "it",
                               point_text(checker, task, at).text,
                               vs__use_text(task->shape, use).text);
        }
}

static void check_writes(vs_checker *checker, vs_task *task, size_t least_size) {
    size_t start = 0;
    for (uint32_t use = 0; use < task->shape->use_count; start += vs__output_bytes(task, use++)) {
        const vs_declared_use *declared = &task->shape->uses[use];
        if (declared->privilege == VS_WRITE && declared->field->size >= least_size &&
            !agree(&checker->first, &checker->second, start, vs__output_bytes(task, use)))
            check_all_set(checker, task, use, start);
    }
}

/* ---- What a difference comes from ---- */

/* Whether this trial gives other outputs, or another status, than the first did. */
static bool changes_outputs(vs_checker *checker, vs_task *task, vs_trial trial) {
    vs__trial_forget(task);
    vs__trial_run(checker, task, trial, &checker->later);
    return task->failure.status != checker->first_status ||
           !agree(&checker->first, &checker->later, 0, checker->first.count);
}

/* Halves the poisoned addresses until one element is left. */
static void blame_copy(vs_checker *checker, vs_task *task, const vs_private *copy) {
    const char *start = copy->enclosure->start;
    size_t size = copy->memory.size, lo = 0, hi = (size_t)VS_LAST(copy->enclosure->spans).hi / size;
    if (!changes_outputs(checker, task, (vs_trial){.from = start, .to = start + hi * size})) return;
    while (hi - lo > 1) {
        size_t middle = lo + (hi - lo) / 2;
        vs_trial lower = {.from = start, .to = start + middle * size};
        *(changes_outputs(checker, task, lower) ? &hi : &lo) = middle;
    }
    vs__task_abort(task, VS_ERROR_CHECK,
                   "what it computes depends on point %s, outside the region of %s",
                   vs__copy_point_text(task, copy, start + lo * size).text,
                   vs__use_text(task->shape, copy->use).text);
}

static _Noreturn void explain_difference(vs_checker *checker, vs_task *task, place at) {
    VS_EACH (const vs_private, copy, checker->copies) blame_copy(checker, task, copy);
    if (at.use < task->shape->use_count)
        vs__task_abort(
            task, VS_ERROR_CHECK,
            "what it leaves at point %s of %s depends on old values that a write is not given",
            point_text(checker, task, at).text, vs__use_text(task->shape, at.use).text);
    vs__task_abort(task, VS_ERROR_CHECK,
                   "its result depends on old values that a write is not given");
}

/* It is no error, since a task may return a time. Relaxed: the flag guards nothing else. */
static void warn_once_of_chance(const vs_shape *shape) {
    static atomic_flag warned = ATOMIC_FLAG_INIT;
    if (atomic_flag_test_and_set_explicit(&warned, memory_order_relaxed)) return;
    fprintf(stderr,
            "viewshed: task %s (%s:%d) gave different outputs from the same inputs, so its reads "
            "cannot be checked; does it use rand(), a clock, or a variable that is not set?\n",
            shape->name, shape->file ? shape->file : "", shape->line);
}

const vs_bytes *vs__run_trials(vs_checker *checker, vs_task *task) {
    vs__trial_run(checker, task, (vs_trial){0}, &checker->first);
    checker->first_status = task->failure.status;
    vs__trial_forget(task);
    vs__trial_run(checker, task, (vs_trial){.second = true}, &checker->second);
    if (checker->first_status && task->failure.status) return &checker->second;

    place at = {task->shape->use_count, 0};
    if (checker->first_status == task->failure.status) {
        const bool differ = find_difference(checker, task, &at);
        check_writes(checker, task, differ ? UNMISTAKABLE_BYTES : 1);
        if (!differ) return &checker->second;
    }
    if (!changes_outputs(checker, task, (vs_trial){0})) explain_difference(checker, task, at);
    warn_once_of_chance(task->shape);
    return &checker->later;
}
