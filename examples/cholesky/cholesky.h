/* A tiled Cholesky factorisation. A point of the region is a whole tile, the tiles are dealt to a
 * grid of ranks block-cyclically, and each launch picks the tiles that it needs. */
#ifndef CHOLESKY_CHOLESKY_H
#define CHOLESKY_CHOLESKY_H

#include "cholesky/kernels.h"

#include <viewshed.h>

typedef struct cholesky {
    vs_runtime *runtime;
    tiling shape;
    vs_region *root;
    vs_field *values;
    vs_partition *tiles;
} cholesky;

cholesky cholesky_create(vs_runtime *runtime, tiling shape);

/* Sets the tiles to A. */
void cholesky_fill(const cholesky *matrix);

/* Turns the panel that starts at column `first` into L's, and returns where the next one starts. */
int64_t cholesky_factor_panel(const cholesky *matrix, int64_t first);

/* `count` consecutive pieces of a partition. */
vs_partition *pick_run(vs_partition *source, int64_t first, int64_t count);

/* The tile that is a task's use. */
double *tile_of(vs_task *task, int use, int64_t size);

#endif
