#include "circuit/check.h"

#include "common/example.h"
#include "common/tasks.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* Rounding errors add up like a random walk. This many times its usual reach is a mistake. */
static const double MARGIN = 64;

/* ---- Conservation of charge ---- */

typedef struct balance {
    double gained;
    double squares; /* of the terms, which set the scale of the rounding */
} balance;

static void count_nodes(vs_task *task, int use, balance *sum) {
    const double *voltage = VS_DATA(const double, task, use);
    const double *leaked = VS_DATA(const double, task, use + 1);
    VS_FOR_POINTS (node, task, use) {
        node_start start = make_node(node);
        double held = start.constants.capacitance * voltage[node];
        double given = start.constants.capacitance * start.voltage;
        sum->gained += held + leaked[node] - given;
        sum->squares += held * held + leaked[node] * leaked[node] + given * given;
    }
}

static int count_charge(vs_task *task) {
    const bundle_state *state = VS_DATA(const bundle_state, task, 0);
    const bundle_constants *constants = VS_DATA(const bundle_constants, task, 1);
    balance sum = {0, 0};
    VS_FOR_POINTS (bundle, task, 0) {
        for (int k = 0; k < SEGMENTS - 1; k++)
            for (int lane = 0; lane < LANES; lane++) {
                double held = constants[bundle].capacitance[lane] * state[bundle].voltage[k][lane];
                sum.gained += held;
                sum.squares += held * held;
            }
    }
    count_nodes(task, 2, &sum);
    count_nodes(task, 4, &sum);
    VS_RESULT(balance, task) = sum;
    return 0;
}

void check_charge(const circuit *net, int64_t steps) {
    balance sum = {0, 0};
    vs_future *total = VS_LAUNCH(
        net->runtime, count_charge, vs_read(net->state, net->bundles),
        vs_read(net->wire_constants, net->bundles), vs_read(net->voltage, net->private),
        vs_read(net->leaked, net->private), vs_read(net->voltage, net->shared),
        vs_read(net->leaked, net->shared), vs_returns_sized(sizeof sum, pair_sum(net->runtime)));
    vs_status status = vs_future_wait(total, &sum, sizeof sum);

    double allowed = MARGIN * DBL_EPSILON * sqrt(sum.squares * (double)steps);
    if (!isfinite(allowed))
        example_fail(net->runtime, "the voltages have overflowed; take fewer --steps");
    if (status != VS_OK || fabs(sum.gained) > allowed)
        example_fail(net->runtime, "the charge has changed by %g, and rounding explains only %g",
                     sum.gained, allowed);
}

/* ---- Plain loops, which share only the model with the tasks ---- */

typedef struct plain_node {
    node_start is;
    double charge;
} plain_node;

typedef struct plain_wire {
    wire_start is;
    double current[SEGMENTS], voltage[SEGMENTS + 1];
} plain_wire;

typedef struct finished_run {
    circuit_model model;
    int64_t steps;
} finished_run;

static void step_wire(plain_wire *wire, plain_node *nodes, int64_t repeats) {
    const plain_wire old = *wire;
    double *current = wire->current, *voltage = wire->voltage;
    voltage[0] = nodes[old.is.first].is.voltage;
    voltage[SEGMENTS] = nodes[old.is.second].is.voltage;
    for (int64_t repeat = 0; repeat < repeats; repeat++) {
        for (int k = 0; k < SEGMENTS; k++) {
            double induced = old.is.inductance * (current[k] - old.current[k]) / CIRCUIT_DT;
            current[k] = (voltage[k + 1] - voltage[k] - induced) / old.is.resistance;
        }
        for (int k = 1; k < SEGMENTS; k++)
            voltage[k] =
                old.voltage[k] + CIRCUIT_DT * (current[k - 1] - current[k]) / old.is.capacitance;
    }
    nodes[old.is.first].charge -= CIRCUIT_DT * current[0];
    nodes[old.is.second].charge += CIRCUIT_DT * current[SEGMENTS - 1];
}

static void step_node(plain_node *node) {
    node_constants constants = node->is.constants;
    node->is.voltage =
        (node->is.voltage + node->charge / constants.capacitance) * (1 - constants.leakage);
    node->charge = 0;
}

static plain_node *run_plain_loops(const circuit_model *model, int64_t steps) {
    plain_node *nodes = example_allocate(node_count(model), sizeof *nodes);
    plain_wire *wires = example_allocate(wire_count(model), sizeof *wires);
    for (int64_t n = 0; n < node_count(model); n++) nodes[n].is = make_node(n);
    for (int64_t w = 0; w < wire_count(model); w++) wires[w].is = make_wire(model, w);
    for (int64_t step = 0; step < steps; step++) {
        for (int64_t w = 0; w < wire_count(model); w++) step_wire(&wires[w], nodes, model->repeats);
        for (int64_t n = 0; n < node_count(model); n++) step_node(&nodes[n]);
    }
    free(wires);
    return nodes;
}

static int compare_with_loops(vs_task *task) {
    const finished_run *run = VS_ARGS_OF(finished_run, task);
    const double *voltage = VS_DATA(const double, task, 0);
    plain_node *nodes = run_plain_loops(&run->model, run->steps);

    double largest = 0;
    VS_FOR_POINTS (node, task, 0) largest = fmax(largest, fabs(nodes[node].is.voltage));
    double allowed = MARGIN * DBL_EPSILON * (double)run->steps * largest + DBL_MIN;
    int status = 0;
    VS_FOR_POINTS (node, task, 0) {
        if (fabs(voltage[node] - nodes[node].is.voltage) <= allowed) continue;
        status = vs_task_fail(task, "node %" PRId64 " is at %.17g V, and plain loops give %.17g V",
                              node, voltage[node], nodes[node].is.voltage);
        break;
    }
    free(nodes);
    return status;
}

void check_against_loops(const circuit *net, int64_t steps) {
    finished_run run = {net->model, steps};
    VS_LAUNCH(net->runtime, compare_with_loops, vs_read(net->voltage, net->all_nodes),
              VS_ARGS(run));
    if (vs_wait(net->runtime) != VS_OK) example_fail(net->runtime, "the answer is wrong");
}
