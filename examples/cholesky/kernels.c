#include "cholesky/kernels.h"

#include "common/random.h"

#include <cblas.h>
#include <lapacke.h>

enum { SEED = 4, PANEL_ENTRIES = 256 };

int64_t panel_end(tiling shape, int64_t first) {
    int64_t end = first + (PANEL_ENTRIES + shape.size - 1) / shape.size;
    return end < shape.tiles ? end : shape.tiles;
}

void tile_kernels_start(void) { openblas_set_num_threads(1); }

double matrix_entry_at(tiling shape, int64_t i, int64_t j) {
    int64_t order = shape.tiles * shape.size;
    random_stream stream = random_for(SEED, i > j ? i * order + j : j * order + i);
    return random_unit(&stream) - 0.5 + (i == j ? (double)order : 0);
}

/* Above the diagonal it leaves zeros, which no kernel touches, so the tiles end up as L's. */
void tile_make(tiling shape, int64_t number, double *tile) {
    int64_t row = 0;
    while (tile_number(row + 1, 0) <= number) row++;
    int64_t column = number - tile_number(row, 0);
    for (int64_t j = column * shape.size; j < (column + 1) * shape.size; j++)
        for (int64_t i = row * shape.size; i < (row + 1) * shape.size; i++)
            *tile++ = i >= j ? matrix_entry_at(shape, i, j) : 0;
}

int tile_factor(int size, double *diagonal) {
    return LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'L', size, diagonal, size);
}

void tile_solve(int size, double *tile, const double *diagonal) {
    cblas_dtrsm(CblasColMajor, CblasRight, CblasLower, CblasTrans, CblasNonUnit, size, size, 1,
                diagonal, size, tile, size);
}

void tile_update(int size, double *tile, const double *left, const double *above) {
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, size, size, size, -1, left, size, above,
                size, 1, tile, size);
}

void tile_update_diagonal(int size, double *diagonal, const double *left) {
    cblas_dsyrk(CblasColMajor, CblasLower, CblasNoTrans, size, size, -1, left, size, 1, diagonal,
                size);
}
