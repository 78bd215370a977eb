/* The example's stencil, in strips that fit the cache, beside whole sweeps. */
#include "peers.h"
#include "stencil/stencil.h"

static void run_steps(void *state, int steps) {
    const stencil *grid = state;
    for (int step = 0; step < steps; step++) stencil_step(grid);
    wait_or_fail(grid->runtime);
}

static void measure_viewshed(const stencil_case *chosen, int workers) {
    vs_runtime *runtime = apps_start(workers);
    stencil_problem problem = chosen->problem;
    int64_t bytes = 2 * problem.rows * problem.columns * (int64_t)sizeof(double);
    stencil grid = stencil_create(runtime, problem, vs_cache_pieces(runtime, bytes), 1);
    time_steps(chosen->plan, run_steps, &grid);
    apps_answer_bits(stencil_result(&grid));
    stop_or_fail(runtime);
}

static void measure_on_threads(const void *context) { measure_viewshed(context, APPS_THREADS); }

static stencil_case square(int64_t size) {
    timing_plan plan = {
        .warm_up_steps = 2, .samples = 3, .steps_per_sample = bench_quick() ? 8 : 32};
    return (stencil_case){{size, size, STENCIL_RANDOM}, plan};
}

static void add_on_threads(const char *name, int64_t size, bool full_only) {
    stencil_case chosen = square(size);
    bench_entry entry = apps_entry(name, &chosen, sizeof chosen, full_only);
    bench_add_system(entry, "viewshed", measure_on_threads, NULL);
    bench_add_system(entry, "openmp", measure_stencil_openmp, APPS_OPENMP);
}

#ifdef HAVE_MPI
static void measure_on_ranks(const void *context) { measure_viewshed(context, 1); }

static void add_on_ranks(const char *name, int64_t size) {
    stencil_case chosen = square(size);
    bench_entry entry = apps_entry(name, &chosen, sizeof chosen, false);
    entry.ranks = APPS_THREADS;
    bench_add_system(entry, "viewshed", measure_on_ranks, NULL);
    bench_add_system(entry, "mpi", measure_stencil_mpi, NULL);
}
#endif

void add_stencil_cases(void) {
    add_on_threads("stencil", 8192, false);
    add_on_threads("stencil-3000", 3000, true);
    add_on_threads("stencil-11000", 11000, true);
#ifdef HAVE_MPI
    add_on_ranks("stencil-2ranks", 8192);
#endif
}
