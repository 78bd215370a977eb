/* Regions and fields. With partitions they form the region tree. */
#ifndef VS_REGIONS_REGION_H
#define VS_REGIONS_REGION_H

#include "base/types.h"
#include "geometry/set.h"

/* What all the region trees of a runtime share. */
typedef struct vs_forest {
    vs_runtime *runtime;
    vs_heap *heap;
    vs_geometry geometry;
    int rank, ranks;
    uint64_t last_id; /* of things that every rank makes, so ids agree between ranks */
    int64_t work;     /* tasks, sets and index nodes visited */
} vs_forest;

/* A root, a piece of a partition, or a loose subregion of one of those two.
 *
 * Invariants: `points` lies within the parent's, and changes only if it is partial. A region keeps
 * its ancestors alive. A piece has no count of its own: references to it count on its partition. */
struct vs_region {
    vs_forest *forest;
    vs_set *points;
    vs_region *root, *parent;
    vs_partition *partition; /* that this is a piece of, or NULL */
    int64_t piece;
    bool partial; /* a piece of which this rank knows only these points */
    bool pinned;  /* a piece that lasts as long as its partition */
    int dims, depth;
    int rank;    /* where a loose subregion is placed */
    uint64_t id; /* a piece has none */
    size_t references;
    struct vs_root *as_root; /* NULL in other regions */
};

typedef struct vs_root {
    char name[VS_NAME_SIZE];
    vs_box bounds;
    VS_VECTOR(vs_field *) fields; /* not yet destroyed, oldest first */
    struct vs_footprint *footprint;
    vs_partition *partitions; /* a list of all under it */
} vs_root;

/* Each layer above keeps what it knows of a field behind its own pointer. */
struct vs_field {
    vs_forest *forest;
    vs_region *root;
    vs_type type;
    size_t size, alignment; /* of an element */
    struct vs_storage *storage;
    size_t storage_bytes; /* of that record, which is freed with the field */
    struct vs_analysis *dependences;
    struct vs_copies *copies;
    struct vs_poison *poison;
    struct {
        bool open; /* the launching program has access to these points, which are retained */
        int mode;
        vs_set *points;
    } lease;
    bool destroyed;
    bool abandoned; /* an error dropped a launch that would have changed it */
    uint64_t id;
    size_t references;
    char name[VS_NAME_SIZE];
};

/* All three return one reference. `points` lies within the parent's. */
vs_region *vs__root_create(vs_forest *forest, const char *name, vs_box bounds);
vs_region *vs__subregion_create(vs_region *parent, vs_set *points);
vs_field *vs__field_create(vs_region *root, const char *name, vs_type type, size_t size,
                           size_t alignment);

vs_region *vs__region_retain(vs_region *region);
void vs__region_release(vs_region *region);
vs_field *vs__field_retain(vs_field *field);
void vs__field_release(vs_field *field);

/* Where a task runs if this region decides. */
int vs__region_rank(const vs_region *region);

static inline const char *vs__root_name(const vs_region *region) {
    return region->root->as_root->name;
}

#endif
