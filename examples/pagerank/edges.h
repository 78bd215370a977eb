/* Making edges, and putting them in the order that the steps want. */
#ifndef PAGERANK_EDGES_H
#define PAGERANK_EDGES_H

#include "common/sparse.h"
#include "pagerank/kernels.h"

sparse generate_graph(vs_runtime *runtime, random_graph shape, int64_t pieces);

/* Adds each node's edges out to `degree`, an int32_t, and moves each piece's inner edges, which end
 * in that same piece, ahead of its others. Returns the partition of the inner edges. */
vs_partition *arrange_edges(const sparse *graph, vs_field *degree);

#endif
