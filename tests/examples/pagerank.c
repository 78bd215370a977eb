#include "common/shell.h"
#include "pagerank/kernels.h"
#include "plain_matrix.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { UNTIL_CONVERGED = -1 };

/* The definition, in plain loops. `steps` becomes the number taken. */
static double *reference_ranks(plain_matrix graph, int *steps) {
    size_t nodes = (size_t)graph.order;
    double *rank = calloc(3 * nodes, sizeof *rank), *next = rank + nodes, *degree = next + nodes;
    const matrix_entry *edges = graph.entries;
    for (size_t n = 0; n < nodes; n++) rank[n] = 1 / (double)nodes;
    for (int64_t e = 0; e < graph.count; e++) degree[edges[e].row]++;

    int taken = 0;
    for (double change = 1; *steps == UNTIL_CONVERGED ? change >= 1e-10 : taken < *steps; taken++) {
        double dangling = change = 0;
        for (size_t n = 0; n < nodes; n++) dangling += degree[n] == 0 ? rank[n] : 0;
        for (size_t n = 0; n < nodes; n++) next[n] = (0.15 + 0.85 * dangling) / (double)nodes;
        for (int64_t e = 0; e < graph.count; e++)
            next[edges[e].column] += 0.85 * rank[edges[e].row] / degree[edges[e].row];
        for (size_t n = 0; n < nodes; n++) change += fabs(next[n] - rank[n]);
        memcpy(rank, next, nodes * sizeof *rank);
    }
    *steps = taken;
    return rank;
}

/* The table must list the highest of the ranks that were written, in order. */
static void assert_top_ten(const char *printed, double *ranks, int64_t nodes) {
    char table[1024] = "rank\n";
    for (int place = 1; place <= 10 && place <= nodes; place++) {
        int64_t best = 0;
        for (int64_t n = 0; n < nodes; n++) best = ranks[n] > ranks[best] ? n : best;
        sprintf(strchr(table, '\0'), "%5d %10" PRId64 "  %.10e\n", place, best + 1, ranks[best]);
        ranks[best] = 0;
    }
    assert_string_equal(strstr(printed, "rank\n"), table);
}

static void assert_ranks(plain_matrix graph, const char *arguments, int steps) {
    char text[32] = "";
    if (steps != UNTIL_CONVERGED) snprintf(text, sizeof text, "--steps %d", steps);
    outcome run = run_example(1, "", "pagerank %s %s --output ranks", arguments, text);
    assert_succeeded(run);

    double *expected = reference_ranks(graph, &steps), *ranks = read_doubles("ranks", graph.order);
    for (int64_t n = 0; n < graph.order; n++)
        if (!(fabs(ranks[n] / expected[n] - 1) < 1e-12))
            fail_msg("%s: node %" PRId64 " has %.17g, not %.17g", arguments, n, ranks[n],
                     expected[n]);
    snprintf(text, sizeof text, "steps %d\n", steps);
    assert_contains(run.out, text);
    assert_contains(run.err, "start-up");
    assert_top_ten(run.out, ranks, graph.order);
    free(expected);
    free(ranks);
    free(graph.entries);
}

static void assert_file(const char *path, const char *flags, int steps) {
    char arguments[1024];
    snprintf(arguments, sizeof arguments, "'%s' %s", path, flags);
    assert_ranks(plain_read(path), arguments, steps);
}

/* Hubs, loops, repeated edges and nodes with no edge out, in no order. */
static void write_tangle(int64_t nodes) {
    enum { EDGES = 1500 };
    FILE *file = fopen("tangle.mtx", "w");
    fprintf(file, "%sreal general\n%" PRId64 " %" PRId64 " %d\n", COORDINATE, nodes, nodes, EDGES);
    random_stream stream = random_for(2, 0);
    for (int e = 0; e < EDGES; e++) {
        int64_t from = 1 + random_below(&stream, nodes);
        int64_t to = nodes - random_below(&stream, 1 + random_below(&stream, nodes));
        fprintf(file, "%" PRId64 " %" PRId64 " %d\n", from, to, e % 3);
    }
    fclose(file);
}

static void files_match_plain_loops(void **state) {
    (void)state;
    write_tangle(500);
    assert_file("tangle.mtx", "", UNTIL_CONVERGED);
    assert_file("tangle.mtx", "--pieces 1", 0);
    assert_file("tangle.mtx", "--pieces 7 --no-metis", 3);
    assert_file("tangle.mtx", "--pieces 600", 2);
    write_text("bare.mtx", COORDINATE "pattern general\n200 200 0\n");
    assert_file("bare.mtx", "", UNTIL_CONVERGED);
    write_text("one.mtx", COORDINATE "pattern symmetric\n1 1 1\n1 1\n");
    assert_file("one.mtx", "", UNTIL_CONVERGED);
}

/* Enough nodes for several bands of edges, and several chunks of output. */
static void a_large_graph_matches_plain_loops(void **state) {
    (void)state;
    write_tangle(600000);
    assert_file("tangle.mtx", "--pieces 2 --no-metis", 1);
}

static void public_graphs_match_plain_loops(void **state) {
    (void)state;
    assert_file(public_data("matrices/bcspwr10.mtx"), "", UNTIL_CONVERGED);
    assert_file(public_data("matrices/Pd.mtx"), "--pieces 5", UNTIL_CONVERGED);
    assert_file(public_data("matrix-market-forms/kepner_gilbert_graph.mtx"), "", UNTIL_CONVERGED);
}

static void assert_generated(int64_t nodes, const char *arguments) {
    plain_matrix graph = {nodes, 0, calloc((size_t)nodes * RANDOM_DEGREE, sizeof(matrix_entry))};
    for (int64_t n = 0; n < nodes; n++) {
        int32_t targets[RANDOM_DEGREE];
        random_targets((random_graph){nodes, 0.05}, n, targets);
        for (int k = 0; k < RANDOM_DEGREE; k++)
            graph.entries[graph.count++] = (matrix_entry){.row = n, .column = targets[k]};
    }
    assert_ranks(graph, arguments, UNTIL_CONVERGED);
}

static void generated_graphs_match_plain_loops(void **state) {
    (void)state;
    assert_generated(5003, "--nodes 5003");
    assert_generated(3, "--nodes 3");
}

static void is_the_same_everywhere(void **state) {
    (void)state;
    write_tangle(500);
    assert_same_everywhere("pagerank tangle.mtx --pieces 7 --output result");
    assert_same_everywhere("pagerank --nodes 6000 --pieces 5 --steps 12 --output result");
}

static void bad_input_is_explained(void **state) {
    (void)state;
    write_text("wide.mtx", COORDINATE "pattern general\n2 3 0\n");
    assert_says_no("pagerank wide.mtx", "wide.mtx:2: the matrix is 2 x 3");
    assert_says_no("pagerank --nodes 9 --output no/file", "cannot write no/file");
    assert_says_no("pagerank --nodes 9 --output /dev/full", "No space left");
    write_text("vast.mtx", COORDINATE "pattern general\n4000000000 4000000000 0\n");
    assert_says_no("pagerank vast.mtx", "vast.mtx:2: the number of rows");
    assert_refused(run_example(1, "colour=red", "pagerank"), "colour");

    write_text("cut.mtx", COORDINATE "pattern general\n3 3 2\n1 2\n");
    assert_refused(run_example(2, "", "pagerank cut.mtx"), "cut.mtx:3: the file is truncated");
    assert_refused(run_example(2, "", "pagerank --pieces 0"), "--pieces: 0 is outside");
}

static void help_comes_before_complaints(void **state) {
    (void)state;
    outcome run = run_example(1, "", "pagerank --nonsense --help");
    assert_succeeded(run);
    assert_contains(run.out, "Usage: pagerank [FILE.mtx] [--pieces N] [--steps N] [--output FILE]");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_match_plain_loops),
        cmocka_unit_test(a_large_graph_matches_plain_loops),
        cmocka_unit_test(public_graphs_match_plain_loops),
        cmocka_unit_test(generated_graphs_match_plain_loops),
        cmocka_unit_test(is_the_same_everywhere),
        cmocka_unit_test(bad_input_is_explained),
        cmocka_unit_test(help_comes_before_complaints),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
