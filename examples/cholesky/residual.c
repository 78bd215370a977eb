#include "cholesky/residual.h"

#include "common/random.h"

#include <math.h>

enum { SEED = 5 };

static double x_at(int64_t i) {
    random_stream stream = random_for(SEED, i);
    return random_unit(&stream) - 0.5;
}

typedef struct tile_row {
    int64_t size, top;
} tile_row;

/* y += tile' x */
static int multiply_transposed(vs_task *task) {
    tile_row row = *VS_ARGS_OF(tile_row, task);
    const double *tile = tile_of(task, 0, row.size);
    double *y = VS_DATA(double, task, 1);
    VS_FOR_POINTS (j, task, 1) {
        for (int64_t i = row.top; i < row.top + row.size; i++) y[j] += *tile++ * x_at(i);
    }
    return 0;
}

/* z += tile y */
static int multiply(vs_task *task) {
    const double *tile = tile_of(task, 0, VS_ARGS_OF(tile_row, task)->size);
    const double *y = VS_DATA(const double, task, 1);
    double *z = VS_DATA(double, task, 2);
    VS_FOR_POINTS (j, task, 1) {
        VS_FOR_POINTS (i, task, 2) z[i] += *tile++ * y[j];
    }
    return 0;
}

/* z -= A x, from entries of A made afresh. Returns the sum of the squares of A x. */
static int subtract_exact(vs_task *task) {
    tiling shape = *VS_ARGS_OF(tiling, task);
    double *z = VS_DATA(double, task, 0), squares = 0;
    VS_FOR_POINTS (i, task, 0) {
        double exact = 0;
        for (int64_t j = 0; j < shape.tiles * shape.size; j++)
            exact += matrix_entry_at(shape, i, j) * x_at(j);
        z[i] -= exact;
        squares += exact * exact;
    }
    VS_RESULT(double, task) = squares;
    return 0;
}

static int sum_squares(vs_task *task) {
    const double *z = VS_DATA(const double, task, 0);
    double squares = 0;
    VS_FOR_POINTS (i, task, 0) squares += z[i] * z[i];
    VS_RESULT(double, task) = squares;
    return 0;
}

static double norm_from(vs_future *squares) {
    double value = NAN;
    vs_future_wait(squares, &value, sizeof value);
    return sqrt(value);
}

double cholesky_residual(const cholesky *matrix) {
    vs_runtime *runtime = matrix->runtime;
    tiling shape = matrix->shape;
    vs_region *rows = vs_region_create(runtime, "rows", vs_box1(0, shape.tiles * shape.size));
    vs_field *y = vs_field_create(rows, "y", VS_DOUBLE), *z = vs_field_create(rows, "z", VS_DOUBLE);
    vs_partition *blocks = vs_partition_equal(rows, shape.tiles);

    for (int pass = 0; pass < 2; pass++)
        for (int64_t row = 0; row < shape.tiles; row++) {
            tile_row at = {shape.size, row * shape.size};
            vs_partition *tiles = pick_run(matrix->tiles, tile_number(row, 0), row + 1);
            vs_partition *above = pick_run(blocks, 0, row + 1);
            if (pass == 0)
                VS_LAUNCH(runtime, multiply_transposed, vs_read(matrix->values, tiles),
                          vs_reduce(y, above, VS_SUM), VS_ARGS(at));
            else
                VS_LAUNCH(runtime, multiply, vs_read(matrix->values, tiles), vs_read(y, above),
                          vs_reduce(z, vs_piece(blocks, row), VS_SUM), VS_ARGS(at));
            vs_partition_destroy(tiles);
            vs_partition_destroy(above);
        }
    double exact = norm_from(VS_LAUNCH(runtime, subtract_exact, vs_read_write(z, blocks),
                                       VS_ARGS(shape), vs_returns(VS_DOUBLE, VS_SUM)));
    double error = norm_from(
        VS_LAUNCH(runtime, sum_squares, vs_read(z, blocks), vs_returns(VS_DOUBLE, VS_SUM)));
    return error / exact;
}
