/* The example's circuit, beside parallel loops. */
#include "circuit/circuit.h"
#include "peers.h"

enum { REPEATS = 3, WIRES_PER_NODE = 4 };

static void run_steps(void *state, int steps) {
    const circuit *net = state;
    for (int step = 0; step < steps; step++) circuit_step(net);
    wait_or_fail(net->runtime);
}

static void measure_viewshed(const void *context) {
    const circuit_case *chosen = context;
    vs_runtime *runtime = apps_start(APPS_THREADS);
    circuit net = circuit_create(runtime, chosen->model);
    time_steps(chosen->plan, run_steps, &net);
    bench_answer(circuit_squared_voltage(&net), CIRCUIT_TOLERANCE);
    stop_or_fail(runtime);
}

static void add_case(const char *name, int64_t pieces, int64_t nodes, bool full_only) {
    circuit_case chosen = {circuit_model_of(pieces, nodes, WIRES_PER_NODE * nodes, REPEATS),
                           {.warm_up_steps = 4, .samples = 3, .steps_per_sample = 12}};
    bench_entry entry = apps_entry(name, &chosen, sizeof chosen, full_only);
    bench_add_system(entry, "viewshed", measure_viewshed, NULL);
    bench_add_system(entry, "openmp", measure_circuit_openmp, APPS_OPENMP);
}

void add_circuit_cases(void) {
    add_case("circuit", 512, 1000, false);
    add_case("circuit-large-pieces", 10, 50000, true);
}
