#include "bench.h"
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
    for (int64_t column = 0; column < shape.tiles; column++)
        for (int64_t row = column; row < shape.tiles; row++)
            tile_make(shape, row, column, plain_tile(matrix, tile_number(shape, row, column)));
}

void plain_finish(plain_matrix *matrix) {
    uint64_t sum = 0;
    for (int64_t number = 0; number < tile_count(matrix->shape); number++)
        sum += tile_fingerprint(matrix->shape, number, plain_tile(matrix, number));
    apps_answer_bits(sum);
    free(matrix->values);
}

task_tiles tiles_of_task(tiling shape, tile_task task) {
    return (task_tiles){
        tile_number(shape, task.row, task.column),
        {tile_number(shape, task.column, task.from), tile_number(shape, task.row, task.from)},
        (task.from < task.column) + (task.row > task.column)};
}

void run_tile_task(const plain_matrix *matrix, tile_task task) {
    task_tiles tiles = tiles_of_task(matrix->shape, task);
    int size = (int)matrix->shape.size;
    double *tile = plain_tile(matrix, tiles.changed);
    const double *above = plain_tile(matrix, tiles.read[0]);
    if (tiles.count == 2)
        tile_update(size, tile, plain_tile(matrix, tiles.read[1]), above);
    else if (task.from < task.column)
        tile_update_diagonal(size, tile, above);
    else if (task.row > task.column)
        tile_solve(size, tile, above);
    else if (tile_factor(size, tile) != 0)
        bench_fail("the matrix is not positive definite");
}

void each_tile_task(tiling shape, void (*visit)(void *state, tile_task task), void *state) {
    for (int32_t column = 0; column < shape.tiles; column++)
        for (int32_t from = 0; from <= column; from++)
            for (int32_t row = column; row < shape.tiles; row++)
                visit(state, (tile_task){row, column, from});
}
