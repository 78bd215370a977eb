#include "data/where.h"

#include "derive/arguments.h"
#include "launch/launch.h"

void vs__given_use(vs_call *call, const vs_field *field, const char *what, vs_where where) {
    vs__given_field(call, field, what);
    if (!where.region == !where.partition)
        vs__refuse(call, VS_ERROR_ARGUMENT, "field '%s' is given %s", field->name,
                   where.region ? "both a region and a partition" : "a NULL region or partition");
    const vs_region *region = where.region ? where.region : where.partition->parent;
    vs__need_field_of(call, field, region, where.region ? "its region" : "its partition");
}

void vs__abandon_after_error(vs_field *field) {
    if (field && vs_error(field->forest->runtime) != VS_OK) vs__abandon(field);
}
