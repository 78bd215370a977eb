/* PageRank as it is best written for shared memory: each node sums over its incoming edges, in
 * one pass with no atomics and no buffers. */
#include "peers.h"

#include <stdlib.h>

enum { PREFETCH_EDGES = 200 };

typedef struct pull {
    int64_t nodes;
    int32_t *start, *source, *degree; /* node n's sources are source[start[n]] onwards */
    double *rank, *share, *next_share;
    rank_totals totals;
    bool prefetch;
} pull;

/* Each thread gathers the edges into its own block of nodes. */
static void transpose(pull *p, const int32_t *targets, int64_t edges, int64_t lo, int64_t hi) {
    int32_t placed = 0;
    for (int64_t e = 0; e < edges; e++) {
        placed += targets[e] < lo;
        if (targets[e] >= lo && targets[e] < hi) p->start[targets[e]]++;
    }
    for (int64_t n = lo; n < hi; n++) p->start[n] = placed += p->start[n];
    for (int64_t e = edges - 1; e >= 0; e--)
        if (targets[e] >= lo && targets[e] < hi)
            p->source[--p->start[targets[e]]] = (int32_t)(e / RANDOM_DEGREE);
}

static pull pull_create(random_graph shape, bool prefetch) {
    size_t nodes = (size_t)shape.nodes, edges = nodes * RANDOM_DEGREE;
    pull p = {.nodes = shape.nodes,
              .start = bench_allocate_huge(nodes + 1, sizeof(int32_t)),
              .source = bench_allocate_huge(edges + PREFETCH_EDGES, sizeof(int32_t)),
              .degree = bench_allocate_huge(nodes, sizeof(int32_t)),
              .rank = bench_allocate_huge(nodes, sizeof(double)),
              .share = bench_allocate_huge(nodes, sizeof(double)),
              .next_share = bench_allocate_huge(nodes, sizeof(double)),
              .totals = FIRST_TOTALS,
              .prefetch = prefetch};
    int32_t *targets = bench_allocate_huge(edges, sizeof *targets);
#pragma omp parallel for
    for (int64_t n = 0; n < p.nodes; n++) {
        random_targets(shape, n, &targets[n * RANDOM_DEGREE]);
        p.degree[n] = RANDOM_DEGREE;
    }
#pragma omp parallel for
    for (int part = 0; part < APPS_THREADS; part++)
        transpose(&p, targets, (int64_t)edges, p.nodes * part / APPS_THREADS,
                  p.nodes * (part + 1) / APPS_THREADS);
    p.start[nodes] = (int32_t)edges;
    free(targets);
    return p;
}

static rank_totals pull_step(pull p) {
    double base = base_rank(p.totals, p.nodes), change = 0, stranded = 0;
#pragma omp parallel reduction(+ : change, stranded) firstprivate(p)
    {
        rank_totals totals = {0};
#pragma omp for schedule(static) nowait
        for (int64_t n = 0; n < p.nodes; n++) {
            double inflow = 0;
            for (int64_t e = p.start[n]; e < p.start[n + 1]; e++) {
                if (p.prefetch) __builtin_prefetch(&p.share[p.source[e + PREFETCH_EDGES]]);
                inflow += p.share[p.source[e]];
            }
            p.next_share[n] = update_node(&p.rank[n], inflow, p.degree[n], base, &totals);
        }
        change += totals.change;
        stranded += totals.stranded;
    }
    return (rank_totals){change, stranded};
}

static void run(void *state, int steps) {
    pull *p = state;
    for (int step = 0; step < steps; step++) {
        p->totals = pull_step(*p);
        double *spare = p->share;
        p->share = p->next_share;
        p->next_share = spare;
    }
}

static void measure(const pagerank_case *problem, bool prefetch) {
    pull p = pull_create(problem->shape, prefetch);
    run(&p, 1); /* spreads the rank evenly */
    time_steps(problem->plan, run, &p);
    bench_answer(p.totals.change, PAGERANK_TOLERANCE);
    void *arrays[] = {p.start, p.source, p.degree, p.rank, p.share, p.next_share};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) free(arrays[i]);
}

void measure_prefetching_pull(const void *context) { measure(context, true); }

void measure_plain_pull(const void *context) { measure(context, false); }
