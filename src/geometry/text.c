/* Points and boxes, as messages show them. */
#include "geometry/set.h"

#include <inttypes.h>
#include <stdio.h>

vs_point_text vs__point_text(const int64_t *point, int dims) {
    vs_point_text result;
    int length =
        snprintf(result.text, sizeof result.text, "%s%" PRId64, dims > 1 ? "(" : "", *point);
    for (int axis = 1; axis < dims; axis++)
        length += snprintf(result.text + length, sizeof result.text - (size_t)length,
                           ", %" PRId64 "%s", point[axis], axis == dims - 1 ? ")" : "");
    return result;
}

vs_point_text vs__first_point_text(const vs_set *set) {
    return vs__point_text(vs__box_of(set->ranges, set->dims).lo, set->dims);
}

vs_box_text vs__box_text(const vs_box *box) {
    vs_box_text result = {""};
    for (int axis = 0, length = 0; axis < box->dims; axis++)
        length += snprintf(result.text + length, sizeof result.text - (size_t)length,
                           "%s[%" PRId64 ", %" PRId64 ")", axis ? " x " : "", box->lo[axis],
                           box->hi[axis]);
    return result;
}
