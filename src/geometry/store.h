/* What the algebra needs of the place where sets live. */
#ifndef VS_GEOMETRY_STORE_H
#define VS_GEOMETRY_STORE_H

#include "geometry/bitmap.h"
#include "geometry/set.h"

typedef enum vs_set_operation {
    VS_INTERSECT,
    VS_SUBTRACT,
    VS_UNITE,
    VS_POSITIONS,
    VS_UNITE_ALL, /* both operands are the set of the ids of the sets united */
} vs_set_operation;

typedef vs_set *(*vs_set_function)(vs_geometry *, vs_set_operation, vs_set *, vs_set *);

/* What `compute` gives for these operands, from memory if it can be. */
vs_set *vs__set_recall(vs_geometry *geometry, vs_set_operation operation, vs_set *a, vs_set *b,
                       vs_set_function compute);

/* From the banded boxes in the geometry's scratch vector. */
vs_set *vs__set_from_scratch(vs_geometry *geometry, int dims);

/* Notes that `lookups` runs are to be looked up in a 1-D set. Returns a bitmap of it, once earlier
 * lookups have cost about as much as making one does, and else NULL. */
const vs_bitmap *vs__set_bitmap(vs_geometry *geometry, const vs_set *set, size_t lookups);

#endif
