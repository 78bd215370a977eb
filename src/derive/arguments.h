/* Checks of the arguments that many calls share. Each refuses bad input by naming `what` it is, and
 * adds good input to the trail that ranks compare. */
#ifndef VS_DERIVE_ARGUMENTS_H
#define VS_DERIVE_ARGUMENTS_H

#include "launch/call.h"

/* Not NULL, and of the call's runtime. */
void vs__given_region(vs_call *call, const vs_region *region, const char *what);
void vs__given_partition(vs_call *call, const vs_partition *partition, const char *what);
void vs__given_field(vs_call *call, const vs_field *field, const char *what);

void vs__given_piece_count(vs_call *call, int64_t pieces);

void vs__need_same_root(vs_call *call, const vs_region *a, const char *what_a, const vs_region *b,
                        const char *what_b);
void vs__need_field_of(vs_call *call, const vs_field *field, const vs_region *region,
                       const char *what);

/* The parent's points that are in a box, and that are among points[first] up to points[last]. */
vs_set *vs__given_box(vs_call *call, const vs_region *parent, vs_box box);
vs_set *vs__given_points(vs_call *call, const vs_region *parent, const int64_t *points,
                         int64_t first, int64_t last);

static inline const vs_box *vs__frame(const vs_region *region) {
    return &region->root->as_root->bounds;
}

#endif
