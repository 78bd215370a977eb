/* Conjugate gradient on 2 million rows. Every side has the residual in hand after each step. */
#include "cg/solver.h"
#include "common/tasks.h"
#include "peers.h"

enum { PIECES = 64 };

static int set_rows(vs_task *task) {
    int32_t *row = VS_DATA(int32_t, task, 0), *column = VS_DATA(int32_t, task, 1);
    double *value = VS_DATA(double, task, 2);
    vs_range entries = task_run(task, 0);
    for (int64_t e = entries.lo; e < entries.hi; e++) row[e] = (int32_t)(e / ROW_ENTRIES);
    for (int64_t e = entries.lo; e < entries.hi; e += ROW_ENTRIES)
        poisson_row(row[e], &column[e], &value[e]);
    return 0;
}

static void run(void *state, int steps) {
    solver *solver = state;
    for (int step = 0; step < steps; step++) {
        solver_step(solver);
        if (!(solver_residual(solver) > 0)) bench_fail("the solver broke down");
    }
    wait_or_fail(solver->a.matrix.runtime);
}

static void measure_viewshed(const void *workers) {
    vs_runtime *runtime = apps_start(*(const int *)workers);
    sparse a = sparse_regular(runtime, CUBE_ROWS, ROW_ENTRIES, PIECES);
    VS_LAUNCH(runtime, set_rows, vs_write(a.row, a.stored), vs_write(a.column, a.stored),
              vs_write(a.value, a.stored));
    solver solver = solver_create(compress_rows(a));
    time_steps(CG_PLAN, run, &solver);
    bench_answer(solver_residual(&solver), CG_TOLERANCE);
    stop_or_fail(runtime);
}

void add_cg_cases(void) {
    bench_entry entry = {.name = "cg",
                         .context = &(int){APPS_THREADS},
                         .context_size = sizeof(int),
                         .rounds = bench_quick() ? 2 : 0};
    bench_add_system(entry, "viewshed", measure_viewshed, NULL);
    bench_add_system(entry, "openmp", measure_cg_openmp, APPS_OPENMP);
#ifdef HAVE_MPI
    entry.name = "cg-2ranks";
    entry.context = &(int){1};
    entry.ranks = APPS_THREADS;
    bench_add_system(entry, "viewshed", measure_viewshed, NULL);
    bench_add_system(entry, "mpi", measure_cg_mpi, NULL);
#endif
}
