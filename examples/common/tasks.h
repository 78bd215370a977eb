/* What the tasks of several examples need. */
#ifndef EXAMPLES_TASKS_H
#define EXAMPLES_TASKS_H

#include <viewshed.h>

/* A use's points, for a task whose use is one run. */
static inline vs_range task_run(vs_task *task, int use) {
    vs_box bounds = vs_task_bounds(task, use);
    return (vs_range){bounds.lo[0], bounds.hi[0]};
}

static inline void add_pairs(void *values, const void *contributions, size_t count) {
    for (size_t i = 0; i < 2 * count; i++)
        ((double *)values)[i] += ((const double *)contributions)[i];
}

/* A launch has one result, so one that sums two numbers returns a struct of two doubles. */
static inline vs_operator pair_sum(vs_runtime *runtime) {
    const double zeros[2] = {0, 0};
    return vs_operator_create(runtime, "pair sum", sizeof zeros, zeros, add_pairs);
}

#endif
