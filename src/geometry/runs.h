/* The algebra of 1-D sets. They most often have millions of boxes, and so have their own loops. */
#ifndef VS_GEOMETRY_RUNS_H
#define VS_GEOMETRY_RUNS_H

#include "geometry/store.h"

/* Puts the runs of two sets' intersection, difference or union in the empty scratch vector. */
void vs__runs_combine(vs_geometry *geometry, vs_set_operation operation, const vs_set *a,
                      const vs_set *b);

#endif
