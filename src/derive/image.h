/* What a preimage needs of images. */
#ifndef VS_DERIVE_IMAGE_H
#define VS_DERIVE_IMAGE_H

#include "launch/call.h"

/* A field, and the root that its values point into. */
typedef struct vs_pointers {
    vs_field *field;
    vs_region *root;
} vs_pointers;

void vs__need_point_field(vs_call *call, vs_pointers pointers);

vs_partition *vs__image(vs_call *call, vs_region *parent, vs_field *points, vs_partition *source);

#endif
