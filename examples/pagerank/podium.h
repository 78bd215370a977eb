/* The highest-ranked nodes, found by a reduction with an operator of our own. */
#ifndef PAGERANK_PODIUM_H
#define PAGERANK_PODIUM_H

#include <viewshed.h>

enum { PODIUM_PLACES = 10 };

typedef struct ranked_node {
    int64_t node;
    double rank; /* 0 in a place that nobody has taken */
} ranked_node;

typedef struct podium {
    ranked_node places[PODIUM_PLACES]; /* highest first; of equals, the lower-numbered node */
    double total;                      /* of every node's rank */
} podium;

podium find_podium(vs_runtime *runtime, vs_field *rank, vs_partition *pieces);

#endif
