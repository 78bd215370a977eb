/* Keeping boxes in banded form as they are written. */
#ifndef VS_GEOMETRY_BANDS_H
#define VS_GEOMETRY_BANDS_H

#include "geometry/set.h"

/* Joins the band just written, from `start`, to the one before it if they touch and are alike. */
static inline bool vs__bands_join(vs_ranges *out, size_t dims, size_t axis, size_t before,
                                  size_t start) {
    vs_range *older = out->items + before, *newer = out->items + start;
    size_t length = start - before;
    if (length != out->count - start || older[axis].hi != newer[axis].lo) return false;
    for (size_t box = 0; box < length; box += dims)
        for (size_t inner = box + axis + 1; inner < box + dims; inner++)
            if (older[inner].lo != newer[inner].lo || older[inner].hi != newer[inner].hi)
                return false;
    for (size_t box = 0; box < length; box += dims) older[box + axis].hi = newer[axis].hi;
    out->count = start;
    return true;
}

#endif
