/* One period of a loop: its plans, and the edges between their steps. */
#ifndef VS_REPLAY_TRACE_H
#define VS_REPLAY_TRACE_H

#include "plan/dependence.h"

typedef struct vs_trace {
    VS_VECTOR(vs_plan *) plans; /* retained */
    vs_edges edges;             /* of every step, as they were when it was recorded */
    uint64_t first;             /* the id that its first step had then */
    uint64_t ancient;           /* one more than its latest predecessor from before the loop */
} vs_trace;

static inline uint64_t vs__trace_steps(const vs_trace *trace) { return trace->edges.ends.count; }

/* Drops the edges that others imply, and gives each plan its wiring. */
void vs__trace_wire(vs_heap *heap, vs_trace *trace);

/* The edges of `count` steps from the trace's `offset`-th, in a period whose first id is `first`:
 * those from before the loop, and those that were recorded as coming from below `below`. */
void vs__trace_edges(vs_heap *heap, const vs_trace *trace, size_t offset, size_t count,
                     uint64_t first, uint64_t below, vs_edges *edges);

void vs__trace_clear(vs_heap *heap, vs_trace *trace);

#endif
