/* Soft discs that repel each other in a periodic box of square cells.
 *
 * Everything is an integer, so forces add up alike in any order: the answer does not depend on how
 * the particles are stored, and momentum is conserved exactly. */
#ifndef PARTICLES_PHYSICS_H
#define PARTICLES_PHYSICS_H

#include <viewshed.h>

enum {
    CELL_WIDTH = 1 << 14,
    REACH = CELL_WIDTH / 2, /* of the force */
    REGROUP_EVERY = 10,     /* steps */

    /* At this speed, particles that were grouped two cells apart stay out of each other's reach. */
    MAX_MOVE = (CELL_WIDTH - REACH) / (2 * REGROUP_EVERY),
    MAX_CELLS_ALONG = INT32_MAX / CELL_WIDTH / 2,
};

typedef struct periodic_box {
    int64_t cells[2]; /* along each axis */
} periodic_box;

typedef struct position {
    int32_t along[2];
} position;

typedef struct momentum {
    int64_t along[2];
} momentum;

void make_particle(periodic_box box, int64_t id, position *at, momentum *moving);

int64_t cell_of(periodic_box box, position at);

/* Adds the forces from some particles, among which this one may be. */
void push_particle(periodic_box box, position at, momentum *moving, const position *others,
                   vs_range which);

void move_particle(periodic_box box, position *at, momentum moving);

#endif
