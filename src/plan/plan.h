/* A plan is what one launch makes this rank do: its tasks, and the folds and messages that bring
 * them their data. It names other launches only by distance, so it can be used again. */
#ifndef VS_PLAN_PLAN_H
#define VS_PLAN_PLAN_H

#include "plan/shape.h"

typedef enum vs_step_kind {
    VS_STEP_TASK,
    VS_STEP_FOLD, /* reduction buffers into a field */
    VS_STEP_DROP, /* reduction buffers that a write has made needless */
    VS_STEP_SEND,
    VS_STEP_RECEIVE,
    VS_STEP_GATE,    /* waits for what all the tasks need: input futures, and shared uses' points */
    VS_STEP_JOIN,    /* stands for all the tasks, as the reader of those points */
    VS_STEP_COMBINE, /* makes a launch's future */
    VS_STEP_TRIM,    /* gives pages back */
    VS_STEP_UNMAP,   /* frees a destroyed field */
} vs_step_kind;

/* Some points of one reduction buffer. Steps and parts have no padding, so memcmp compares them. */
typedef struct vs_part {
    vs_field *field;
    vs_set *points;
    vs_set *positions; /* of the points in the buffer */
    const vs_reduction *reduction;
    uint64_t distance; /* back to the launch that holds the buffer */
    uint32_t piece, use;
    uint32_t source, slot; /* that launch, among the plan's sources; the buffer, among its */
    int mode;
    int remote; /* it arrives in this launch, in `slot` */
} vs_part;

/* A task folds its parts before its body, a message carries its points' values and then its parts,
 * and any other step writes its points. */
typedef struct vs_step {
    vs_step_kind kind;
    uint32_t task; /* among the shape's tasks here */
    uint32_t first_part, part_count;
    uint32_t peer, sequence; /* among the plan's peers; among its messages that way */
    vs_field *field;
    vs_region *region; /* holds the points; not a partial piece, which may be forgotten */
    vs_set *points;
} vs_step;

typedef struct vs_source {
    uint64_t distance;
    int64_t volume; /* of its buffers' points that the plan uses up */
} vs_source;

typedef struct vs_peer {
    int rank;
    uint32_t sends, receives;
} vs_peer;

/* A replayed step's edges within its trace. */
typedef struct vs_wiring {
    uint32_t within, carried; /* predecessors in its own period, and in the one before */
    uint32_t first_successor, successor_count;
} vs_wiring;

/* A draft is a plan whose vectors still grow. A finished plan is one block, and retains its shape
 * and its sets. */
typedef struct vs_plan {
    vs_shape *shape;
    VS_VECTOR(vs_step) steps;
    VS_VECTOR(vs_part) parts;
    VS_VECTOR(vs_source) sources;
    VS_VECTOR(vs_peer) peers;
    uint32_t gate;  /* its place among the steps, if there is one */
    uint32_t slots; /* buffers: the tasks' own, then those received */
    int64_t volume; /* of their points that later launches will use up */

    /* What the launch did to pending reductions on any rank, at the points tracked here. */
    uint64_t effect;  /* a hash of it */
    uint64_t balance; /* points added less points used up */
    uint64_t reach;   /* the distance to the oldest used up */

    vs_wiring *wiring;              /* of each step, once the plan is in a trace */
    VS_VECTOR(uint32_t) successors; /* distances from each step to its own */
    size_t references, bytes;
} vs_plan;

void vs__plan_begin(vs_plan *draft, vs_shape *shape);

/* Returns one reference. */
vs_plan *vs__plan_finish(vs_geometry *geometry, const vs_plan *draft);
void vs__plan_free(vs_heap *heap, vs_plan *plan);
static inline void vs__plan_release(vs_heap *heap, vs_plan *plan) {
    if (--plan->references == 0) vs__plan_free(heap, plan);
}

bool vs__plans_equal(const vs_plan *a, const vs_plan *b);

static inline bool vs__has_gate(const vs_shape *shape) {
    return shape->shares || (shape->input_count && shape->here.count > 1);
}

/* The gate goes just before the first task: after the steps that bring them all their data. */
static inline void vs__plan_add(vs_heap *heap, vs_plan *draft, vs_step step) {
    if (step.kind == VS_STEP_TASK && step.task == 0 && vs__has_gate(draft->shape)) {
        draft->gate = (uint32_t)draft->steps.count;
        VS_PUSH(heap, draft->steps, (vs_step){.kind = VS_STEP_GATE});
    }
    VS_PUSH(heap, draft->steps, step);
}

/* Whether this is the step that waits for the launch's input futures: its gate, or its only task.
 */
static inline bool vs__takes_inputs(const vs_shape *shape, const vs_step *step) {
    return shape->input_count &&
           step->kind == (shape->here.count == 1 ? VS_STEP_TASK : VS_STEP_GATE);
}

/* The bytes that a send or a receive carries. */
size_t vs__message_bytes(const vs_plan *plan, const vs_step *step);

#endif
