#ifndef APPS_PAGERANK_PEERS_H
#define APPS_PAGERANK_PEERS_H

#include "apps.h"
#include "pagerank/kernels.h"

typedef struct pagerank_case {
    const char *name;
    random_graph shape;
    int64_t pieces;
    timing_plan plan;
    int quick_rounds;
} pagerank_case;

/* The pull loop in OpenMP, with and without software prefetch. Each takes a pagerank_case. */
void measure_prefetching_pull(const void *context);
void measure_plain_pull(const void *context);

/* The answer is the last step's change in the ranks. Systems add it up in different orders. */
#define PAGERANK_TOLERANCE 1e-8

#endif
