/* Conjugate gradient on 2 million rows. Every side has the residual in hand after each step. */
#include "bench.h"
#include "cg/solver.h"
#include "common/tasks.h"
#include "peer.h"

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
    apps_wait(solver->a.matrix.runtime);
}

static void measure_viewshed(const void *workers) {
    vs_runtime *runtime = apps_start(*(const int *)workers);
    sparse a = sparse_regular(runtime, CUBE_ROWS, ROW_ENTRIES, PIECES);
    VS_LAUNCH(runtime, set_rows, vs_write(a.row, a.stored), vs_write(a.column, a.stored),
              vs_write(a.value, a.stored));
    solver solver = solver_create(compress_rows(a));
    time_steps(CG_PLAN, run, &solver);
    bench_answer(solver_residual(&solver), CG_TOLERANCE);
    apps_stop(runtime);
}

void add_cg_cases(void) {
    static const int all = APPS_THREADS;
    int rounds = bench_quick() ? 2 : 0;
    bench_add(&(bench_entry){"cg", "viewshed", .measure = measure_viewshed, .context = &all,
                             .rounds = rounds});
    bench_add(&(bench_entry){"cg", "openmp", .measure = measure_cg_openmp,
                             .environment = APPS_OPENMP, .rounds = rounds});
#ifdef HAVE_MPI
    static const int one = 1;
    bench_add(&(bench_entry){"cg-2ranks", "viewshed", .measure = measure_viewshed, .context = &one,
                             .ranks = APPS_THREADS, .rounds = rounds});
    bench_add(&(bench_entry){"cg-2ranks", "mpi", .measure = measure_cg_mpi, .ranks = APPS_THREADS,
                             .rounds = rounds});
#endif
}
