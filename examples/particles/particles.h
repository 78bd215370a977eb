/* Particles kept in order of their cell. Every few steps they are regrouped, which gives a new
 * partition, and the regions that the tasks read are worked out again from it. */
#ifndef PARTICLES_PARTICLES_H
#define PARTICLES_PARTICLES_H

#include "particles/physics.h"

typedef struct particles {
    vs_runtime *runtime;
    periodic_box box;
    int64_t count;
    vs_field *id, *position, *momentum, *cell;
    vs_partition *cells;
    vs_partition *nearby; /* each cell with the eight around it */
} particles;

particles particles_create(vs_runtime *runtime, periodic_box box, int64_t count);

/* Steps are numbered from 0. */
void particles_step(particles *gas, int64_t step);

#endif
