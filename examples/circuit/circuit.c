#include "circuit/circuit.h"

#include "common/tasks.h"

/* A task that works on wires takes these three uses first, and one on nodes these four. */
enum { STATE, FIRST, SECOND, AFTER_WIRES };
enum { VOLTAGE, CHARGE, LEAKED, CONSTANTS, NODE_USES };

static wire_arrays wires_of(vs_task *task) {
    return (wire_arrays){task_run(task, STATE), VS_DATA(int64_t, task, FIRST),
                         VS_DATA(int64_t, task, SECOND), VS_DATA(bundle_state, task, STATE)};
}

static node_arrays nodes_of(vs_task *task, int use) {
    return (node_arrays){task_run(task, use), VS_DATA(node_constants, task, use + CONSTANTS),
                         VS_DATA(double, task, use + VOLTAGE), VS_DATA(double, task, use + CHARGE),
                         VS_DATA(double, task, use + LEAKED)};
}

static node_values values_at_ends(vs_task *task) {
    return (node_values){first_shared_node(VS_ARGS_OF(circuit_model, task)),
                         VS_DATA(double, task, AFTER_WIRES), VS_DATA(double, task, AFTER_WIRES + 1),
                         VS_DATA(double, task, AFTER_WIRES + 2)};
}

static int make_wires(vs_task *task) {
    circuit_make_wires(VS_ARGS_OF(circuit_model, task), wires_of(task),
                       VS_DATA(bundle_constants, task, AFTER_WIRES));
    return 0;
}

static int make_nodes(vs_task *task) {
    circuit_make_nodes(nodes_of(task, 0));
    return 0;
}

static int find_currents(vs_task *task) {
    circuit_find_currents(wires_of(task), VS_DATA(bundle_constants, task, AFTER_WIRES + 3),
                          values_at_ends(task), VS_ARGS_OF(circuit_model, task)->repeats);
    return 0;
}

static int spread_charge(vs_task *task) {
    circuit_spread_charge(wires_of(task), values_at_ends(task));
    return 0;
}

static int update_voltages(vs_task *task) {
    circuit_update_voltages(nodes_of(task, 0));
    circuit_update_voltages(nodes_of(task, NODE_USES));
    return 0;
}

static int sum_squares(vs_task *task) {
    double sum = 0;
    for (int use = 0; use < 2; use++) {
        const double *voltage = VS_DATA(const double, task, use);
        VS_FOR_POINTS (node, task, use) sum += voltage[node] * voltage[node];
    }
    VS_RESULT(double, task) = sum;
    return 0;
}

static void create_wires(circuit *net) {
    int64_t count = wire_count(&net->model);
    vs_region *wires = vs_region_create(net->runtime, "wires", vs_box1(0, count));
    net->wires = vs_partition_equal(wires, net->model.pieces);
    net->first = vs_field_create(wires, "first", VS_INT64);
    net->second = vs_field_create(wires, "second", VS_INT64);

    vs_region *bundles = vs_region_create(net->runtime, "bundles", vs_box1(0, count / LANES));
    net->bundles = vs_partition_equal(bundles, net->model.pieces);
    net->state =
        vs_field_create_sized(bundles, "state", sizeof(bundle_state), _Alignof(bundle_state));
    net->wire_constants = vs_field_create_sized(bundles, "constants", sizeof(bundle_constants),
                                                _Alignof(bundle_constants));

    VS_LAUNCH(net->runtime, make_wires, vs_write(net->state, net->bundles),
              vs_write(net->first, net->wires), vs_write(net->second, net->wires),
              vs_write(net->wire_constants, net->bundles), VS_ARGS(net->model));
}

static void fill_nodes(const circuit *net, vs_partition *pieces) {
    VS_LAUNCH(net->runtime, make_nodes, vs_write(net->voltage, pieces),
              vs_write(net->charge, pieces), vs_write(net->leaked, pieces),
              vs_write(net->node_constants, pieces));
}

static void create_nodes(circuit *net) {
    int64_t split = first_shared_node(&net->model), count = node_count(&net->model);
    vs_region *nodes = net->all_nodes = vs_region_create(net->runtime, "nodes", vs_box1(0, count));
    net->voltage = vs_field_create(nodes, "voltage", VS_DOUBLE);
    net->charge = vs_field_create(nodes, "charge", VS_DOUBLE);
    net->leaked = vs_field_create(nodes, "leaked", VS_DOUBLE);
    net->node_constants =
        vs_field_create_sized(nodes, "constants", sizeof(node_constants), _Alignof(node_constants));

    vs_partition *kinds =
        vs_partition_boxes(nodes, (vs_box[]){vs_box1(0, split), vs_box1(split, count)}, 2);
    net->private = vs_partition_equal(vs_piece(kinds, 0), net->model.pieces);
    net->shared = vs_partition_equal(vs_piece(kinds, 1), net->model.pieces);
    net->ghost = vs_partition_image(vs_piece(kinds, 1), net->second, net->wires);
    fill_nodes(net, net->private);
    fill_nodes(net, net->shared);
}

double circuit_bytes(const circuit_model *model) {
    size_t node = 3 * sizeof(double) + sizeof(node_constants);
    size_t wire = 2 * sizeof(int64_t) + (sizeof(bundle_state) + sizeof(bundle_constants)) / LANES;
    return (double)node_count(model) * (double)node + (double)wire_count(model) * (double)wire;
}

circuit circuit_create(vs_runtime *runtime, circuit_model model) {
    circuit net = {.runtime = runtime, .model = model};
    create_wires(&net);
    create_nodes(&net);
    return net;
}

void circuit_step(const circuit *net) {
    VS_LAUNCH(net->runtime, find_currents, vs_read_write(net->state, net->bundles),
              vs_read(net->first, net->wires), vs_read(net->second, net->wires),
              vs_read(net->voltage, net->private), vs_read(net->voltage, net->shared),
              vs_read(net->voltage, net->ghost), vs_read(net->wire_constants, net->bundles),
              VS_ARGS(net->model));
    VS_LAUNCH(net->runtime, spread_charge, vs_read(net->state, net->bundles),
              vs_read(net->first, net->wires), vs_read(net->second, net->wires),
              vs_read_write(net->charge, net->private), vs_reduce(net->charge, net->shared, VS_SUM),
              vs_reduce(net->charge, net->ghost, VS_SUM), VS_ARGS(net->model));
    VS_LAUNCH(net->runtime, update_voltages, vs_read_write(net->voltage, net->private),
              vs_read_write(net->charge, net->private), vs_read_write(net->leaked, net->private),
              vs_read(net->node_constants, net->private), vs_read_write(net->voltage, net->shared),
              vs_read_write(net->charge, net->shared), vs_read_write(net->leaked, net->shared),
              vs_read(net->node_constants, net->shared));
}

double circuit_squared_voltage(const circuit *net) {
    double sum = 0;
    vs_future *total = VS_LAUNCH(net->runtime, sum_squares, vs_read(net->voltage, net->private),
                                 vs_read(net->voltage, net->shared), vs_returns(VS_DOUBLE, VS_SUM));
    vs_future_wait(total, &sum, sizeof sum);
    return sum;
}
