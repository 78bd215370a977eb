#include "plan/shape.h"

vs_set *vs__points_here(vs_geometry *geometry, const vs_shape *shape, uint32_t use) {
    vs_sets sets = {0};
    for (size_t task = 0; task < shape->here.count; task++)
        VS_PUSH(geometry->heap, sets, shape->points[task * shape->use_count + use]);
    vs_set *all = vs__set_unite_all(geometry, sets.items, sets.count);
    VS_DISCARD(geometry->heap, sets);
    return all;
}
