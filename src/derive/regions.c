/* The public calls on regions. */
#include "derive/derive.h"

#include <inttypes.h>

static void check_bounds(vs_call *call, const char *name, const vs_box *bounds) {
    if (bounds->dims < 1 || bounds->dims > VS_MAX_DIMS)
        vs__refuse(call, VS_ERROR_ARGUMENT, "root '%s' has %d dimensions, and needs 1 to %d", name,
                   bounds->dims, VS_MAX_DIMS);
    uint64_t volume = 1;
    for (int axis = 0; axis < bounds->dims; axis++) {
        int64_t lo = bounds->lo[axis], hi = bounds->hi[axis];
        if (hi < lo)
            vs__refuse(call, VS_ERROR_ARGUMENT, "the bounds of root '%s', %s, are reversed", name,
                       vs__box_text(bounds).text);
        if (lo < -VS_MAX_POINTS || hi > VS_MAX_POINTS)
            vs__refuse(call, VS_ERROR_LIMIT,
                       "the bounds of root '%s', %s, are past the limit of 2^62 in magnitude", name,
                       vs__box_text(bounds).text);
        /* An empty root is held to the limit too, on its other axes. */
        if (hi > lo && __builtin_mul_overflow(volume, (uint64_t)hi - (uint64_t)lo, &volume))
            volume = UINT64_MAX;
        vs__note(call, vs__mix(vs__mix(0, (uint64_t)lo), (uint64_t)hi));
    }
    if (volume > VS_MAX_POINTS)
        vs__refuse(call, VS_ERROR_LIMIT, "root '%s', %s, has more points than the limit of 2^62",
                   name, vs__box_text(bounds).text);
}

vs_region *vs_region_create(vs_runtime *runtime, const char *name, vs_box bounds) {
    vs_call call;
    VS_ENTER(call, runtime, VS_MAKES, NULL);
    vs__need(&call, runtime, "the runtime");
    vs__need(&call, name, "the name");
    check_bounds(&call, name, &bounds);
    vs_region *root = vs__root_create(call.forest, name, bounds);
    return vs__leave(&call), root;
}

vs_region *vs_region_box(vs_region *parent, vs_box box) {
    vs_call call;
    VS_ENTER(call, VS_RUNTIME_OF(parent), VS_MAKES, NULL);
    vs__given_region(&call, parent, "the parent");
    vs_region *region = vs__subregion_create(parent, vs__given_box(&call, parent, box));
    return vs__leave(&call), region;
}

vs_region *vs_region_points(vs_region *parent, const int64_t *points, int64_t count) {
    vs_call call;
    VS_ENTER(call, VS_RUNTIME_OF(parent), VS_MAKES, NULL);
    vs__given_region(&call, parent, "the parent");
    if (count < 0)
        vs__refuse(&call, VS_ERROR_ARGUMENT, "the point count %" PRId64 " is negative", count);
    vs_region *region =
        vs__subregion_create(parent, vs__given_points(&call, parent, points, 0, count));
    return vs__leave(&call), region;
}

static void check_operands(vs_call *call, const vs_region *a, const vs_region *b) {
    vs__given_region(call, a, "the first region");
    vs__given_region(call, b, "the second region");
    vs__need_same_root(call, a, "the first region", b, "the second");
}

vs_region *vs__region_unite(vs_region *a, vs_region *b) {
    vs_geometry *geometry = &a->forest->geometry;
    vs_set *both = vs__set_unite(geometry, a->points, b->points);
    vs_region *parent = a;
    while (!vs__set_covers(geometry, parent->points, both)) parent = parent->parent;
    return vs__subregion_create(parent, both);
}

vs_region *vs_region_union(vs_region *a, vs_region *b) {
    vs_call call;
    VS_ENTER(call, VS_RUNTIME_OF_EITHER(a, b), VS_MAKES, NULL);
    check_operands(&call, a, b);
    vs_region *region = vs__region_unite(a, b);
    return vs__leave(&call), region;
}

static vs_region *part_of(vs_call *call, vs_region *a, vs_region *b,
                          vs_set *(*operation)(vs_geometry *, vs_set *, vs_set *)) {
    check_operands(call, a, b);
    return vs__subregion_create(a, operation(&call->forest->geometry, a->points, b->points));
}

vs_region *vs_region_intersection(vs_region *a, vs_region *b) {
    vs_call call;
    VS_ENTER(call, VS_RUNTIME_OF_EITHER(a, b), VS_MAKES, NULL);
    vs_region *region = part_of(&call, a, b, vs__set_intersect);
    return vs__leave(&call), region;
}

vs_region *vs_region_difference(vs_region *a, vs_region *b) {
    vs_call call;
    VS_ENTER(call, VS_RUNTIME_OF_EITHER(a, b), VS_MAKES, NULL);
    vs_region *region = part_of(&call, a, b, vs__set_subtract);
    return vs__leave(&call), region;
}

int64_t vs_region_size(vs_region *region) {
    vs_call call;
    VS_ENTER(call, VS_RUNTIME_OF(region), VS_LOOKS, 0);
    vs__need(&call, region, "the region");
    return vs__leave(&call), vs__set_volume(region->points);
}

vs_box vs_region_bounds(vs_region *region) {
    vs_call call;
    VS_ENTER(call, VS_RUNTIME_OF(region), VS_LOOKS, (vs_box){0});
    vs__need(&call, region, "the region");
    return vs__leave(&call), vs__set_bounds(region->points, region->dims);
}

void vs_region_destroy(vs_region *region) {
    if (!region) return;
    vs_call call;
    VS_ENTER(call, region->forest->runtime, VS_READS, );
    if (region->partition)
        vs__refuse(&call, VS_ERROR_ARGUMENT,
                   "the region is piece %" PRId64 " of a partition of '%s', and its handle goes "
                   "when the partition is destroyed",
                   region->piece, vs__root_name(region));
    vs__note_region(&call, region);
    size_t boxes = region->points ? region->points->count : 0;
    vs__region_release(region);
    vs__handle_destroyed(&call, sizeof(vs_region) + boxes * sizeof(vs_range));
    vs__leave(&call);
}
