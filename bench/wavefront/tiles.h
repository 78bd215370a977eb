/* OpenMP on a grid of tiles in which each follows the one above it and the one to its left. */
#ifndef BENCH_WAVEFRONT_TILES_H
#define BENCH_WAVEFRONT_TILES_H

#include <viewshed.h>

typedef struct tiled_loop {
    vs_box cells;
    int64_t skew; /* each row of a tile starts this far to the left of the row above */
    void (*kernel)(void *state, vs_box run);
    void *state;

    int64_t rows, columns; /* of tiles */
    bool as_tasks;         /* or else a parallel-for for each diagonal */
} tiled_loop;

/* Tries both forms on several grids, by timing `once`, which calls tiles_run. Keeps the fastest. */
void tiles_tune(tiled_loop *loop, void (*once)(void *state));

void tiles_run(const tiled_loop *loop);

#endif
