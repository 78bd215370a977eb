/* Ranks the nodes of a graph, and checks that the ranks add up to 1. */
#include "common/example.h"
#include "common/meter.h"
#include "common/output.h"
#include "pagerank/podium.h"
#include "pagerank/ranking.h"

#include <inttypes.h>

static const double TOLERANCE = 1e-10; /* on a step's change in the ranks */
static const double MAX_LEAK = 1e-6;   /* on their sum's distance from 1 */
enum { UNTIL_CONVERGED = -1 };

/* The change shrinks at least by the damping factor in each step, until rounding holds it up. */
enum { MAX_CONVERGING_STEPS = 1000 };

static void run_until_converged(ranking *ranking, meter *meter) {
    double change = 0;
    do {
        if (meter->steps == MAX_CONVERGING_STEPS)
            example_fail(meter->runtime, "did not converge: the ranks still change by %.2g",
                         change);
        ranking_step(ranking);
        change = ranking_change(ranking);
        meter_step(meter, log(change) / log(TOLERANCE));
    } while (change >= TOLERANCE);
}

static void run_steps(ranking *ranking, meter *meter, int64_t steps) {
    for (int64_t step = 1; step <= steps; step++) {
        ranking_step(ranking);
        meter_step(meter, (double)step / (double)steps);
    }
}

static void print_podium(vs_runtime *runtime, podium best) {
    if (!(fabs(best.total - 1) < MAX_LEAK))
        example_fail(runtime, "the ranks sum to %.17g, and not to 1", best.total);
    example_print(runtime, "place       node  rank\n");
    for (int place = 0; place < PODIUM_PLACES && best.places[place].rank > 0; place++)
        example_print(runtime, "%5d %10" PRId64 "  %.10e\n", place + 1, best.places[place].node + 1,
                      best.places[place].rank);
}

int main(int argc, char **argv) {
    sparse_source source = {.pieces = 16};
    random_graph shape = {.nodes = 125000, .far = 0.05};
    int64_t steps = UNTIL_CONVERGED;
    const char *output_path = NULL;
    const flag flags[] = {
        {"FILE.mtx", "a Matrix Market file; entry (i, j) is an edge from i to j",
         .path = &source.path},
        {"--pieces", "pieces to cut the graph into", .integer = &source.pieces, .min = 1,
         .max = SPARSE_MAX_PIECES},
        {"--steps", "run this many steps, and not until the ranks settle", .integer = &steps,
         .max = INT32_MAX},
        {"--output", "write the ranks, one a line, in node order", .path = &output_path},
        {"--no-metis", "cut the file's nodes into blocks, as a build without METIS does",
         .on = &source.no_metis},
        {"--nodes", "with no file: nodes, of 8 edges each", .integer = &shape.nodes, .min = 1,
         .max = INT32_MAX},
        {"--far", "with no file: share of edges that end anywhere", .real = &shape.far, .max = 1},
        {0},
    };
    vs_runtime *runtime = example_start(
        argc, argv, "Ranks the nodes of a graph, or of a random one, and prints the top ten.",
        flags);
    if (!source.path)
        example_require_memory(runtime, sparse_bytes(shape.nodes, shape.nodes * RANDOM_DEGREE),
                               "--nodes");

    sparse graph =
        source.path ? sparse_read(runtime, source) : generate_graph(runtime, shape, source.pieces);
    output output = output_open(runtime, output_path);
    int64_t edges = vs_region_size(graph.entries);
    ranking ranking = ranking_create(graph);

    meter meter = meter_begin(runtime);
    if (steps == UNTIL_CONVERGED)
        run_until_converged(&ranking, &meter);
    else
        run_steps(&ranking, &meter, steps);
    meter_end(&meter, (double)edges, "edges");

    example_print(runtime,
                  "nodes %" PRId64 ", edges %" PRId64 ", pieces %" PRId64 ", steps %" PRId64 "\n",
                  graph.order, edges, graph.pieces, meter.steps);
    vs_field *rank = sparse_in_file_order(&graph, ranking.rank);
    print_podium(runtime, find_podium(runtime, rank, graph.own));
    output_doubles(&output, rank, graph.rows);
    output_close(&output);
    return example_stop(runtime);
}
