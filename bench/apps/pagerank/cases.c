/* PageRank on 4 million nodes of 8 edges each. Every side tests for convergence in each step. */
#include "pagerank/ranking.h"
#include "peers.h"

/* Small pieces keep inner edges in cache. Where edges end anywhere, each further piece is one more
 * buffer over nearly all the nodes, so there are as few as the threads allow. */
static const pagerank_case CASES[] = {
    {"pagerank", {.nodes = 4000000, .far = 0.05}, 64, {4, 5, 2}, 2},
    {"pagerank-uniform", {.nodes = 4000000, .far = 1}, APPS_THREADS, {3, 5, 1}, 1},
};

static void run(void *state, int steps) {
    ranking *ranking = state;
    for (int step = 0; step < steps; step++) {
        ranking_step(ranking);
        if (!(ranking_change(ranking) > 0)) bench_fail("the ranks stopped changing");
    }
    wait_or_fail(ranking->graph.runtime);
}

static void measure_viewshed(const void *context) {
    const pagerank_case *problem = context;
    vs_runtime *runtime = apps_start(APPS_THREADS);
    ranking ranking = ranking_create(generate_graph(runtime, problem->shape, problem->pieces));
    time_steps(problem->plan, run, &ranking);
    bench_answer(ranking_change(&ranking), PAGERANK_TOLERANCE);
    stop_or_fail(runtime);
}

void add_pagerank_cases(void) {
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        bench_entry entry = {.name = CASES[i].name,
                             .context = &CASES[i],
                             .rounds = bench_quick() ? CASES[i].quick_rounds : 0};
        bench_add_system(entry, "viewshed", measure_viewshed, NULL);
        bench_add_system(entry, "openmp", measure_prefetching_pull, APPS_OPENMP);
        entry.full_only = true;
        bench_add_system(entry, "openmp-no-prefetch", measure_plain_pull, APPS_OPENMP);
    }
}
