/* The body of every task: compare what it is given with the oracle, then store what that says. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "tasks.h"

enum { NAP_MICROSECONDS = 300 };

typedef struct arguments {
    launch *launch;
    uint8_t filler[LONG_ARGUMENT_BYTES]; /* only in long arguments */
} arguments;

typedef struct running {
    vs_task *handle;
    task *task;
    world *world;
    vs_view views[MAX_USES];
    char name[48];
} running;

static bool has_only_points_of(vs_box box, const set *points) {
    for (int i = 0, volume = box_volume(box); i < volume; i++) {
        int64_t at[VS_MAX_DIMS] = {0};
        box_point(box, i, at);
        if (!box_has(points->space->box, at) || !points->has[box_number(points->space->box, at)])
            return false;
    }
    return true;
}

static bool has_right_boxes(vs_task *handle, int index, const set *points) {
    int total = 0;
    for (int64_t i = 0; i < vs_task_box_count(handle, index); i++) {
        vs_box box = vs_task_box(handle, index, i);
        if (!has_only_points_of(box, points)) return false;
        total += box_volume(box);
    }
    return total == points->count && box_equal(set_bounds(points), vs_task_bounds(handle, index));
}

static bool has_right_runs(const running *run, int index, const set *points) {
    const field *field = run->task->launch->uses[index].field;
    int64_t size = (int64_t)field->element->size;
    uintptr_t data =
        (uintptr_t)vs_task_data(run->handle, index, field->element->type, (size_t)size);
    int seen = 0;
    VS_FOR_POINTS (point, run->handle, index) {
        if (seen == points->count || point != points->space->box.lo[0] + points->points[seen])
            return false;
        if (data + (uintptr_t)(point * size) !=
            (uintptr_t)view_at(run->views[index], field, points->points[seen++]))
            return false;
    }
    return seen == points->count;
}

static bool open_use(running *run, int index) {
    const element *element = run->task->launch->uses[index].field->element;
    const set *points = run->task->visits[index].points;
    run->views[index] = vs_task_view(run->handle, index, element->type, element->size);
    bool right =
        has_right_boxes(run->handle, index, points) &&
        (points->space->box.dims > 1 || has_right_runs(run, index, points)) &&
        (points->count == 0 || (uintptr_t)run->views[index].data % element->alignment == 0);
    if (!right)
        mismatch(run->world, "%s has the wrong points or memory in use %d", run->name, index);
    return right;
}

static void expect_values(const running *run, int index, const uint8_t *expected) {
    const field *field = run->task->launch->uses[index].field;
    const set *points = run->task->visits[index].points;
    for (int i = 0; i < points->count; i++)
        expect_value(run->world, run->name, field, points->points[i],
                     view_at(run->views[index], field, points->points[i]),
                     expected + (size_t)i * field->element->size);
}

static void expect_identities(const running *run, int index) {
    const use *use = &run->task->launch->uses[index];
    const visit *visit = &run->task->visits[index];
    const element *element = use->field->element;
    uint8_t value[LARGEST_ELEMENT];
    memcpy(value, visit->before, element->size);
    for (int i = 0; i < visit->points->count; i++)
        fold_value(element, use->op, value,
                   view_at(run->views[index], use->field, visit->points->points[i]));
    if (memcmp(value, visit->before, element->size) != 0)
        mismatch(run->world, "%s does not start from identities in use %d", run->name, index);
}

static void store_values(const running *run, int index) {
    const field *field = run->task->launch->uses[index].field;
    const visit *visit = &run->task->visits[index];
    size_t size = field->element->size;
    for (int i = 0; i < visit->points->count; i++)
        memcpy(view_at(run->views[index], field, visit->points->points[i]),
               visit->after + (size_t)i * size, size);
}

static void work_on_uses(running *run) {
    const task *task = run->task;
    const launch *launch = task->launch;
    for (int i = 0; i < launch->use_count; i++)
        if (!open_use(run, i)) return;
    for (int i = 0; i < launch->use_count; i++) {
        if (reads(launch->uses[i].privilege)) expect_values(run, i, task->visits[i].before);
        if (launch->uses[i].privilege == VS_REDUCE) expect_identities(run, i);
    }
    if (task->slow) usleep(NAP_MICROSECONDS);
    for (int i = 0; i < launch->use_count; i++)
        if (launch->uses[i].privilege != VS_READ) store_values(run, i);
    for (int i = 0; i < launch->use_count; i++) expect_values(run, i, task->visits[i].after);
}

static void work_on_futures(const running *run) {
    const launch *launch = run->task->launch;
    for (int i = 0; i < launch->input_count; i++) {
        const element *element = launch->inputs[i]->element;
        if (memcmp(vs_task_input(run->handle, i, element->type, element->size),
                   launch->inputs[i]->value, element->size) != 0)
            mismatch(run->world, "%s has the wrong value in input %d", run->name, i);
    }
    if (launch->result != NULL)
        memcpy(vs_task_result(run->handle, launch->result->type, launch->result->size),
               run->task->result, launch->result->size);
}

/* Relaxed, so that stamps order nothing and hide no race from ThreadSanitizer. */
static void stamp(world *world, atomic_int *latest) {
    int now = atomic_fetch_add_explicit(&world->clock, 1, memory_order_relaxed) + 1;
    int seen = atomic_load_explicit(latest, memory_order_relaxed);
    while (seen < now && !atomic_compare_exchange_weak_explicit(
                             latest, &seen, now, memory_order_relaxed, memory_order_relaxed)) {
    }
}

static int run_task(vs_task *handle, const launch *launch) {
    task *task = &launch->tasks[vs_task_piece(handle)];
    running run = {.handle = handle, .task = task, .world = launch->world};
    snprintf(run.name, sizeof run.name, "piece %d of launch #%d", task->piece, launch->number);
    atomic_fetch_add_explicit(&task->runs, 1, memory_order_relaxed);
    stamp(run.world, &task->started);
    if (task->skipped) mismatch(run.world, "%s runs, though it needs spoilt data", run.name);
    work_on_uses(&run);
    work_on_futures(&run);
    for (int i = 0; i < task->child_count; i++) submit(task->children[i], handle);
    stamp(run.world, &task->ancestor->ended);
    return task->fails ? vs_task_fail(handle, "planned failure #%d.", launch->number) : 0;
}

static int short_body(vs_task *handle) {
    return run_task(handle,
                    *(launch *const *)vs_task_arguments(handle, offsetof(arguments, filler)));
}

static int long_body(vs_task *handle) {
    const arguments *given = VS_ARGS_OF(arguments, handle);
    for (int i = 0; i < LONG_ARGUMENT_BYTES; i++)
        if (given->filler[i] != (uint8_t)given->launch->number)
            mismatch(given->launch->world, "launch #%d has wrong arguments", given->launch->number);
    return run_task(handle, given->launch);
}

static vs_clause use_clause(world *world, const use *use, vs_task *parent) {
    vs_field *field = parent != NULL ? vs_task_field(parent, use->parent_use) : use->field->handle;
    vs_where where = use->box.dims > 0
                         ? vs_in_region(vs_task_region(parent, use->parent_use, use->box))
                         : where_handle(use->where);
    return vs_use(use->privilege, field, where,
                  operator_handle(world, use->field->element, use->op));
}

static vs_clause result_clause(const launch *launch) {
    vs_operator op = operator_handle(launch->world, launch->result, launch->result_op);
    return launch->result->type == VS_BYTES ? vs_returns_sized(launch->result->size, op)
                                            : vs_returns(launch->result->type, op);
}

/* Launches, or spawns if there is a parent. */
vs_future *submit(launch *launch, vs_task *parent) {
    arguments given = {.launch = launch};
    memset(given.filler, launch->number, sizeof given.filler);
    vs_clause clauses[MAX_USES + MAX_INPUTS + 2];
    int count = 0;
    for (int i = 0; i < launch->use_count; i++)
        clauses[count++] = use_clause(launch->world, &launch->uses[i], parent);
    for (int i = 0; i < launch->input_count; i++)
        clauses[count++] = vs_input(launch->inputs[i]->handle);
    if (launch->result != NULL) clauses[count++] = result_clause(launch);
    clauses[count++] =
        vs_arguments(&given, launch->long_arguments ? sizeof given : offsetof(arguments, filler));
    vs_launch_info info = {sizeof info, launch->long_arguments ? long_body : short_body,
                           "body",      __FILE__,
                           __LINE__,    count,
                           clauses};
    if (parent == NULL) return vs_launch(launch->world->runtime, &info);
    vs_spawn(parent, &info);
    return NULL;
}

/* After the run: each task ran once, on its rank, and each child where its ancestor did. */
void check_runs(const launch *launch) {
    world *world = launch->world;
    for (const task *task = launch->tasks; task < launch->tasks + launch->task_count; task++) {
        int runs = world->checking ? task->runs > 0 : task->runs;
        int expected = task->rank == UNKNOWN_RANK ? runs > 0 : task->rank == world->rank;
        if (task->ancestor != task) expected = task->ancestor->runs > 0;
        if (task->skipped) expected = 0;
        if (runs != expected)
            mismatch(world, "piece %d of launch #%d ran %d times here, not %d", task->piece,
                     launch->number, runs, expected);
        for (int i = 0; i < task->child_count; i++) check_runs(task->children[i]);
    }
}
