/* A stable sort by key, across ranks, in two stages.
 *
 * The region is cut into stretches. Each is sorted by itself, into batches of one key, and the
 * batches' sizes alone decide where each goes: that is the route. Then each field follows it. */
#ifndef VS_DATA_ROUTE_H
#define VS_DATA_ROUTE_H

#include "derive/job.h"

/* Positions count along the region. Slots count along this rank's stretches, once sorted. */
typedef struct vs_batch {
    int64_t key, count;
    int64_t slot, position; /* where it starts, here and in the result */
} vs_batch;

typedef struct vs_stretch {
    int64_t piece;
    int64_t slot, position; /* where it starts */
    size_t first_batch, last_batch;
} vs_stretch;

typedef struct vs_route {
    vs_partition *from;              /* the stretches */
    vs_partition *to;                /* the result */
    VS_VECTOR(vs_stretch) stretches; /* on this rank, by ascending piece */
    VS_VECTOR(vs_batch) batches;     /* by ascending slot */
    VS_VECTOR(uint32_t) slots;       /* of each point of the stretches, from its stretch's first */
} vs_route;

/* `uses` are the key's on route->from, and any more whose failures should stop the call. */
void vs__route_find(vs_call *call, vs_route *route, const vs_clause *uses, int use_count);
void vs__route_discard(vs_heap *heap, vs_route *route);

/* The stretch that a task of a job on route->from has. */
const vs_stretch *vs__route_stretch(const vs_route *route, const vs_stint *stint);

#endif
