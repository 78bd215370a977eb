/* Points as single numbers. A point's offset is its position in a box around it, the frame, so
 * that loose points of any number of axes can be sorted and sent as 1-D runs. */
#ifndef VS_GEOMETRY_OFFSETS_H
#define VS_GEOMETRY_OFFSETS_H

#include "geometry/set.h"

/* -1 if the point is outside the frame. */
static inline int64_t vs__offset_of(const vs_box *frame, const int64_t *point) {
    uint64_t offset = 0;
    for (int axis = 0; axis < frame->dims; axis++) {
        if (point[axis] < frame->lo[axis] || point[axis] >= frame->hi[axis]) return -1;
        offset = offset * ((uint64_t)frame->hi[axis] - (uint64_t)frame->lo[axis]) +
                 ((uint64_t)point[axis] - (uint64_t)frame->lo[axis]);
    }
    return (int64_t)offset;
}

/* The same for many points. Returns the place of the first that is outside, or else `count`. */
size_t vs__offsets_of(const vs_box *frame, const int64_t *points, size_t count, int64_t *offsets);

void vs__point_of(const vs_box *frame, int64_t offset, int64_t *point);

/* From ascending, maximal runs of offsets, which it discards. */
vs_set *vs__set_take_offsets(vs_geometry *geometry, const vs_box *frame, vs_ranges *runs);

#endif
