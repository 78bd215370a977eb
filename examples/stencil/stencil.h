/* A star stencil of radius 2 on one grid, which has two partitions: disjoint tiles, which tasks
 * write, and overlapping halos, which they read. Nothing here says who sends what to whom. */
#ifndef STENCIL_STENCIL_H
#define STENCIL_STENCIL_H

#include "stencil/kernels.h"

typedef struct stencil {
    vs_runtime *runtime;
    stencil_problem problem;
    vs_field *in, *out;
    vs_partition *tiles, *halos;
} stencil;

/* Cuts the grid into `down` by `across` tiles. */
stencil stencil_create(vs_runtime *runtime, stencil_problem problem, int64_t down, int64_t across);

void stencil_step(const stencil *grid);

/* Waits for the fingerprint of `out`. */
uint64_t stencil_result(const stencil *grid);

#endif
