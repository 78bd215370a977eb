/* The arithmetic of PageRank, and of the random graph, with no runtime in it. */
#ifndef PAGERANK_KERNELS_H
#define PAGERANK_KERNELS_H

#include "common/random.h"

#include <math.h>

#define DAMPING 0.85

/* Sums over the nodes, after a step. */
typedef struct rank_totals {
    double change;   /* of the ranks, in the L1 norm */
    double stranded; /* the rank of nodes with no edge out */
} rank_totals;

/* Before the first step all rank is stranded, so that step spreads it evenly. */
#define FIRST_TOTALS ((rank_totals){.stranded = 1})

/* What every node receives, whatever its edges. */
static inline double base_rank(rank_totals before, int64_t nodes) {
    return (1 - DAMPING + DAMPING * before.stranded) / (double)nodes;
}

/* Sets a node's rank from what flowed in, and returns the share that each edge out carries. */
static inline double update_node(double *rank, double inflow, int32_t degree, double base,
                                 rank_totals *totals) {
    double next = base + DAMPING * inflow;
    totals->change += fabs(next - *rank);
    totals->stranded += degree == 0 ? next : 0;
    *rank = next;
    return next / (double)(degree == 0 ? 1 : degree);
}

enum { RANDOM_DEGREE = 8, RANDOM_REACH = 1000 };

/* Nodes on a ring. An edge ends anywhere with probability `far`, and otherwise within reach. */
typedef struct random_graph {
    int64_t nodes;
    double far;
} random_graph;

static inline void random_targets(random_graph graph, int64_t node,
                                  int32_t targets[RANDOM_DEGREE]) {
    random_stream stream = random_for(1, node);
    int64_t reach = graph.nodes > RANDOM_REACH ? RANDOM_REACH : graph.nodes - 1;
    for (int k = 0; k < RANDOM_DEGREE; k++) {
        int64_t target = random_unit(&stream) < graph.far
                             ? random_below(&stream, graph.nodes)
                             : node - reach + random_below(&stream, 2 * reach + 1);
        if (target < 0) target += graph.nodes;
        if (target >= graph.nodes) target -= graph.nodes;
        targets[k] = (int32_t)target;
    }
}

#endif
