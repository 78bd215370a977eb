/* r[i] = combine(r[i / 2], i). Viewshed's time is the one call and a wait: no schedule is kept. */
#include "cases.h"

#include <omp.h>
#include <stdlib.h>

enum {
    HEAVY_ROUNDS = 50, /* about 50 ns an index */
    BUDGET_US = 150000,
    OPENMP_THIN_WORK = 8192, /* a level with fewer rounds than this is not worth a barrier */
};

typedef struct problem {
    int64_t size;
    int rounds; /* 0 is one add */
} problem;

typedef struct state {
    problem problem;
    uint64_t *values;
    vs_runtime *runtime;
    vs_region *root;
    vs_field *field;
} state;

/* Aligned, so that all systems run the same code with the same fetch boundaries. */
__attribute__((noinline, aligned(64))) static void combine(uint64_t *r, int rounds, int64_t lo,
                                                           int64_t hi) {
    if (rounds == 0) {
        for (int64_t i = lo; i < hi; i++) r[i] = r[i / 2] + (uint64_t)i;
        return;
    }
    for (int64_t i = lo; i < hi; i++) {
        uint64_t value = r[i / 2] + (uint64_t)i;
        for (int round = 0; round < rounds; round++)
            value = (value ^ (value >> 29)) * UINT64_C(0xbf58476d1ce4e5b9);
        r[i] = value;
    }
}

static int combine_run(vs_task *task, vs_box run) {
    combine(VS_DATA(uint64_t, task, 0), *VS_ARGS_OF(int, task), run.lo[0], run.hi[0]);
    return 0;
}

static void run_viewshed(void *context) {
    state *loop = context;
    VS_WAVEFRONT(loop->root, vs_box1(1, loop->problem.size), vs_shape_divisor(2), combine_run,
                 vs_recurrence(loop->field), VS_ARGS(loop->problem.rounds));
    vs_wait(loop->runtime);
}

static void run_serial(void *context) {
    state *loop = context;
    combine(loop->values, loop->problem.rounds, 1, loop->problem.size);
}

static void run_openmp(void *context) {
    state *loop = context;
    const int64_t size = loop->problem.size;
    const int rounds = loop->problem.rounds;
    int64_t wide = 1;
    while (wide * (rounds + 1) < OPENMP_THIN_WORK) wide *= 2;
    combine(loop->values, rounds, 1, wide < size ? wide : size);
    if (wide >= size) return;
#pragma omp parallel
    for (int64_t lo = wide; lo < size; lo *= 2) {
        const int64_t width = (2 * lo < size ? 2 * lo : size) - lo, parts = omp_get_num_threads();
#pragma omp for schedule(static)
        for (int64_t part = 0; part < parts; part++)
            combine(loop->values, rounds, lo + width * part / parts,
                    lo + width * (part + 1) / parts);
    }
}

static void measure_viewshed(const void *context) {
    state loop = {.problem = *(const problem *)context, .runtime = vs_start(NULL)};
    loop.root = vs_region_create(loop.runtime, "indices", vs_box1(0, loop.problem.size));
    loop.field = vs_field_create(loop.root, "r", VS_UINT64);
    record_repeats(run_viewshed, &loop, BUDGET_US);
    answer_and_stop(loop.runtime, loop.field, loop.root);
}

static void measure_peer(const problem *problem, void (*run)(void *context)) {
    state loop = {.problem = *problem,
                  .values = bench_allocate_huge((size_t)problem->size, sizeof(uint64_t))};
    record_repeats(run, &loop, BUDGET_US);
    answer_checksum(loop.values, problem->size);
    free(loop.values);
}

static void measure_serial(const void *context) { measure_peer(context, run_serial); }
static void measure_openmp(const void *context) { measure_peer(context, run_openmp); }

static void add(const char *name, problem problem, bool full_only) {
    add_case(name, &problem, sizeof problem, full_only,
             (systems){measure_viewshed, measure_serial, measure_openmp});
}

void add_divisor_cases(void) {
    add("divisor-heavy", (problem){1000000, HEAVY_ROUNDS}, false);
    add("divisor-light", (problem){1000000, 0}, false);
    add("divisor-tiny", (problem){100, 0}, false);
    add("divisor-heavy-300k", (problem){300000, HEAVY_ROUNDS}, true);
    add("divisor-light-20k", (problem){20000, 0}, true);
    add("divisor-light-300k", (problem){300000, 0}, true);
    add("divisor-light-30m", (problem){30000000, 0}, true);
}
