/* Fields and shapes for the wavefront tests. */
#ifndef TESTS_WAVEFRONT_LOOPS_H
#define TESTS_WAVEFRONT_LOOPS_H

#include "common/assertions.h"

#include <string.h>

static inline vs_field *field_of(vs_region *root, const char *name, const int64_t *values) {
    vs_field *field = vs_field_create(root, name, VS_INT64);
    vs_import(field, vs_region_bounds(root), values, NULL);
    return field;
}

static inline vs_field *field_of_ranges(vs_region *root, const vs_range *values) {
    vs_field *field = vs_field_create_sized(root, "ranges", sizeof(vs_range), _Alignof(vs_range));
    vs_import(field, vs_region_bounds(root), values, NULL);
    return field;
}

/* Copies out a field of 8-byte values, even one that a failure has reached. */
static inline vs_status read_back(vs_field *field, vs_region *root, void *values) {
    vs_view view;
    vs_status status = vs_access(field, root, VS_READ, &view);
    assert_non_null(view.data);
    memcpy(values, view.data, (size_t)vs_region_size(root) * sizeof(int64_t));
    vs_release(field);
    return status;
}

static inline vs_loop_shape with_grain(vs_loop_shape shape, int64_t grain) {
    shape.grain = grain;
    return shape;
}

#endif
