#include "common/fingerprint.h"
#include "peers.h"

#include <stdlib.h>

void time_factorisations(int samples, void (*fill)(void *), void (*factor)(void *), void *state) {
    for (int sample = 0; sample < samples; sample++) {
        fill(state);
        double begun = bench_now_us();
        factor(state);
        bench_record(bench_now_us() - begun);
    }
}

uint64_t tile_fingerprint(tiling shape, int64_t number, const double *tile) {
    int64_t entries = shape.size * shape.size;
    uint64_t sum = 0;
    for (int64_t i = 0; i < entries; i++) sum += fingerprint_double(number * entries + i, tile[i]);
    return sum;
}

plain_matrix plain_allocate(tiling shape) {
    tile_kernels_start();
    size_t entries = (size_t)(tile_count(shape) * shape.size * shape.size);
    return (plain_matrix){shape, bench_allocate_huge(entries, sizeof(double))};
}

void plain_fill(void *matrix) {
    tiling shape = ((const plain_matrix *)matrix)->shape;
    for (int64_t number = 0; number < tile_count(shape); number++)
        tile_make(shape, number, plain_tile(matrix, number));
}

void plain_finish(plain_matrix *matrix) {
    uint64_t sum = 0;
    for (int64_t number = 0; number < tile_count(matrix->shape); number++)
        sum += tile_fingerprint(matrix->shape, number, plain_tile(matrix, number));
    apps_answer_bits(sum);
    free(matrix->values);
}

task_tiles tiles_of_task(tile_task task) {
    return (task_tiles){tile_number(task.row, task.column),
                        {tile_number(task.column, task.from), tile_number(task.row, task.from)},
                        (task.from < task.column) + (task.row > task.column)};
}

static void run_between(const plain_matrix *rows, const plain_matrix *panel, tile_task task) {
    task_tiles tiles = tiles_of_task(task);
    int size = (int)rows->shape.size;
    double *tile = plain_tile(rows, tiles.changed);
    const double *above = plain_tile(panel, tiles.read[0]);
    if (tiles.count == 2)
        tile_update(size, tile, plain_tile(rows, tiles.read[1]), above);
    else if (task.from < task.column)
        tile_update_diagonal(size, tile, above);
    else if (task.row > task.column)
        tile_solve(size, tile, above);
    else if (tile_factor(size, tile) != 0)
        bench_fail("the matrix is not positive definite");
}

void run_tile_task(const plain_matrix *matrix, tile_task task) {
    run_between(matrix, matrix, task);
}

void run_row(const plain_matrix *rows, const plain_matrix *panel, int64_t row, vs_range columns,
             vs_range from) {
    for (int64_t column = columns.lo; column < columns.hi && column <= row; column++)
        for (int64_t k = from.lo; k < from.hi && k <= column; k++)
            run_between(rows, panel, (tile_task){row, column, k});
}

void each_tile_task(tiling shape, void (*visit)(void *state, tile_task task), void *state) {
    for (int64_t first = 0, end; first < shape.tiles; first = end) {
        end = panel_end(shape, first);
        for (int64_t from = 0; from < end; from++) {
            int64_t start = from > first ? from : first;
            for (int64_t row = start; row < shape.tiles; row++)
                for (int64_t column = start; column < end && column <= row; column++)
                    visit(state, (tile_task){row, column, from});
        }
    }
}
