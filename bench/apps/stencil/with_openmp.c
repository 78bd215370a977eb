#include "peers.h"

#include <omp.h>

static vs_range own_rows(const band *grid) {
    return share_of_rows(&grid->problem, omp_get_thread_num(), omp_get_num_threads());
}

static void run_steps(void *state, int steps) {
    const band *grid = state;
#pragma omp parallel
    for (int step = 0; step < steps; step++) {
        stencil_apply(&grid->problem, rows_of(grid->out, own_rows(grid)), grid->in);
#pragma omp barrier
        stencil_increment(rows_of(grid->in, own_rows(grid)));
#pragma omp barrier
    }
}

void measure_stencil_openmp(const void *context) {
    const stencil_case *chosen = context;
    band grid = band_allocate(chosen->problem, (vs_range){0, chosen->problem.rows});
#pragma omp parallel
    stencil_initialise(&grid.problem, rows_of(grid.in, own_rows(&grid)),
                       rows_of(grid.out, own_rows(&grid)));

    time_steps(chosen->plan, run_steps, &grid);

    uint64_t fingerprint = 0;
#pragma omp parallel reduction(+ : fingerprint)
    fingerprint += stencil_fingerprint(&grid.problem, rows_of(grid.out, own_rows(&grid)));
    apps_answer_bits(fingerprint);
    band_free(&grid);
}
