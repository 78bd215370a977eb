/* What the wavefront cases share. */
#ifndef BENCH_WAVEFRONT_CASES_H
#define BENCH_WAVEFRONT_CASES_H

#include "bench.h"
#include "steps.h"

typedef void (*measure_function)(const void *context);

typedef struct systems {
    measure_function viewshed, serial, openmp;
} systems;

/* One entry for each system, with a copy of the problem as its context. */
void add_case(const char *name, const void *problem, size_t size, bool full_only, systems systems);

/* Runs `once` to warm up, and then records its time until `budget_us` is spent. */
void record_repeats(void (*once)(void *state), void *state, double budget_us);

/* The time of a run, or the better of two short ones, for a peer to choose among its variants. */
double try_out(void (*once)(void *state), void *state);

/* Gives as the answer a checksum of 8-byte values, which is exact and ignores their order. */
void answer_checksum(const void *values, int64_t count);

/* The same for a field of a 1-D or 2-D root. Then stops the runtime. */
void answer_and_stop(vs_runtime *runtime, vs_field *field, vs_region *root);

void add_divisor_cases(void);
void add_align_cases(void);
void add_stencil_cases(void);
void add_trisolve_cases(void);

#endif
