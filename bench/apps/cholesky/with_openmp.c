#include "peers.h"

/* ---- One task for each tile kernel, as on the other task systems ---- */

static void spawn(void *state, tile_task task) {
    const plain_matrix *matrix = state;
    task_tiles tiles = tiles_of_task(matrix->shape, task);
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

/* ---- Scheduled by hand: a thread takes a tile through all its updates, while it is in cache ----
 */

static void factor_with_loops(void *state) {
    const plain_matrix *matrix = state;
    int32_t tiles = (int32_t)matrix->shape.tiles;
#pragma omp parallel
    for (int32_t column = 0; column < tiles; column++) {
#pragma omp for schedule(dynamic)
        for (int32_t row = column; row < tiles; row++)
            for (int32_t from = 0; from < column + (row == column); from++)
                run_tile_task(matrix, (tile_task){row, column, from});
#pragma omp for schedule(dynamic)
        for (int32_t row = column + 1; row < tiles; row++)
            run_tile_task(matrix, (tile_task){row, column, column});
    }
}

static void measure(const cholesky_case *chosen, void (*factor)(void *)) {
    plain_matrix matrix = plain_allocate(chosen->shape);
    time_factorisations(chosen->samples, plain_fill, factor, &matrix);
    plain_finish(&matrix);
}

void measure_cholesky_openmp_tasks(const void *context) { measure(context, factor_with_tasks); }
void measure_cholesky_openmp_loops(const void *context) { measure(context, factor_with_loops); }
