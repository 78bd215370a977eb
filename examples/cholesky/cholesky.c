#include "cholesky/cholesky.h"

#include "common/example.h"
#include "common/near_square.h"

#include <stdlib.h>

enum { TILE_ALIGNMENT = 64 };

static size_t tile_bytes(int64_t size) { return (size_t)(size * size) * sizeof(double); }

double *tile_of(vs_task *task, int use, int64_t size) {
    return vs_task_view(task, use, VS_BYTES, tile_bytes(size)).data;
}

typedef struct column_of {
    tiling shape;
    int64_t column;
} column_of;

static int make(vs_task *task) {
    const column_of *at = VS_ARGS_OF(column_of, task);
    tile_make(at->shape, at->column + vs_task_piece(task), at->column,
              tile_of(task, 0, at->shape.size));
    return 0;
}

static int update_diagonal(vs_task *task) {
    int size = *VS_ARGS_OF(int, task);
    tile_update_diagonal(size, tile_of(task, 0, size), tile_of(task, 1, size));
    return 0;
}

static int update(vs_task *task) {
    int size = *VS_ARGS_OF(int, task);
    tile_update(size, tile_of(task, 0, size), tile_of(task, 1, size), tile_of(task, 2, size));
    return 0;
}

static int factor(vs_task *task) {
    int size = *VS_ARGS_OF(int, task);
    int pivot = tile_factor(size, tile_of(task, 0, size));
    return pivot == 0 ? 0 : vs_task_fail(task, "pivot %d of the tile is not positive", pivot);
}

static int solve(vs_task *task) {
    int size = *VS_ARGS_OF(int, task);
    tile_solve(size, tile_of(task, 0, size), tile_of(task, 1, size));
    return 0;
}

vs_partition *pick_run(vs_partition *source, int64_t first, int64_t count) {
    int64_t *picks = example_allocate(count, sizeof *picks);
    for (int64_t i = 0; i < count; i++) picks[i] = first + i;
    vs_partition *run = vs_partition_pick(source, picks, count);
    free(picks);
    return run;
}

vs_partition *pick_column(const cholesky *matrix, int64_t row, int64_t column) {
    tiling shape = matrix->shape;
    return pick_run(matrix->tiles, tile_number(shape, row, column), shape.tiles - row);
}

static vs_region *tile_at(const cholesky *matrix, int64_t row, int64_t column) {
    return vs_piece(matrix->tiles, tile_number(matrix->shape, row, column));
}

static void place_block_cyclically(const cholesky *matrix) {
    tiling shape = matrix->shape;
    int64_t across = near_square_width(vs_ranks(matrix->runtime));
    int64_t down = vs_ranks(matrix->runtime) / across;
    int *ranks = example_allocate(tile_count(shape), sizeof *ranks);
    for (int64_t column = 0; column < shape.tiles; column++)
        for (int64_t row = column; row < shape.tiles; row++)
            ranks[tile_number(shape, row, column)] = (int)(row % down * across + column % across);
    vs_partition_place(matrix->tiles, ranks);
    free(ranks);
}

cholesky cholesky_create(vs_runtime *runtime, tiling shape) {
    vs_region *root = vs_region_create(runtime, "tiles", vs_box1(0, tile_count(shape)));
    size_t bytes = tile_bytes(shape.size);
    size_t alignment = bytes % TILE_ALIGNMENT == 0 ? TILE_ALIGNMENT : _Alignof(double);
    cholesky matrix = {runtime, shape, vs_field_create_sized(root, "values", bytes, alignment),
                       vs_partition_equal(root, tile_count(shape))};
    place_block_cyclically(&matrix);
    tile_kernels_start();
    return matrix;
}

void cholesky_fill(const cholesky *matrix) {
    for (column_of at = {matrix->shape, 0}; at.column < at.shape.tiles; at.column++) {
        vs_partition *column = pick_column(matrix, at.column, at.column);
        VS_LAUNCH(matrix->runtime, make, vs_write(matrix->values, column), VS_ARGS(at));
        vs_partition_destroy(column);
    }
}

void cholesky_factor_column(const cholesky *matrix, int64_t column) {
    vs_runtime *runtime = matrix->runtime;
    vs_field *values = matrix->values;
    int size = (int)matrix->shape.size;
    vs_region *diagonal = tile_at(matrix, column, column);
    vs_partition *below = pick_column(matrix, column + 1, column);

    for (int64_t earlier = 0; earlier < column; earlier++) {
        vs_region *above = tile_at(matrix, column, earlier);
        vs_partition *left = pick_column(matrix, column + 1, earlier);
        VS_LAUNCH(runtime, update_diagonal, vs_read_write(values, diagonal), vs_read(values, above),
                  VS_ARGS(size));
        VS_LAUNCH(runtime, update, vs_read_write(values, below), vs_read(values, left),
                  vs_read(values, above), VS_ARGS(size));
        vs_partition_destroy(left);
    }
    VS_LAUNCH(runtime, factor, vs_read_write(values, diagonal), VS_ARGS(size));
    VS_LAUNCH(runtime, solve, vs_read_write(values, below), vs_read(values, diagonal),
              VS_ARGS(size));
    vs_partition_destroy(below);
}
