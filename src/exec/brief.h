/* Tasks so brief that handing one to another core costs more than running it.
 *
 * Each function's tasks are timed now and then. While a function is brief, the launching thread
 * runs its tasks itself when they are ready. If nothing at all is unfinished, it needs no graph for
 * that. */
#ifndef VS_EXEC_BRIEF_H
#define VS_EXEC_BRIEF_H

#include "exec/exec.h"

enum { VS_BRIEF_SCORE = 6, VS_MOST_BRIEF_TASKS = 128, VS_MOST_BRIEF_ARGUMENTS = 128 };

/* Relaxed: the pace only steers where tasks run. */
static inline bool vs__is_brief(const vs_shape *shape) {
    return atomic_load_explicit(&shape->pace->score, memory_order_relaxed) >= VS_BRIEF_SCORE;
}

/* vs__task_run, timed if it is this task's turn. */
bool vs__run_paced(vs_task *task);

/* Waits for the graph to empty if only brief tasks are in it, and says whether it is empty. */
bool vs__exec_catch_up(vs_exec *exec, size_t steps);

/* Whether a plan can be run on the spot. Ask it of every launch, once. */
static inline bool vs__exec_can_run_now(vs_exec *exec, const vs_plan *plan,
                                        const vs_values *values) {
    const vs_shape *shape = plan->shape;
    size_t junctions = shape->shares ? 2 : 0;
    if (!vs__is_brief(shape) || plan->steps.count != shape->here.count + junctions ||
        plan->parts.count || plan->slots || shape->input_count ||
        plan->steps.count > VS_MOST_BRIEF_TASKS ||
        values->argument_size > VS_MOST_BRIEF_ARGUMENTS) {
        exec->brief_steps = 0;
        return false;
    }
    return vs__exec_unfinished(exec) == 0 || vs__exec_catch_up(exec, plan->steps.count);
}

/* Runs its tasks in order. If `numbered`, they also take their ids, and tell their wired
 * successors. */
void vs__exec_run_now(vs_exec *exec, vs_plan *plan, uint64_t launch, const vs_values *values,
                      bool numbered);

#endif
