/* Which earlier steps on this rank each step of a plan must wait for. Folds and messages are
 * ordinary reads and writes here, so a receive cannot overwrite a ghost under its earlier reader.
 */
#ifndef VS_PLAN_DEPENDENCE_H
#define VS_PLAN_DEPENDENCE_H

#include "plan/plan.h"

/* Points of a field that a step touches, and how. */
typedef struct vs_touch {
    vs_field *field;
    vs_area area; /* its points may be NULL */
    int mode;
} vs_touch;

typedef VS_VECTOR(vs_touch) vs_touches;

/* Step s follows the ids from ends[s - 1] (or 0) up to ends[s], which ascend. */
typedef struct vs_edges {
    vs_ids ids, ends;
} vs_edges;

static inline size_t vs__edges_start(const vs_edges *edges, size_t step) {
    return step ? edges->ends.items[step - 1] : 0;
}

typedef struct vs_dependences {
    vs_forest *forest;
    uint64_t horizon; /* steps below it have finished, and nobody wants to hear of them */
    vs_touches touches;
    vs_edges edges; /* of the last plan analysed */
} vs_dependences;

/* Replaces `touches` by the step's. */
void vs__step_touches(vs_heap *heap, const vs_plan *plan, const vs_step *step, vs_touches *touches);

/* Finds the edges of a plan whose steps are numbered from `first`, and records the steps. */
void vs__dependences_find(vs_dependences *dependences, const vs_plan *plan, uint64_t first);

/* Only records them. */
void vs__dependences_record(vs_dependences *dependences, const vs_plan *plan, uint64_t first);

#endif
