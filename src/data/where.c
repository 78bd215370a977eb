#include "data/where.h"

#include "derive/arguments.h"
#include "geometry/order.h"
#include "launch/launch.h"

void vs__given_use(vs_call *call, const vs_field *field, const char *what, vs_where where) {
    vs__given_field(call, field, what);
    if (!where.region == !where.partition)
        vs__refuse(call, VS_ERROR_ARGUMENT, "field '%s' is given %s", field->name,
                   where.region ? "both a region and a partition" : "a NULL region or partition");
    const vs_region *region = where.region ? where.region : where.partition->parent;
    vs__need_field_of(call, field, region, where.region ? "its region" : "its partition");
}

void vs__flatten_where(vs_where where) {
    if (where.region) {
        vs_forest *forest = where.region->forest;
        if (vs__region_rank(where.region) == forest->rank)
            vs__set_flatten(&forest->geometry, where.region->points);
        return;
    }
    vs_partition *partition = where.partition;
    if (partition->flattened) return;
    vs_integers pieces = {0};
    vs__placed_here(partition->forest, partition->placement, partition->count, &pieces);
    VS_EACH (int64_t, piece, pieces)
        vs__set_flatten(&partition->forest->geometry, vs__piece(partition, *piece)->points);
    VS_DISCARD(partition->forest->heap, pieces);
    partition->flattened = true;
}

void vs__abandon_after_error(vs_field *const *fields, int count) {
    for (int i = 0; fields && i < count; i++)
        if (fields[i] && vs_error(fields[i]->forest->runtime) != VS_OK) vs__abandon(fields[i]);
}
