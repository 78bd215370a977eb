#include "tiles.h"

#include "cases.h"

#include <math.h>
#include <stdlib.h>

static int64_t clamp(int64_t value, int64_t lo, int64_t hi) {
    return value < lo ? lo : value > hi ? hi : value;
}

static void run_tile(const tiled_loop *loop, int64_t row, int64_t column) {
    const vs_box cells = loop->cells;
    const int64_t height = cells.hi[0] - cells.lo[0];
    const int64_t width = cells.hi[1] - cells.lo[1] + loop->skew * height;
    const int64_t top = height * row / loop->rows, bottom = height * (row + 1) / loop->rows;
    const int64_t left = cells.lo[1] + width * column / loop->columns;
    const int64_t right = cells.lo[1] + width * (column + 1) / loop->columns;
    const int64_t step = loop->skew ? 1 : bottom - top;
    for (int64_t i = top; i < bottom; i += step)
        loop->kernel(loop->state, vs_box2(cells.lo[0] + i, cells.lo[0] + i + step,
                                          clamp(left - loop->skew * i, cells.lo[1], cells.hi[1]),
                                          clamp(right - loop->skew * i, cells.lo[1], cells.hi[1])));
}

static void run_tasks(const tiled_loop *loop) {
    char *row_order = bench_allocate((size_t)loop->rows, 1);
    char *column_order = bench_allocate((size_t)loop->columns, 1);
#pragma omp parallel
#pragma omp single
    for (int64_t row = 0; row < loop->rows; row++) {
        for (int64_t column = 0; column < loop->columns; column++) {
#pragma omp task depend(inout : row_order[row], column_order[column])
            run_tile(loop, row, column);
        }
    }
    free(row_order);
    free(column_order);
}

static void run_diagonals(const tiled_loop *loop) {
#pragma omp parallel
    for (int64_t diagonal = 0; diagonal < loop->rows + loop->columns - 1; diagonal++) {
        const int64_t first = clamp(diagonal - loop->columns + 1, 0, loop->rows);
        const int64_t end = clamp(diagonal + 1, 0, loop->rows);
#pragma omp for schedule(dynamic)
        for (int64_t row = first; row < end; row++) run_tile(loop, row, diagonal - row);
    }
}

void tiles_run(const tiled_loop *loop) { (loop->as_tasks ? run_tasks : run_diagonals)(loop); }

void tiles_tune(tiled_loop *loop, void (*once)(void *state)) {
    static const struct { int64_t rows, columns; } grids[] = {{24, 4}, {100, 8}, {64, 64}};
    tiled_loop best = *loop;
    double best_time = INFINITY;
    for (size_t i = 0; i < 2 * sizeof grids / sizeof *grids; i++) {
        loop->rows = grids[i / 2].rows;
        loop->columns = grids[i / 2].columns;
        loop->as_tasks = i % 2;
        double time = try_out(once, loop->state);
        if (time < best_time) best = *loop;
        best_time = fmin(best_time, time);
    }
    *loop = best;
}
