#include "regions/region.h"

#include "regions/partition.h"

#include <stdio.h>

vs_region *vs__root_create(vs_forest *forest, const char *name, vs_box bounds) {
    vs_region *root = VS_NEW(forest->heap, vs_region);
    *root = (vs_region){.forest = forest,
                        .points = vs__set_retain(vs__set_box(&forest->geometry, bounds)),
                        .root = root,
                        .dims = bounds.dims,
                        .id = ++forest->last_id,
                        .references = 1,
                        .as_root = VS_NEW(forest->heap, vs_root)};
    root->as_root->bounds = bounds;
    snprintf(root->as_root->name, sizeof root->as_root->name, "%s", name);
    return root;
}

vs_region *vs__subregion_create(vs_region *parent, vs_set *points) {
    vs_forest *forest = parent->forest;
    int rank = vs__region_rank(parent);
    /* Skipping a loose parent keeps a subregion of a subregion of ... from holding them all. */
    if (parent->parent && !parent->partition) parent = parent->parent;
    vs_region *region = VS_NEW(forest->heap, vs_region);
    *region = (vs_region){.forest = forest,
                          .points = vs__set_retain(points),
                          .root = parent->root,
                          .parent = vs__region_retain(parent),
                          .dims = parent->dims,
                          .depth = parent->depth,
                          .rank = rank,
                          .id = ++forest->last_id,
                          .references = 1};
    return region;
}

vs_region *vs__region_retain(vs_region *region) {
    if (region->partition)
        vs__partition_retain(region->partition);
    else
        region->references++;
    return region;
}

void vs__region_release(vs_region *region) {
    if (!region) return;
    if (region->partition) {
        vs__partition_release(region->partition);
        return;
    }
    if (--region->references > 0) return;
    vs_heap *heap = region->forest->heap;
    if (region->as_root) VS_DISCARD(heap, region->as_root->fields);
    VS_DELETE(heap, region->as_root);
    vs__set_release(region->points);
    vs__region_release(region->parent);
    VS_DELETE(heap, region);
}

int vs__region_rank(const vs_region *region) {
    return region->partition ? vs__piece_rank(region->partition, region->piece) : region->rank;
}

vs_field *vs__field_create(vs_region *root, const char *name, vs_type type, size_t size,
                           size_t alignment) {
    vs_forest *forest = root->forest;
    vs_field *field = VS_NEW(forest->heap, vs_field);
    *field = (vs_field){.forest = forest,
                        .root = vs__region_retain(root),
                        .type = type,
                        .size = size,
                        .alignment = alignment,
                        .id = ++forest->last_id,
                        .references = 1};
    snprintf(field->name, sizeof field->name, "%s", name);
    return field;
}

vs_field *vs__field_retain(vs_field *field) {
    field->references++;
    return field;
}

void vs__field_release(vs_field *field) {
    if (!field || --field->references > 0) return;
    if (field->storage_bytes) vs__free(field->forest->heap, field->storage, field->storage_bytes);
    vs__region_release(field->root);
    VS_DELETE(field->forest->heap, field);
}
