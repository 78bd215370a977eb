/* The stencil's arithmetic, on plain memory. A function works on the points of its first view. */
#ifndef STENCIL_KERNELS_H
#define STENCIL_KERNELS_H

#include <viewshed.h>

enum { STENCIL_RADIUS = 2 };

typedef enum stencil_start { STENCIL_LINEAR, STENCIL_RANDOM } stencil_start;

typedef struct stencil_problem {
    int64_t rows, columns;
    stencil_start start;
} stencil_problem;

/* The value of `in` before the first step. */
double stencil_initial(const stencil_problem *problem, int64_t i, int64_t j);

void stencil_initialise(const stencil_problem *problem, vs_view in, vs_view out);

/* Adds the star's weighted differences to the grid's interior. `in` reaches a radius further. */
void stencil_apply(const stencil_problem *problem, vs_view out, vs_view in);

void stencil_increment(vs_view in);

uint64_t stencil_fingerprint(const stencil_problem *problem, vs_view out);

#endif
