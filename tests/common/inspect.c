#include "inspect.h"

#include "derive/derive.h"

bool region_has(const vs_region *region, const int64_t *point) {
    return vs__set_contains(region->points, point);
}

static bool settle(vs_partition *partition) {
    vs_call call;
    VS_ENTER(call, VS_RUNTIME_OF(partition), VS_READS, false);
    vs__partition_settle(vs__net(call.runtime), partition);
    return vs__leave(&call), true;
}

bool is_disjoint(vs_partition *partition) {
    return settle(partition) && partition->disjoint == VS_YES;
}

bool is_complete(vs_partition *partition) {
    return settle(partition) && partition->complete == VS_YES;
}

vs_partition *partition_of(vs_region *parent, vs_region *const *regions, int64_t pieces) {
    vs_call call;
    VS_ENTER(call, VS_RUNTIME_OF(parent), VS_MAKES, NULL);
    vs_partition *made = vs__partition_begin(&call, parent, VS_LISTED, pieces, NULL);
    for (int64_t i = 0; i < pieces; i++)
        vs__piece_set(made, i,
                      vs__set_intersect(&call.forest->geometry, parent->points, regions[i]->points),
                      false);
    return vs__leave(&call), made;
}
