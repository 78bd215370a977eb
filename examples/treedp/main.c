/* Dynamic programming on a tree, in two wavefront loops: for every node of a heap-ordered tree
 * with random edge lengths, the sum of its distances to all the others. */
#include "common/example.h"
#include "common/meter.h"
#include "common/output.h"
#include "common/random.h"

#include <inttypes.h>

enum { LONGEST_EDGE = 100, PIECES = 16 };

typedef struct tree {
    int64_t nodes, arity, seed;
} tree;

typedef struct subtree {
    int64_t nodes;
    double distances; /* from its top to all of them; whole numbers, so sums are exact */
} subtree;

/* The length of the edge from a node to its parent. */
static double edge_length(const tree *tree, int64_t node) {
    random_stream stream = random_for((uint64_t)tree->seed, node);
    return (double)(1 + random_below(&stream, LONGEST_EDGE));
}

static int gather_children(vs_task *task, vs_box run) {
    const tree *shape = VS_ARGS_OF(tree, task);
    subtree *below = VS_DATA(subtree, task, 0);
    for (int64_t node = run.lo[0]; node < run.hi[0]; node++) {
        subtree sum = {.nodes = 1};
        int64_t first = node * shape->arity + 1;
        for (int64_t child = first; child < first + shape->arity && child < shape->nodes; child++) {
            sum.nodes += below[child].nodes;
            sum.distances +=
                below[child].distances + edge_length(shape, child) * (double)below[child].nodes;
        }
        below[node] = sum;
    }
    return 0;
}

/* A step down an edge brings the subtree nearer, and takes the rest of the tree farther. */
static int extend_parent(vs_task *task, vs_box run) {
    const tree *shape = VS_ARGS_OF(tree, task);
    double *total = VS_DATA(double, task, 0);
    const subtree *below = VS_DATA(const subtree, task, 1);
    for (int64_t node = run.lo[0]; node < run.hi[0]; node++) {
        double change = edge_length(shape, node) * (double)(shape->nodes - 2 * below[node].nodes);
        total[node] = node == 0 ? below[0].distances : total[(node - 1) / shape->arity] + change;
    }
    return 0;
}

static int find_largest(vs_task *task) {
    const double *total = VS_DATA(const double, task, 0);
    double largest = 0;
    VS_FOR_POINTS (node, task, 0) largest = total[node] > largest ? total[node] : largest;
    VS_RESULT(double, task) = largest;
    return 0;
}

int main(int argc, char **argv) {
    tree tree = {.nodes = 1000000, .arity = 2, .seed = 1};
    const char *path = NULL;
    const flag flags[] = {
        {"--nodes", "nodes in the tree", .integer = &tree.nodes, .min = 1, .max = INT32_MAX},
        {"--arity", "children of a node", .integer = &tree.arity, .min = 2, .max = INT32_MAX},
        {"--seed", "for the edge lengths", .integer = &tree.seed, .max = INT32_MAX},
        {"--output", "write each node's sum, one a line", .path = &path},
        {0},
    };
    vs_runtime *runtime = example_start(
        argc, argv, "Sums the distances from each node of a tree to all the others.", flags);
    example_require_memory(runtime, (sizeof(subtree) + sizeof(double)) * (double)tree.nodes,
                           "--nodes");
    output output = output_open(runtime, path);

    vs_box all = vs_box1(0, tree.nodes);
    vs_region *nodes = vs_region_create(runtime, "nodes", all);
    vs_field *below = vs_field_create_sized(nodes, "below", sizeof(subtree), _Alignof(subtree));
    vs_field *total = vs_field_create(nodes, "total", VS_DOUBLE);

    meter meter = meter_begin(runtime);
    vs_loop_shape heap = vs_shape_heap(tree.arity);
    VS_WAVEFRONT(nodes, all, vs_shape_reverse(heap), gather_children, vs_recurrence(below),
                 VS_ARGS(tree));
    VS_WAVEFRONT(nodes, all, heap, extend_parent, vs_recurrence(total),
                 vs_read_at(below, VS_AT_INDEX), VS_ARGS(tree));
    meter_step(&meter, 1);
    meter_end(&meter, (double)tree.nodes, "nodes");

    double largest = 0;
    vs_future *found =
        VS_LAUNCH(runtime, find_largest, vs_read(total, vs_partition_equal(nodes, PIECES)),
                  vs_returns(VS_DOUBLE, VS_MAX));
    vs_future_wait(found, &largest, sizeof largest);
    example_print(runtime, "nodes %" PRId64 "\nlargest sum of distances %.0f\n", tree.nodes,
                  largest);
    output_doubles(&output, total, nodes);
    output_close(&output);
    return example_stop(runtime);
}
