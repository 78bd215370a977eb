#include "common/cut.h"
#include "common/example.h"

#include <metis.h>
#include <stdlib.h>

/* With fewer, METIS leaves pieces empty and says so on stdout. */
enum { MIN_ROWS_PER_PIECE = 8 };

/* Vertex v's neighbours are neighbour[start[v]] up to neighbour[start[v + 1]]. */
typedef struct adjacency {
    idx_t vertices;
    idx_t *start, *neighbour;
} adjacency;

static adjacency link_both_ways(idx_t vertices, const int32_t *from, const int32_t *to,
                                int64_t edges) {
    idx_t *start = example_allocate((int64_t)vertices + 1, sizeof *start);
    idx_t *neighbour = example_allocate(2 * edges, sizeof *neighbour);
    for (int64_t e = 0; e < edges; e++) {
        start[from[e]]++;
        start[to[e]]++;
    }
    for (idx_t v = 0; v < vertices; v++) start[v + 1] += start[v];
    for (int64_t e = edges - 1; e >= 0; e--) {
        neighbour[--start[from[e]]] = to[e];
        neighbour[--start[to[e]]] = from[e];
    }
    return (adjacency){vertices, start, neighbour};
}

static void drop_loops_and_repeats(adjacency graph) {
    idx_t *seen_by = example_allocate(graph.vertices, sizeof *seen_by); /* a vertex, plus 1 */
    idx_t kept = 0, next = 0;
    for (idx_t v = 0; v < graph.vertices; v++) {
        for (seen_by[v] = v + 1; next < graph.start[v + 1]; next++) {
            idx_t neighbour = graph.neighbour[next];
            if (seen_by[neighbour] != v + 1) graph.neighbour[kept++] = neighbour;
            seen_by[neighbour] = v + 1;
        }
        graph.start[v + 1] = kept;
    }
    free(seen_by);
}

/* The graph on rank 0, and an empty one elsewhere. */
static adjacency gather_graph(const sparse *matrix) {
    bool gathers = vs_rank(matrix->runtime) == 0;
    int64_t edges = gathers ? vs_region_size(matrix->entries) : 0;
    int32_t *from = example_allocate(edges, sizeof *from);
    int32_t *to = example_allocate(edges, sizeof *to);
    vs_export(matrix->row, vs_box1(0, edges), from, NULL);
    vs_export(matrix->column, vs_box1(0, edges), to, NULL);
    vs_evict(matrix->row, matrix->entries);
    vs_evict(matrix->column, matrix->entries);
    adjacency graph = link_both_ways(gathers ? (idx_t)matrix->order : 0, from, to, edges);
    free(from);
    free(to);
    drop_loops_and_repeats(graph);
    return graph;
}

bool cut_with_metis(const sparse *matrix, vs_field *colour) {
    int64_t edges = vs_region_size(matrix->entries);
    if (matrix->pieces == 1 || matrix->order < MIN_ROWS_PER_PIECE * matrix->pieces) return false;
    if (edges == 0 || edges > IDX_MAX / 2) return false;

    adjacency graph = gather_graph(matrix);
    idx_t *parts = example_allocate(graph.vertices, sizeof *parts);
    idx_t constraints = 1, pieces = (idx_t)matrix->pieces, edges_cut = 0;
    int status = METIS_OK;
    if (graph.vertices > 0)
        status =
            METIS_PartGraphKway(&graph.vertices, &constraints, graph.start, graph.neighbour, NULL,
                                NULL, NULL, &pieces, NULL, NULL, NULL, &edges_cut, parts);
    free(graph.start);
    free(graph.neighbour);
    example_check(matrix->runtime, status == METIS_OK ? NULL : "METIS failed; try --no-metis");

    int32_t *colours = example_allocate(graph.vertices, sizeof *colours); /* idx_t may be wider */
    for (idx_t v = 0; v < graph.vertices; v++) colours[v] = (int32_t)parts[v];
    vs_import(colour, vs_box1(0, graph.vertices), colours, NULL);
    free(colours);
    free(parts);
    return true;
}
