/* What a task needs while it spawns: a heap, a geometry and analyses of its own, so that it takes
 * no lock. They are freed when its body returns; only the family lasts. */
#ifndef VS_SPAWN_DRAFT_H
#define VS_SPAWN_DRAFT_H

#include "launch/call.h"
#include "spawn/family.h"

typedef struct vs_draft {
    vs_sequel sequel;
    vs_task *parent;
    vs_family *family;
    vs_heap heap;
    vs_forest forest;
    vs_call call;
    vs_members members; /* in launch order; a member's number is its id in the analyses */
    vs_ids after;       /* the predecessors of the member being added */
    vs_map trackers;    /* of the fields that children use, by address */
    vs_sets held;       /* the points of the parent's uses, each NULL until asked for */
    vs_sets points;     /* of the uses of the child being added */
} vs_draft;

/* The task's draft, made if it has none. */
vs_draft *vs__draft_of(vs_task *task);

/* The points of one of the parent's uses, in the draft's geometry. */
vs_set *vs__draft_held(vs_draft *draft, uint32_t use);

/* Adds a child whose uses have `draft->points`, and a fold for each of its buffers, which goes to
 * the targets that have the buffer's number. */
void vs__draft_add(vs_draft *draft, vs_child *child, vs_target *const *targets);

#endif
