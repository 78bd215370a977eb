/* The cache of the shapes that launches come to. */
#ifndef VS_LAUNCH_SHAPES_H
#define VS_LAUNCH_SHAPES_H

#include "launch/clauses.h"

enum { VS_SHAPE_SLACK = 1 << 20 };

/* All zeros to begin with. */
typedef struct vs_shapes {
    vs_map by_hash;
    vs_map paces;                 /* by function */
    size_t new_bytes, live_bytes; /* since, and at, the last sweep */
    bool littered; /* so much has been released that the next sweep is due, and keeps no results */
    vs_ids key;
    VS_VECTOR(vs_future *) inputs;
} vs_shapes;

/* The launch's shape, and its values, which are good until the next call. It refuses bad clauses. A
 * new shape has no `points` yet. */
vs_shape *vs__shape_find(vs_call *call, const vs_launch_info *info, const vs_launch_extras *extras,
                         vs_values *values);

/* Places a new shape's tasks and checks its uses against each other. It may block. */
void vs__shape_prepare(vs_call *call, vs_shape *shape);

void vs__shapes_sweep(vs_shapes *shapes, vs_forest *forest);

/* Frees unused shapes and sets, when they could outweigh the rest. Nobody may be borrowing any. */
static inline void vs__shapes_tidy(vs_shapes *shapes, vs_forest *forest) {
    if (shapes->littered || shapes->new_bytes > shapes->live_bytes + VS_SHAPE_SLACK ||
        vs__collection_due(&forest->geometry))
        vs__shapes_sweep(shapes, forest);
}

#endif
