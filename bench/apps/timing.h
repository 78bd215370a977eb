/* What every case shares: how many threads it gets, and how its steps are timed. */
#ifndef APPS_TIMING_H
#define APPS_TIMING_H

#include "bench.h"

#include <viewshed.h>

/* Threads, or ranks of one thread, on every side. */
enum { APPS_THREADS = 2 };

/* The environment of an OpenMP peer. */
#define APPS_OPENMP "OMP_NUM_THREADS=2 OMP_PROC_BIND=close OMP_WAIT_POLICY=active"

/* A case, to which systems are then added. Its set-up is long, so --quick gives it one round. */
bench_entry apps_entry(const char *name, const void *context, size_t size, bool full_only);
void apps_add_system(bench_entry entry, const char *system, void (*measure)(const void *context),
                     const char *environment);

/* For a case whose systems must all give the same bits. */
void apps_answer_bits(uint64_t fingerprint);

/* Runs some steps and returns when they have finished, on every rank. */
typedef void (*step_runner)(void *state, int steps);

typedef struct timing_plan {
    int warm_up_steps, samples, steps_per_sample;
} timing_plan;

/* Records each sample's time per step. */
void time_steps(timing_plan plan, step_runner run, void *state);

/* A runtime with this many workers on each rank. */
vs_runtime *apps_start(int workers);

/* These fail the entry if the runtime holds an error. */
void apps_wait(vs_runtime *runtime);
void apps_stop(vs_runtime *runtime);

#endif
