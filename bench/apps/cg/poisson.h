/* The problem that every system solves: the seven-point Laplacian on a cube. */
#ifndef APPS_CG_POISSON_H
#define APPS_CG_POISSON_H

#include "apps.h"

enum { CUBE_SIDE = 128, CUBE_PLANE = CUBE_SIDE * CUBE_SIDE, CUBE_ROWS = CUBE_SIDE * CUBE_PLANE };
enum { ROW_ENTRIES = 7 };

#define CG_PLAN ((timing_plan){.warm_up_steps = 5, .samples = 5, .steps_per_sample = 4})

/* The answer is the last relative residual. Systems add it up in different orders. */
#define CG_TOLERANCE 1e-8

/* A neighbour outside the cube becomes a zero on the diagonal, so all rows are equally long. */
static inline void poisson_row(int32_t row, int32_t *column, double *value) {
    static const int32_t offsets[ROW_ENTRIES] = {-CUBE_PLANE, -CUBE_SIDE, -1,        0,
                                                 1,           CUBE_SIDE,  CUBE_PLANE};
    for (int k = 0; k < ROW_ENTRIES; k++) {
        int32_t offset = offsets[k];
        bool inside = offset == 0 || (offset < 0 ? row / -offset % CUBE_SIDE > 0
                                                 : row / offset % CUBE_SIDE < CUBE_SIDE - 1);
        column[k] = inside ? row + offset : row;
        value[k] = offset == 0 ? ROW_ENTRIES - 1 : -(double)inside;
    }
}

#endif
