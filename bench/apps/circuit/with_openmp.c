/* The circuit by hand. A thread spreads the charge of a few wires right after finding their
 * currents, while they are in cache, and has its own copy of the shared nodes' charge, so there are
 * no atomics and two barriers a step. */
#include "circuit/kernels.h"
#include "peers.h"

#include <omp.h>
#include <stdlib.h>

enum { BUNDLES_AT_ONCE = 256 };

typedef struct plain_circuit {
    circuit_model model;
    wire_arrays wires;
    bundle_constants *wire_constants;
    node_arrays nodes;
    double *shared_charge[APPS_THREADS]; /* indexed by node, and touched only where shared */
} plain_circuit;

/* This thread's part of an array that has `each` elements for each piece, from `start` on. */
static vs_range own_part(const plain_circuit *net, int64_t start, int64_t each) {
    int64_t pieces = net->model.pieces, thread = omp_get_thread_num();
    return (vs_range){start + pieces * thread / APPS_THREADS * each,
                      start + pieces * (thread + 1) / APPS_THREADS * each};
}

static wire_arrays own_wires(const plain_circuit *net) {
    wire_arrays wires = net->wires;
    wires.bundles = own_part(net, 0, net->model.bundles);
    return wires;
}

static node_arrays own_nodes(const plain_circuit *net, bool shared) {
    node_arrays nodes = net->nodes;
    nodes.nodes = shared ? own_part(net, first_shared_node(&net->model), net->model.shared_nodes)
                         : own_part(net, 0, net->model.private_nodes);
    return nodes;
}

static void sweep_wires(const plain_circuit *net) {
    int64_t split = first_shared_node(&net->model);
    double *mine = net->shared_charge[omp_get_thread_num()], *all = net->nodes.voltage;
    node_values voltage = {split, all, all, all}, charge = {split, net->nodes.charge, mine, mine};
    wire_arrays wires = own_wires(net);
    for (int64_t end = wires.bundles.hi; wires.bundles.lo < end;) {
        int64_t next = wires.bundles.lo + BUNDLES_AT_ONCE;
        wires.bundles.hi = next < end ? next : end;
        circuit_find_currents(wires, net->wire_constants, voltage, net->model.repeats);
        circuit_spread_charge(wires, charge);
        wires.bundles.lo = next;
    }
}

static void sweep_nodes(const plain_circuit *net) {
    node_arrays shared = own_nodes(net, true);
    for (int thread = 0; thread < APPS_THREADS; thread++)
        for (int64_t node = shared.nodes.lo; node < shared.nodes.hi; node++) {
            shared.charge[node] += net->shared_charge[thread][node];
            net->shared_charge[thread][node] = 0;
        }
    circuit_update_voltages(shared);
    circuit_update_voltages(own_nodes(net, false));
}

static void run_steps(void *state, int steps) {
#pragma omp parallel num_threads(APPS_THREADS)
    for (int step = 0; step < steps; step++) {
        sweep_wires(state);
#pragma omp barrier
        sweep_nodes(state);
#pragma omp barrier
    }
}

static plain_circuit allocate_circuit(circuit_model model) {
    size_t nodes = (size_t)node_count(&model), wires = (size_t)wire_count(&model);
    plain_circuit net = {.model = model};
    net.wires.first = bench_allocate_huge(wires, sizeof(int64_t));
    net.wires.second = bench_allocate_huge(wires, sizeof(int64_t));
    net.wires.state = bench_allocate_huge(wires / LANES, sizeof(bundle_state));
    net.wire_constants = bench_allocate_huge(wires / LANES, sizeof(bundle_constants));
    net.nodes.constants = bench_allocate_huge(nodes, sizeof(node_constants));
    net.nodes.voltage = bench_allocate_huge(nodes, sizeof(double));
    net.nodes.charge = bench_allocate_huge(nodes, sizeof(double));
    net.nodes.leaked = bench_allocate_huge(nodes, sizeof(double));
    for (int thread = 0; thread < APPS_THREADS; thread++)
        net.shared_charge[thread] = bench_allocate_huge(nodes, sizeof(double));
    return net;
}

static void free_circuit(plain_circuit *net) {
    void *arrays[] = {net->wires.first,    net->wires.second,    net->wires.state,
                      net->wire_constants, net->nodes.constants, net->nodes.voltage,
                      net->nodes.charge,   net->nodes.leaked};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) free(arrays[i]);
    for (int thread = 0; thread < APPS_THREADS; thread++) free(net->shared_charge[thread]);
}

void measure_circuit_openmp(const void *context) {
    const circuit_case *chosen = context;
    plain_circuit net = allocate_circuit(chosen->model);
#pragma omp parallel num_threads(APPS_THREADS)
    {
        circuit_make_wires(&net.model, own_wires(&net), net.wire_constants);
        circuit_make_nodes(own_nodes(&net, false));
        circuit_make_nodes(own_nodes(&net, true));
    }

    time_steps(chosen->plan, run_steps, &net);

    long double squares = 0;
    for (int64_t node = 0; node < node_count(&net.model); node++)
        squares += net.nodes.voltage[node] * net.nodes.voltage[node];
    bench_answer((double)squares, CIRCUIT_TOLERANCE);
    free_circuit(&net);
}
