/* What the calls that change a field's values share. */
#ifndef VS_DATA_WHERE_H
#define VS_DATA_WHERE_H

#include "launch/call.h"

/* The runtime of the field, or else of the place. */
static inline vs_runtime *vs__runtime_of_use(const vs_field *field, vs_where where) {
    if (field) return field->forest->runtime;
    return where.region ? where.region->forest->runtime : VS_RUNTIME_OF(where.partition);
}

/* Refuses anything but a field with one region, or one partition, of its own root. */
void vs__given_use(vs_call *call, const vs_field *field, const char *what, vs_where where);

/* Lists the scattered points that this rank's tasks will walk, the first time. */
void vs__flatten_where(vs_where where);

/* Call it before entering a call that changes the fields: an earlier error will drop that call. */
void vs__abandon_after_error(vs_field *const *fields, int count);

#endif
