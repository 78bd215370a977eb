/* For measurements that time steps of a loop, and those that use a runtime. */
#ifndef BENCH_STEPS_H
#define BENCH_STEPS_H

#include <viewshed.h>

/* Runs some steps and returns when they have finished, on every rank. */
typedef void (*step_runner)(void *state, int steps);

typedef struct timing_plan {
    int warm_up_steps, samples, steps_per_sample;
} timing_plan;

/* Records each sample's time per step. */
void time_steps(timing_plan plan, step_runner run, void *state);

/* vs_wait and vs_stop. They fail the entry if the runtime holds an error. */
void wait_or_fail(vs_runtime *runtime);
void stop_or_fail(vs_runtime *runtime);

#endif
