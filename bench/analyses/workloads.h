/* Programs as an analysis sees them: a region tree, and tasks that use parts of it. */
#ifndef WORKLOADS_H
#define WORKLOADS_H

#include "analysis/analysis.h"

enum { FIELDS = 2, GHOST_NODES = 1000, GHOSTS = 40 };

typedef struct use {
    vs_area area;
    int field, mode;
    bool ends_task;
} use;

typedef struct program {
    vs_heap heap;
    vs_forest forest;
    vs_region *root;
    int64_t pieces;
    vs_partition *partitions[4];
    VS_VECTOR(vs_region *) windows;
    VS_VECTOR(use) uses; /* of the step last made */
} program;

typedef struct workload {
    const char *name;
    /* Makes the root and the partitions, and the tasks that first write the fields. */
    void (*set_up)(program *self);
    /* Makes a step's tasks, and any regions that are new in it. */
    void (*step)(program *self, int64_t step);
    int period; /* steps that are timed together */
    int64_t most_pieces;
    bool heavy; /* with many pieces, a step takes the painter and Warnock seconds */
} workload;

extern const workload workloads[];
extern const size_t workload_count;

/* The nodes of a piece's neighbours, in a ring of pieces of GHOST_NODES, that it reduces into. */
void ring_ghosts(int64_t piece, int64_t pieces, int64_t ghosts[GHOSTS]);

#endif
