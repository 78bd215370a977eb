#include "cholesky/cholesky.h"

#include "common/example.h"
#include "common/near_square.h"

#include <stdlib.h>

enum { TILE_ALIGNMENT = 64 };

static size_t tile_bytes(int64_t size) { return (size_t)(size * size) * sizeof(double); }

double *tile_of(vs_task *task, int use, int64_t size) {
    double *tiles = vs_task_data(task, use, VS_BYTES, tile_bytes(size));
    return tiles + vs_task_runs(task, use).next->lo * size * size;
}

static int make(vs_task *task) {
    tiling shape = *VS_ARGS_OF(tiling, task);
    tile_make(shape, vs_task_piece(task), tile_of(task, 0, shape.size));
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

static void place_block_cyclically(const cholesky *matrix) {
    tiling shape = matrix->shape;
    int64_t across = near_square_width(vs_ranks(matrix->runtime));
    int64_t down = vs_ranks(matrix->runtime) / across;
    int *ranks = example_allocate(tile_count(shape), sizeof *ranks);
    for (int64_t column = 0; column < shape.tiles; column++)
        for (int64_t row = column; row < shape.tiles; row++)
            ranks[tile_number(row, column)] = (int)(row % down * across + column % across);
    vs_partition_place(matrix->tiles, ranks);
    free(ranks);
}

cholesky cholesky_create(vs_runtime *runtime, tiling shape) {
    vs_region *root = vs_region_create(runtime, "tiles", vs_box1(0, tile_count(shape)));
    size_t bytes = tile_bytes(shape.size);
    size_t alignment = bytes % TILE_ALIGNMENT == 0 ? TILE_ALIGNMENT : _Alignof(double);
    cholesky matrix = {runtime, shape, root,
                       vs_field_create_sized(root, "values", bytes, alignment),
                       vs_partition_equal(root, tile_count(shape))};
    place_block_cyclically(&matrix);
    tile_kernels_start();
    return matrix;
}

void cholesky_fill(const cholesky *matrix) {
    VS_LAUNCH(matrix->runtime, make, vs_write(matrix->values, matrix->tiles),
              VS_ARGS(matrix->shape));
}

static vs_region *tile_at(const cholesky *matrix, int64_t row, int64_t column) {
    return vs_piece(matrix->tiles, tile_number(row, column));
}

typedef enum operand { CHANGED, LEFT, ABOVE } operand;

/* One operand of each update that column `from` makes below the diagonal in some columns. They go
 * row by row, so that neighbouring pieces read the same tile on their left. */
static vs_partition *pick_operands(const cholesky *matrix, vs_range columns, int64_t from,
                                   operand which) {
    tiling shape = matrix->shape;
    int64_t most = (shape.tiles - columns.lo) * (columns.hi - columns.lo), count = 0;
    int64_t *picks = example_allocate(most, sizeof *picks);
    for (int64_t row = columns.lo + 1; row < shape.tiles; row++)
        for (int64_t column = columns.lo; column < columns.hi && column < row; column++)
            picks[count++] =
                tile_number(which == ABOVE ? column : row, which == CHANGED ? column : from);
    vs_partition *operands = vs_partition_pick(matrix->tiles, picks, count);
    free(picks);
    return operands;
}

/* Updates some columns from each of some finished ones. */
static void update_columns(const cholesky *matrix, vs_range columns, vs_range finished) {
    vs_field *values = matrix->values;
    int size = (int)matrix->shape.size;
    vs_partition *changed = pick_operands(matrix, columns, 0, CHANGED);
    for (int64_t from = finished.lo; from < finished.hi; from++) {
        for (int64_t column = columns.lo; column < columns.hi; column++)
            VS_LAUNCH(matrix->runtime, update_diagonal,
                      vs_read_write(values, tile_at(matrix, column, column)),
                      vs_read(values, tile_at(matrix, column, from)), VS_ARGS(size));
        vs_partition *left = pick_operands(matrix, columns, from, LEFT);
        vs_partition *above = pick_operands(matrix, columns, from, ABOVE);
        VS_LAUNCH(matrix->runtime, update, vs_read_write(values, changed), vs_read(values, left),
                  vs_read(values, above), VS_ARGS(size));
        vs_partition_destroy(left);
        vs_partition_destroy(above);
    }
    vs_partition_destroy(changed);
}

static void finish_column(const cholesky *matrix, int64_t column) {
    int size = (int)matrix->shape.size;
    vs_region *diagonal = tile_at(matrix, column, column);
    vs_partition *below = pick_operands(matrix, (vs_range){column, column + 1}, column, CHANGED);
    VS_LAUNCH(matrix->runtime, factor, vs_read_write(matrix->values, diagonal), VS_ARGS(size));
    VS_LAUNCH(matrix->runtime, solve, vs_read_write(matrix->values, below),
              vs_read(matrix->values, diagonal), VS_ARGS(size));
    vs_partition_destroy(below);
}

int64_t cholesky_factor_panel(const cholesky *matrix, int64_t first) {
    int64_t end = panel_end(matrix->shape, first);
    update_columns(matrix, (vs_range){first, end}, (vs_range){0, first});
    for (int64_t column = first; column < end; column++) {
        finish_column(matrix, column);
        if (column + 1 < end)
            update_columns(matrix, (vs_range){column + 1, end}, (vs_range){column, column + 1});
    }
    return end;
}
