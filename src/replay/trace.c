#include "replay/trace.h"

enum { MOST_EDGES_TO_COMPARE = 1 << 16, KEPT_CAPACITY = 4096 };

/* The first id of the period before the recorded one. Edges from below it are ancient. */
static uint64_t previous_first(const vs_trace *trace) {
    return trace->first - vs__trace_steps(trace);
}

/* Marks the predecessors of the step with this id, counted from the start of the previous period.
 */
static size_t mark_predecessors(const vs_trace *trace, uint64_t id, uint32_t *marks,
                                uint32_t mark) {
    uint64_t shift = id < trace->first ? vs__trace_steps(trace) : 0,
             base = previous_first(trace) + shift;
    size_t step = id + shift - trace->first, start = vs__edges_start(&trace->edges, step);
    for (size_t i = start; i < trace->edges.ends.items[step]; i++)
        if (trace->edges.ids.items[i] >= base) marks[trace->edges.ids.items[i] - base] = mark;
    return trace->edges.ends.items[step] - start;
}

/* Looks only for paths of two edges, which are nearly all that the analysis gives. */
static void reduce(vs_heap *heap, vs_trace *trace) {
    size_t steps = vs__trace_steps(trace);
    uint32_t *marks = vs__allocate_zeroed(heap, 2 * steps * sizeof *marks);
    const uint64_t *ids = trace->edges.ids.items, base = previous_first(trace);
    vs_edges kept = {0};
    trace->ancient = 0;
    for (size_t step = 0; step < steps; step++) {
        size_t start = vs__edges_start(&trace->edges, step), end = trace->edges.ends.items[step];
        uint32_t mark = (uint32_t)step + 1;
        for (size_t i = end, compared = 0;
             i > start && ids[i - 1] >= base && compared < MOST_EDGES_TO_COMPARE; i--)
            compared += mark_predecessors(trace, ids[i - 1], marks, mark);
        for (size_t i = start; i < end; i++) {
            if (ids[i] < base) trace->ancient = VS_MOST(trace->ancient, ids[i] + 1);
            if (ids[i] < base || marks[ids[i] - base] != mark) VS_PUSH(heap, kept.ids, ids[i]);
        }
        VS_PUSH(heap, kept.ends, kept.ids.count);
    }
    vs__free(heap, marks, 2 * steps * sizeof *marks);
    VS_DISCARD(heap, trace->edges.ids);
    VS_DISCARD(heap, trace->edges.ends);
    trace->edges = kept;
}

/* Where a step's wiring is. */
typedef struct socket {
    vs_plan *plan;
    vs_wiring *wiring;
} socket;

static void add_wire(socket from, uint64_t distance, uint32_t *predecessors, bool counting) {
    uint32_t place = from.wiring->first_successor + from.wiring->successor_count++;
    if (counting)
        ++*predecessors;
    else
        from.plan->successors.items[place] = (uint32_t)distance;
}

/* The first pass counts, and the second fills in. */
static void add_wires(const vs_trace *trace, const socket *sockets, bool counting) {
    uint64_t steps = vs__trace_steps(trace), base = previous_first(trace);
    for (size_t step = 0; step < steps; step++) {
        vs_wiring *wiring = sockets[step].wiring;
        for (size_t i = vs__edges_start(&trace->edges, step); i < trace->edges.ends.items[step];
             i++) {
            uint64_t id = trace->edges.ids.items[i];
            if (id >= base)
                add_wire(sockets[(id - base) % steps], trace->first + step - id,
                         id < trace->first ? &wiring->carried : &wiring->within, counting);
        }
    }
}

void vs__trace_wire(vs_heap *heap, vs_trace *trace) {
    reduce(heap, trace);
    size_t bytes = vs__trace_steps(trace) * sizeof(socket), next = 0;
    socket *sockets = vs__allocate(heap, bytes);
    VS_EACH (vs_plan *, plan, trace->plans) {
        (*plan)->wiring = vs__allocate_zeroed(heap, (*plan)->steps.count * sizeof(vs_wiring));
        for (size_t i = 0; i < (*plan)->steps.count; i++)
            sockets[next++] = (socket){*plan, &(*plan)->wiring[i]};
    }
    add_wires(trace, sockets, true);
    for (size_t step = 0; step < next; step++) {
        socket at = sockets[step];
        VS_RESERVE(heap, at.plan->successors, at.wiring->successor_count + 1);
        at.wiring->first_successor = (uint32_t)at.plan->successors.count;
        at.plan->successors.count += at.wiring->successor_count;
        at.wiring->successor_count = 0;
    }
    add_wires(trace, sockets, false);
    vs__free(heap, sockets, bytes);
}

void vs__trace_edges(vs_heap *heap, const vs_trace *trace, size_t offset, size_t count,
                     uint64_t first, uint64_t below, vs_edges *edges) {
    edges->ids.count = edges->ends.count = 0;
    for (size_t step = offset; step < offset + count; step++) {
        for (size_t i = vs__edges_start(&trace->edges, step); i < trace->edges.ends.items[step];
             i++) {
            uint64_t id = trace->edges.ids.items[i];
            if (id < previous_first(trace))
                VS_PUSH(heap, edges->ids, id);
            else if (id < below)
                VS_PUSH(heap, edges->ids, id + (first - trace->first));
        }
        VS_PUSH(heap, edges->ends, edges->ids.count);
    }
}

void vs__trace_clear(vs_heap *heap, vs_trace *trace) {
    VS_EACH (vs_plan *, plan, trace->plans) vs__plan_release(heap, *plan);
    trace->plans.count = trace->edges.ids.count = trace->edges.ends.count = 0;
    if (trace->edges.ids.capacity + trace->edges.ends.capacity <= KEPT_CAPACITY) return;
    VS_DISCARD(heap, trace->edges.ids);
    VS_DISCARD(heap, trace->edges.ends);
}
