/* The arithmetic of a Cholesky factorisation A = L L', on square tiles of `size` by `size` doubles
 * in column order. Only the lower triangle of tiles is stored, row by row. */
#ifndef CHOLESKY_KERNELS_H
#define CHOLESKY_KERNELS_H

#include <stdint.h>

typedef struct tiling {
    int64_t tiles; /* along each side of the matrix */
    int64_t size;
} tiling;

static inline int64_t tile_number(int64_t row, int64_t column) {
    return row * (row + 1) / 2 + column;
}

static inline int64_t tile_count(tiling shape) { return tile_number(shape.tiles, 0); }

/* Columns are finished a panel at a time, so that a tile on their left is fetched from memory once
 * for all of them. This is the column after the panel that starts at `first`. */
int64_t panel_end(tiling shape, int64_t first);

/* Keeps BLAS from using threads of its own. */
void tile_kernels_start(void);

/* An entry of A, which is random, symmetric and positive definite. */
double matrix_entry_at(tiling shape, int64_t i, int64_t j);

void tile_make(tiling shape, int64_t number, double *tile);

/* diagonal = its own factor. Returns 0, or which pivot, counted from 1, was not positive. */
int tile_factor(int size, double *diagonal);

/* tile = tile / diagonal' */
void tile_solve(int size, double *tile, const double *diagonal);

/* tile -= left above' */
void tile_update(int size, double *tile, const double *left, const double *above);

/* diagonal -= left left', in the lower triangle */
void tile_update_diagonal(int size, double *diagonal, const double *left);

#endif
