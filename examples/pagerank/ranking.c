/* Each piece owns a run of nodes and the edges that start at them. Rank flows along an inner edge
 * in place. An outer edge ends at a ghost, a node of another piece that any number of pieces may
 * feed at once, so there the same task runs under a sum reduction. */
#include "pagerank/ranking.h"

#include "common/tasks.h"

static int push(vs_task *task) {
    double *inflow = VS_DATA(double, task, 0);
    const double *share = VS_DATA(const double, task, 1);
    const int32_t *from = VS_DATA(const int32_t, task, 2), *to = VS_DATA(const int32_t, task, 3);
    vs_range edges = task_run(task, 2);
#pragma GCC unroll 4
    for (int64_t e = edges.lo; e < edges.hi; e++) inflow[to[e]] += share[from[e]];
    return 0;
}

static int update(vs_task *task) {
    double *rank = VS_DATA(double, task, 0), *inflow = VS_DATA(double, task, 1);
    double *share = VS_DATA(double, task, 2);
    const int32_t *degree = VS_DATA(const int32_t, task, 3);
    double base = base_rank(VS_INPUT(rank_totals, task, 0), *VS_ARGS_OF(int64_t, task));
    rank_totals totals = {0};
    VS_FOR_POINTS (n, task, 0) {
        share[n] = update_node(&rank[n], inflow[n], degree[n], base, &totals);
        inflow[n] = 0;
    }
    VS_RESULT(rank_totals, task) = totals;
    return 0;
}

/* The pushes feed the next step, so the workers have them to do while the program waits. */
void ranking_step(ranking *r) {
    vs_runtime *runtime = r->graph.runtime;
    vs_partition *own = r->graph.own;
    vs_field *from = r->graph.row, *to = r->graph.column;
    vs_future *before = r->totals;

    r->totals =
        VS_LAUNCH(runtime, update, vs_read_write(r->rank, own), vs_read_write(r->inflow, own),
                  vs_write(r->share, own), vs_read(r->degree, own), vs_input(before),
                  VS_ARGS(r->graph.order), vs_returns_sized(sizeof(rank_totals), r->sum));
    VS_LAUNCH(runtime, push, vs_read_write(r->inflow, own), vs_read(r->share, own),
              vs_read(from, r->inner), vs_read(to, r->inner));
    VS_LAUNCH(runtime, push, vs_reduce(r->inflow, r->ghost, VS_SUM), vs_read(r->share, own),
              vs_read(from, r->outer), vs_read(to, r->outer));
    vs_future_destroy(before);
}

double ranking_change(const ranking *r) {
    rank_totals totals;
    return vs_future_wait(r->totals, &totals, sizeof totals) == VS_OK ? totals.change : (double)NAN;
}

static int first_totals(vs_task *task) {
    VS_RESULT(rank_totals, task) = FIRST_TOTALS;
    return 0;
}

ranking ranking_create(sparse graph) {
    ranking r = {.graph = graph, .sum = pair_sum(graph.runtime)};
    r.rank = vs_field_create(graph.rows, "rank", VS_DOUBLE);
    r.share = vs_field_create(graph.rows, "share", VS_DOUBLE);
    r.inflow = vs_field_create(graph.rows, "inflow", VS_DOUBLE);
    r.degree = vs_field_create(graph.rows, "degree", VS_INT32);
    r.inner = arrange_edges(&graph, r.degree);
    r.outer = vs_partition_difference(graph.stored, r.inner);
    r.ghost = vs_partition_image(graph.rows, graph.column, r.outer);

    r.totals = VS_LAUNCH(graph.runtime, first_totals,
                         vs_returns_sized(sizeof(rank_totals), VS_NO_OPERATOR));
    ranking_step(&r);
    return r;
}
