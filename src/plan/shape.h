/* A shape is a launch less its arguments and input values: what stays the same round a loop.
 * Shapes are interned, so a launch is checked and placed once. */
#ifndef VS_PLAN_SHAPE_H
#define VS_PLAN_SHAPE_H

#include "analysis/analysis.h"
#include "memory/operators.h"

typedef struct vs_declared_use {
    vs_field *field;
    vs_region *region; /* or else a partition */
    vs_partition *partition;
    vs_clause_kind privilege;
    int mode;
    const vs_reduction *reduction; /* of a reducing use, which is the shape's buffer-th such */
    uint32_t buffer;
    bool shared;       /* many tasks here read the same points by it, and the launch changes none */
    uint64_t supplied; /* for coherence: the field's version when this use last read it */
} vs_declared_use;

static inline const char *vs__privilege_name(vs_clause_kind privilege) {
    static const char *const names[] = {"read", "read-write", "write", "reduce"};
    return names[privilege];
}

/* Calls that order themselves against tasks are launches too, with one use and no body. */
typedef enum vs_purpose {
    VS_TO_RUN,
    VS_TO_ACCESS,  /* a task on every rank; what it writes is then valid everywhere */
    VS_TO_SETTLE,  /* a task on every rank; folds what is pending, and moves no other data */
    VS_TO_EVICT,   /* no task */
    VS_TO_DESTROY, /* no task */
} vs_purpose;

/* How long a function's tasks take, as far as sampling has shown. */
typedef struct vs_pace {
    _Atomic int score; /* raised by brief tasks, lowered by others */
} vs_pace;

/* Immutable once made, but for the last group, which only the launching thread looks at. It retains
 * the fields, regions and partitions of its uses. */
typedef struct vs_shape {
    vs_task_function function;
    const char *name, *file;
    int line;
    vs_purpose purpose;
    vs_declared_use *uses;
    uint32_t use_count, buffer_count, input_count;
    bool indexed;
    bool shares;      /* some use is shared */
    bool independent; /* no two of its tasks can interfere */
    bool trusted;     /* the library's own, with effects that checking mode must not repeat */
    bool regardless;  /* its bodies run even on data that a failure has reached */

    bool has_result;
    vs_type result_type;
    size_t result_size;
    const vs_reduction *combine;

    int64_t pieces;
    vs_placement *placement; /* of an index launch */
    int rank;                /* of a single launch */
    vs_integers here;        /* the pieces that run on this rank, ascending */
    vs_region **regions;     /* of each of those tasks' uses */
    vs_set **points;
    int64_t buffer_volume; /* of those tasks' reducing uses */
    vs_pace *pace;

    size_t references;
    uint64_t hash; /* of the key, in this process */
    uint64_t mark; /* the same on every rank that makes the same call */
    vs_ids key;
    struct vs_shape *same_hash;
    uint64_t launched;  /* one more than its last launch's number */
    bool fresh, reused; /* made, and found again, since the cache was last swept */
} vs_shape;

static inline int vs__task_rank(const vs_forest *forest, const vs_shape *shape, int64_t piece) {
    return shape->indexed ? vs__placed_on(forest, shape->placement, shape->pieces, piece)
                          : shape->rank;
}

/* `points` and `regions` are one block. */
static inline size_t vs__shape_table_bytes(const vs_shape *shape) {
    return 2 * shape->here.count * shape->use_count * sizeof(void *);
}

/* Roughly the memory that a shape keeps from being freed. */
static inline size_t vs__shape_weight(const vs_shape *shape) {
    size_t bytes = 2 * sizeof *shape + vs__shape_table_bytes(shape);
    for (const vs_declared_use *use = shape->uses; use < shape->uses + shape->use_count; use++)
        if (use->region && use->region->points)
            bytes += use->region->points->count * sizeof(vs_range);
    return bytes;
}

/* All that the tasks here touch through one use. */
vs_set *vs__points_here(vs_geometry *geometry, const vs_shape *shape, uint32_t use);

/* Which of the tasks here a piece is. */
static inline uint32_t vs__local_task(const vs_shape *shape, int64_t piece) {
    const int64_t *here = shape->here.items;
    size_t first = 0, last = shape->here.count;
    if (here[last - 1] - here[0] == (int64_t)last - 1) return (uint32_t)(piece - here[0]);
    while (last - first > 1) {
        size_t middle = first + (last - first) / 2;
        *(here[middle] <= piece ? &first : &last) = middle;
    }
    return (uint32_t)first;
}

#endif
