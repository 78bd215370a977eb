/* The types of elements and results. */
#ifndef VS_BASE_TYPES_H
#define VS_BASE_TYPES_H

#include <viewshed.h>

/* 0 for VS_BYTES, and for what is no type. */
size_t vs__type_size(vs_type type);
const char *vs__type_name(vs_type type);

static inline bool vs__is_integer(vs_type type) { return type >= VS_INT8 && type <= VS_UINT64; }

/* Sized data may be taken as any type of its size; a number only as itself. */
static inline bool vs__type_fits(vs_type type, size_t size, vs_type taken_as, size_t taken_size) {
    return size == taken_size && (type == taken_as || type == VS_BYTES);
}

/* For messages: "int32" or "a type of 24 bytes". */
typedef struct vs_type_text {
    char text[40];
} vs_type_text;
vs_type_text vs__type_text(vs_type type, size_t size);

#endif
