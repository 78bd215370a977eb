#include "pagerank/edges.h"

#include "common/tasks.h"

#include <stdlib.h>

static int draw_edges(vs_task *task) {
    int32_t *from = VS_DATA(int32_t, task, 0), *to = VS_DATA(int32_t, task, 1);
    random_graph shape = *VS_ARGS_OF(random_graph, task);
    vs_range edges = task_run(task, 0);
    for (int64_t e = edges.lo; e < edges.hi; e++) from[e] = (int32_t)(e / RANDOM_DEGREE);
    for (int64_t e = edges.lo; e < edges.hi; e += RANDOM_DEGREE)
        random_targets(shape, from[e], &to[e]);
    return 0;
}

sparse generate_graph(vs_runtime *runtime, random_graph shape, int64_t pieces) {
    sparse graph = sparse_regular(runtime, shape.nodes, RANDOM_DEGREE, pieces);
    VS_LAUNCH(runtime, draw_edges, vs_write(graph.row, graph.stored),
              vs_write(graph.column, graph.stored), VS_ARGS(shape));
    return graph;
}

/* Edges are also sorted by the band of nodes that they end in, whose inflow then stays in cache. */
enum { BAND_NODES = 1 << 19 };

typedef struct edge {
    int32_t from, to;
} edge;

static int64_t bucket_of(int32_t to, vs_range own, int64_t bands) {
    return to / BAND_NODES + (to < own.lo || to >= own.hi) * bands;
}

/* A counting sort of a piece's edges. `next` and `copy` are zeroed room to work in. */
static int sort_edges(vs_task *task, int64_t bands, int64_t *next, edge *copy) {
    int32_t *from = VS_DATA(int32_t, task, 0), *to = VS_DATA(int32_t, task, 1);
    int32_t *degree = VS_DATA(int32_t, task, 2);
    vs_range edges = task_run(task, 0), own = task_run(task, 2);
    for (int64_t e = edges.lo; e < edges.hi; e++) {
        if (degree[from[e]] == INT32_MAX)
            return vs_task_fail(task, "a node has 2^31 edges or more");
        degree[from[e]]++;
        next[bucket_of(to[e], own, bands) + 1]++;
        copy[e - edges.lo] = (edge){from[e], to[e]};
    }
    next[0] = edges.lo;
    for (int64_t bucket = 1; bucket < 2 * bands; bucket++) next[bucket] += next[bucket - 1];
    VS_DATA(vs_range, task, 3)[vs_task_piece(task)] = (vs_range){edges.lo, next[bands]};

    for (int64_t i = 0; i < edges.hi - edges.lo; i++) {
        int64_t e = next[bucket_of(copy[i].to, own, bands)]++;
        from[e] = copy[i].from;
        to[e] = copy[i].to;
    }
    return 0;
}

static int arrange(vs_task *task) {
    int64_t bands = *VS_ARGS_OF(int64_t, task) / BAND_NODES + 1;
    vs_range edges = task_run(task, 0);
    int64_t *next = calloc(2 * (size_t)bands + 1, sizeof *next);
    edge *copy = calloc((size_t)(edges.hi - edges.lo) + 1, sizeof *copy);
    int status =
        next && copy ? sort_edges(task, bands, next, copy) : vs_task_fail(task, "out of memory");
    free(next);
    free(copy);
    return status;
}

vs_partition *arrange_edges(const sparse *graph, vs_field *degree) {
    vs_region *pieces = vs_region_create(graph->runtime, "pieces", vs_box1(0, graph->pieces));
    vs_partition *each = vs_partition_equal(pieces, graph->pieces);
    vs_field *inner = vs_field_create_sized(pieces, "inner", sizeof(vs_range), _Alignof(vs_range));
    VS_LAUNCH(graph->runtime, arrange, vs_read_write(graph->row, graph->stored),
              vs_read_write(graph->column, graph->stored), vs_read_write(degree, graph->own),
              vs_write(inner, each), VS_ARGS(graph->order));
    return vs_partition_image_ranges(graph->entries, inner, each);
}
