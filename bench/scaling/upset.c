/* Values go round a ring, after all that could leave a rank tracking the whole machine: one task
 * writes everything, every task reads everything, and the nodes, whose numbers are shuffled, are
 * partitioned afresh. */
#include "common/example.h"
#include "common/meter.h"
#include "figures.h"

/* Within the settling steps, ranks forget the early distributions and retreat from them. */
enum { NODES_PER_PIECE = 8, SHUFFLE = 1000003, SETTLING_STEPS = 140 };

static int make_ring(vs_task *task) {
    int64_t *value = VS_DATA(int64_t, task, 0), *owner = VS_DATA(int64_t, task, 1),
            *next = VS_DATA(int64_t, task, 2);
    int64_t count = vs_task_bounds(task, 0).hi[0];
    for (int64_t place = 0; place < count; place++) {
        int64_t node = place * SHUFFLE % count;
        value[node] = place;
        owner[node] = place / NODES_PER_PIECE;
        next[node] = (place + 1) % count * SHUFFLE % count;
    }
    return 0;
}

static int look_at_all(vs_task *task) {
    int64_t *own = VS_DATA(int64_t, task, 0);
    const int64_t *all = VS_DATA(const int64_t, task, 1);
    VS_FOR_POINTS (node, task, 0) own[node] = all[vs_task_bounds(task, 1).hi[0] - 1 - node];
    return 0;
}

static int pass_on(vs_task *task) {
    int64_t *after = VS_DATA(int64_t, task, 0);
    const int64_t *before = VS_DATA(const int64_t, task, 1),
                  *next = VS_DATA(const int64_t, task, 2);
    VS_FOR_POINTS (node, task, 0) after[node] = before[next[node]];
    return 0;
}

static int check(vs_task *task) {
    const int64_t *value = VS_DATA(const int64_t, task, 0), count = *VS_ARGS_OF(int64_t, task);
    int64_t first = vs_task_piece(task) * NODES_PER_PIECE;
    for (int64_t place = first; place < first + NODES_PER_PIECE; place++)
        if (value[place * SHUFFLE % count] != (place + SETTLING_STEPS + STEPS) % count) return 1;
    return 0;
}

int main(int argc, char **argv) {
    int64_t pieces = 1;
    const flag flags[] = {
        {"--pieces", "pieces of the ring", .integer = &pieces, .min = 1, .max = VS_MAX_PIECES},
        {0}};
    vs_runtime *runtime = example_start(argc, argv, "Passes values round a shuffled ring.", flags);
    int64_t count = pieces * NODES_PER_PIECE;
    vs_region *nodes = vs_region_create(runtime, "nodes", vs_box1(0, count));
    vs_field *values[] = {vs_field_create(nodes, "even", VS_INT64),
                          vs_field_create(nodes, "odd", VS_INT64)};
    vs_field *owner = vs_field_create(nodes, "owner", VS_INT64),
             *next = vs_field_create(nodes, "next", VS_INT64);
    vs_partition *blocks = vs_partition_equal(nodes, pieces);
    VS_LAUNCH(runtime, make_ring, vs_write(values[0], nodes), vs_write(owner, nodes),
              vs_write(next, nodes));
    VS_LAUNCH(runtime, look_at_all, vs_write(values[1], blocks), vs_read(values[0], nodes));
    vs_partition *own = vs_partition_by_colour(nodes, owner, pieces),
                 *ghost = vs_partition_image(nodes, next, own);

    meter progress = meter_begin(runtime);
    for (int step = 0; step < SETTLING_STEPS + STEPS; step++) {
        VS_LAUNCH(runtime, pass_on, vs_write(values[1 - step % 2], own),
                  vs_read(values[step % 2], ghost), vs_read(next, own));
        if (step >= SETTLING_STEPS) meter_step(&progress, 0);
    }
    meter_end(&progress, (double)count, "nodes");
    VS_LAUNCH(runtime, check, vs_read(values[(SETTLING_STEPS + STEPS) % 2], own), VS_ARGS(count));
    return example_stop(runtime);
}
