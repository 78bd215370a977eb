/* Remembered results of operations on two sets. */
#ifndef VS_GEOMETRY_MEMO_H
#define VS_GEOMETRY_MEMO_H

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

#endif
