#include "base/types.h"

#include <stdio.h>

static const struct {
    const char *name;
    size_t size;
} types[] = {
    [VS_BYTES] = {"bytes", 0},   [VS_INT8] = {"int8", 1},     [VS_INT16] = {"int16", 2},
    [VS_INT32] = {"int32", 4},   [VS_INT64] = {"int64", 8},   [VS_UINT8] = {"uint8", 1},
    [VS_UINT16] = {"uint16", 2}, [VS_UINT32] = {"uint32", 4}, [VS_UINT64] = {"uint64", 8},
    [VS_FLOAT] = {"float", 4},   [VS_DOUBLE] = {"double", 8},
};

size_t vs__type_size(vs_type type) { return (unsigned)type <= VS_DOUBLE ? types[type].size : 0; }

const char *vs__type_name(vs_type type) {
    return (unsigned)type <= VS_DOUBLE ? types[type].name : "no type";
}

vs_type_text vs__type_text(vs_type type, size_t size) {
    vs_type_text result;
    if (type == VS_BYTES)
        snprintf(result.text, sizeof result.text, "a type of %zu bytes", size);
    else
        snprintf(result.text, sizeof result.text, "%s", vs__type_name(type));
    return result;
}
