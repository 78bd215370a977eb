#include "peers.h"

/* ---- One task for each tile kernel, as on the other task systems ---- */

static void spawn(void *state, tile_task task) {
    const plain_matrix *matrix = state;
    task_tiles tiles = tiles_of_task(task);
    double *changed = plain_tile(matrix, tiles.changed);
    const double *above = plain_tile(matrix, tiles.read[0]);
    const double *left = plain_tile(matrix, tiles.read[1]);
    (void)changed, (void)above, (void)left; /* gcc does not count a depend clause as a use */
    // NOLINTNEXTLINE(bugprone-branch-clone): the clauses differ
    if (tiles.count == 2) {
#pragma omp task depend(inout : changed[0]) depend(in : above[0], left[0])
        run_tile_task(matrix, task);
    } else if (tiles.count == 1) {
#pragma omp task depend(inout : changed[0]) depend(in : above[0])
        run_tile_task(matrix, task);
    } else {
#pragma omp task depend(inout : changed[0])
        run_tile_task(matrix, task);
    }
}

static void factor_with_tasks(void *state) {
    const plain_matrix *matrix = state;
#pragma omp parallel
#pragma omp single
    each_tile_task(matrix->shape, spawn, state);
}

/* ---- Scheduled by hand: a thread takes a row of a panel through all its kernels ---- */

static void factor_with_loops(void *state) {
    const plain_matrix *matrix = state;
#pragma omp parallel
    for (vs_range panel = {0, 0}; panel.hi < matrix->shape.tiles;) {
        panel = (vs_range){panel.hi, panel_end(matrix->shape, panel.hi)};
        /* The panel's own rows come first, and the others need them only for their last kernels. */
#pragma omp for schedule(dynamic)
        for (int64_t row = panel.hi - 1; row < matrix->shape.tiles; row++)
            if (row < panel.hi)
                for (int64_t own = panel.lo; own < panel.hi; own++)
                    run_row(matrix, matrix, own, panel, (vs_range){0, panel.hi});
            else
                run_row(matrix, matrix, row, panel, (vs_range){0, panel.lo});
#pragma omp for
        for (int64_t row = panel.hi; row < matrix->shape.tiles; row++)
            run_row(matrix, matrix, row, panel, panel);
    }
}

static void measure(const cholesky_case *chosen, void (*factor)(void *)) {
    plain_matrix matrix = plain_allocate(chosen->shape);
    time_factorisations(chosen->samples, plain_fill, factor, &matrix);
    plain_finish(&matrix);
}

void measure_cholesky_openmp_tasks(const void *context) { measure(context, factor_with_tasks); }
void measure_cholesky_openmp_loops(const void *context) { measure(context, factor_with_loops); }
