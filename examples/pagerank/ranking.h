/* PageRank on a graph in pieces. An entry (row, column) is an edge from the row to the column. */
#ifndef PAGERANK_RANKING_H
#define PAGERANK_RANKING_H

#include "pagerank/edges.h"

typedef struct ranking {
    sparse graph;
    vs_field *rank, *share, *inflow, *degree; /* of nodes */
    vs_partition *inner, *outer; /* of edges: those that stay in a piece, or leave it */
    vs_partition *ghost;         /* of nodes: where a piece's outer edges end */
    vs_operator sum;
    vs_future *totals; /* the last step's rank_totals */
} ranking;

/* Starts every node with an equal rank. */
ranking ranking_create(sparse graph);

/* Launches a step. */
void ranking_step(ranking *ranking);

/* Waits for the last step's change in the ranks. It is NaN after an error. */
double ranking_change(const ranking *ranking);

#endif
