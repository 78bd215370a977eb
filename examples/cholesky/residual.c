#include "cholesky/residual.h"

#include "common/random.h"

#include <math.h>

enum { SEED = 5 };

static double x_at(int64_t i) {
    random_stream stream = random_for(SEED, i);
    return random_unit(&stream) - 0.5;
}

static int64_t start_of(vs_task *task, int use) { return vs_task_bounds(task, use).lo[0]; }

/* y += tile' x, in a column whose tiles are the launch's pieces. */
static int multiply_transposed(vs_task *task) {
    int64_t size = VS_ARGS_OF(tiling, task)->size;
    const double *tile = tile_of(task, 0, size);
    double *y = VS_DATA(double, task, 1);
    int64_t left = start_of(task, 1), top = left + vs_task_piece(task) * size;
    for (int64_t i = 0; i < size; i++) {
        double x = x_at(top + i);
        for (int64_t j = 0; j < size; j++) y[left + j] += tile[j * size + i] * x;
    }
    return 0;
}

/* z += tile y */
static int multiply(vs_task *task) {
    const double *tile = tile_of(task, 0, VS_ARGS_OF(tiling, task)->size);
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

    for (int64_t column = 0; column < shape.tiles; column++) {
        vs_partition *tiles = pick_column(matrix, column, column);
        vs_partition *beside = pick_run(blocks, column, shape.tiles - column);
        VS_LAUNCH(runtime, multiply_transposed, vs_read(matrix->values, tiles),
                  vs_reduce(y, vs_piece(blocks, column), VS_SUM), VS_ARGS(shape));
        VS_LAUNCH(runtime, multiply, vs_read(matrix->values, tiles),
                  vs_read(y, vs_piece(blocks, column)), vs_reduce(z, beside, VS_SUM),
                  VS_ARGS(shape));
        vs_partition_destroy(tiles);
        vs_partition_destroy(beside);
    }
    double exact = norm_from(VS_LAUNCH(runtime, subtract_exact, vs_read_write(z, blocks),
                                       VS_ARGS(shape), vs_returns(VS_DOUBLE, VS_SUM)));
    double error = norm_from(
        VS_LAUNCH(runtime, sum_squares, vs_read(z, blocks), vs_returns(VS_DOUBLE, VS_SUM)));
    return error / exact;
}
