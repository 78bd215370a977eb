/* The factorisation on a plain array of tiles. */
#ifndef APPS_CHOLESKY_PEERS_H
#define APPS_CHOLESKY_PEERS_H

#include "apps.h"
#include "cholesky/kernels.h"

typedef struct cholesky_case {
    tiling shape;
    int samples;
} cholesky_case;

/* Records the time of each factorisation, but not of refilling the matrix before it. */
void time_factorisations(int samples, void (*fill)(void *), void (*factor)(void *), void *state);

/* A sum over a tile's bits. Every system updates a tile in the same order, so all must agree. */
uint64_t tile_fingerprint(tiling shape, int64_t number, const double *tile);

typedef struct plain_matrix {
    tiling shape;
    double *values;
} plain_matrix;

static inline double *plain_tile(const plain_matrix *matrix, int64_t number) {
    return matrix->values + number * matrix->shape.size * matrix->shape.size;
}

plain_matrix plain_allocate(tiling shape);
void plain_fill(void *matrix);

/* Reports the answer and frees the matrix. */
void plain_finish(plain_matrix *matrix);

/* What column `from` does to a tile: an update, or if the tile is in it, the last touch. */
typedef struct tile_task {
    int64_t row, column, from;
} tile_task;

/* The numbers of the tile that a task changes, and of the `count` tiles that it reads. */
typedef struct task_tiles {
    int64_t changed, read[2];
    int count;
} task_tiles;

task_tiles tiles_of_task(tile_task task);
void run_tile_task(const plain_matrix *matrix, tile_task task);

/* All that the columns `from` do to a row's tiles in a panel's `columns`. The tiles of the panel's
 * own rows are read from `panel`. */
void run_row(const plain_matrix *rows, const plain_matrix *panel, int64_t row, vs_range columns,
             vs_range from);

/* Visits every task in an order that is right if they run one after another. */
void each_tile_task(tiling shape, void (*visit)(void *state, tile_task task), void *state);

void measure_cholesky_openmp_tasks(const void *context);
void measure_cholesky_openmp_loops(const void *context);
void measure_cholesky_starpu(const void *context);

#endif
