/* An inspected shape, while its schedule is being made. */
#ifndef VS_WAVEFRONT_GRAPH_H
#define VS_WAVEFRONT_GRAPH_H

#include "wavefront/schedule.h"

/* Indices are numbered from the start of the range. Index i needs sources[starts[i]] up to
 * sources[starts[i + 1]], which may lie outside the range, and are never i itself. */
typedef struct vs_graph {
    int64_t size;
    vs_integers starts, sources;
    vs_ranges rows; /* each index's entries, for VS_SHAPE_ROWS */
} vs_graph;

#define VS_EACH_SOURCE(source, graph, i)                                                           \
    for (const int64_t *source = (graph)->sources.items + (graph)->starts.items[i],                \
                       *source##_end = (graph)->sources.items + (graph)->starts.items[(i) + 1];    \
         source < source##_end; source++)

static inline bool vs__in_graph(const vs_graph *graph, int64_t i) {
    return (uint64_t)i < (uint64_t)graph->size;
}

static inline vs_integers vs__zeros(vs_heap *heap, int64_t count) {
    const size_t size = (size_t)count;
    return (vs_integers){vs__allocate_zeroed(heap, size * sizeof(int64_t)), size, size};
}

/* Blocks. Refuses a source or an entry that does not exist. */
vs_graph vs__graph_read(vs_call *call, vs_schedule *schedule, const vs_loop_shape *shape);

/* Refuses a cycle. */
void vs__graph_levels(vs_call *call, vs_agenda *agenda, const vs_graph *graph, int64_t grain);

/* Sets the schedule's sources and entries, and frees the graph. */
void vs__graph_finish(vs_schedule *schedule, vs_graph *graph);

#endif
