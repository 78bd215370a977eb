#include "observed.h"

#include <stdlib.h>
#include <string.h>

#include "launch/runtime.h"

struct observed {
    world *world;
    const launch *launch; /* being made now, or NULL */
    numbers ids;          /* of the steps, ascending; a step's row is its place here */
    numbers tasks;        /* each step's number among the program's tasks, or -1 */
    numbers edge_ends;    /* where each step's part of `edges` ends */
    numbers edges;        /* rows of predecessors */
};

static int compare_ids(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

static void note_step(void *context, const vs_step_notice *step) {
    observed *seen = context;
    for (size_t i = 0; i < step->predecessor_count; i++) {
        int id = (int)step->predecessors[i];
        const int *found =
            seen->ids.count == 0
                ? NULL
                : bsearch(&id, seen->ids.items, (size_t)seen->ids.count, sizeof id, compare_ids);
        if (found != NULL)
            numbers_add(&seen->edges, (int)(found - seen->ids.items));
        else
            mismatch(seen->world, "step %d follows %d, which was never planned", (int)step->id, id);
    }
    bool ours = seen->launch != NULL && step->kind == VS_STEP_TASK;
    numbers_add(&seen->ids, (int)step->id);
    numbers_add(&seen->tasks, ours ? seen->launch->tasks[step->piece].node : -1);
    numbers_add(&seen->edge_ends, seen->edges.count);
}

observed *observe(world *world) {
    observed *seen = NEW(observed, 1);
    seen->world = world;
    vs__exec_observe(&world->runtime->exec, &(vs_observer){.context = seen, .planned = note_step});
    return seen;
}

void observe_launch(observed *observed, const launch *launch) {
    if (observed != NULL) observed->launch = launch;
}

static closure close_tasks(const observed *seen, int task_count) {
    closure steps = closure_create(task_count, seen->ids.count);
    closure tasks = closure_create(task_count, task_count);
    for (int row = 0, edge = 0; row < seen->ids.count; row++) {
        for (; edge < seen->edge_ends.items[row]; edge++) {
            int from = seen->edges.items[edge];
            closure_inherit(&steps, row, from, seen->tasks.items[from]);
        }
        if (seen->tasks.items[row] >= 0)
            memcpy(closure_row(&tasks, seen->tasks.items[row]), closure_row(&steps, row),
                   steps.words * sizeof(uint64_t));
    }
    return tasks;
}

void check_observed(world *world, closure *first) {
    closure tasks = close_tasks(world->observed, order_task_count(world->order));
    order_check(world->order, &tasks, first->rows != NULL ? first : NULL);
    if (first->rows != NULL) return;
    size_t bytes = (size_t)tasks.tasks * tasks.words * sizeof(uint64_t);
    *first = tasks;
    first->rows = malloc(bytes + 1);
    if (first->rows == NULL) abort();
    memcpy(first->rows, tasks.rows, bytes);
}
