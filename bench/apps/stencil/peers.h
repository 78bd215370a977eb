/* The stencil by hand: two whole sweeps a step, over a band of rows. */
#ifndef APPS_STENCIL_PEERS_H
#define APPS_STENCIL_PEERS_H

#include "apps.h"
#include "stencil/kernels.h"

typedef struct stencil_case {
    stencil_problem problem;
    timing_plan plan;
} stencil_case;

/* Rows of both fields, with room for a halo above and below. */
typedef struct band {
    stencil_problem problem;
    vs_range rows;
    vs_view in, out;
} band;

/* The `part`-th of `parts` nearly equal runs of the grid's rows. */
vs_range share_of_rows(const stencil_problem *problem, int part, int parts);

band band_allocate(stencil_problem problem, vs_range rows);
void band_free(band *grid);

vs_view rows_of(vs_view whole, vs_range rows);

void measure_stencil_openmp(const void *context);
void measure_stencil_mpi(const void *context);

#endif
