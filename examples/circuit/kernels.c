#include "circuit/kernels.h"

#include <string.h>

enum { CACHE_LINE = 64, PREFETCH_AHEAD = 2 /* bundles */ };

typedef double lanes __attribute__((vector_size(LANES * sizeof(double)), may_alias));

void circuit_make_wires(const circuit_model *model, wire_arrays wires,
                        bundle_constants *constants) {
    for (int64_t bundle = wires.bundles.lo; bundle < wires.bundles.hi; bundle++) {
        memset(&wires.state[bundle], 0, sizeof(bundle_state));
        for (int lane = 0; lane < LANES; lane++) {
            int64_t wire = bundle * LANES + lane;
            wire_start made = make_wire(model, wire);
            wires.first[wire] = made.first;
            wires.second[wire] = made.second;
            constants[bundle].resistance[lane] = made.resistance;
            constants[bundle].inductance[lane] = made.inductance;
            constants[bundle].capacitance[lane] = made.capacitance;
        }
    }
}

void circuit_make_nodes(node_arrays nodes) {
    for (int64_t node = nodes.nodes.lo; node < nodes.nodes.hi; node++) {
        node_start made = make_node(node);
        nodes.constants[node] = made.constants;
        nodes.voltage[node] = made.voltage;
        nodes.charge[node] = nodes.leaked[node] = 0;
    }
}

/* Picks the private or the shared array by a lookup, because a branch could not be predicted. */
static double *at_node(double *const arrays[2], int64_t first_shared, int64_t node) {
    return &arrays[node >= first_shared][node];
}

/* Unrolled, so that a bundle stays in registers throughout. */
#define EACH_SEGMENT_FROM(first, k) _Pragma("GCC unroll 10") for (int k = first; k < SEGMENTS; k++)

static void solve_bundle(bundle_state *state, const bundle_constants *constants,
                         const lanes ends[2], int64_t repeats) {
    lanes *old_current = (lanes *)state->current, *old_voltage = (lanes *)state->voltage;
    lanes conductance = 1 / *(const lanes *)constants->resistance;
    lanes inertia = *(const lanes *)constants->inductance * (1 / CIRCUIT_DT);
    lanes response = CIRCUIT_DT / *(const lanes *)constants->capacitance;

    lanes current[SEGMENTS], voltage[SEGMENTS + 1];
    voltage[0] = ends[0];
    voltage[SEGMENTS] = ends[1];
    EACH_SEGMENT_FROM(0, k) current[k] = old_current[k];
    EACH_SEGMENT_FROM(1, k) voltage[k] = old_voltage[k - 1];

    for (int64_t repeat = 0; repeat < repeats; repeat++) {
        EACH_SEGMENT_FROM(0, k) {
            lanes induced = inertia * (current[k] - old_current[k]);
            current[k] = (voltage[k + 1] - voltage[k] - induced) * conductance;
        }
        EACH_SEGMENT_FROM(1, k) {
            voltage[k] = old_voltage[k - 1] + response * (current[k - 1] - current[k]);
        }
    }

    EACH_SEGMENT_FROM(0, k) old_current[k] = current[k];
    EACH_SEGMENT_FROM(1, k) old_voltage[k - 1] = voltage[k];
}

/* A bundle is too much work for the processor to run ahead to the next one by itself.
 * Inlined, or gcc may drop the call as having no effect. */
__attribute__((always_inline)) static inline void prefetch(const void *start, size_t size) {
    for (size_t byte = 0; byte < size; byte += CACHE_LINE)
        __builtin_prefetch((const char *)start + byte);
}

void circuit_find_currents(wire_arrays wires, const bundle_constants *constants,
                           node_values voltage, int64_t repeats) {
    double *const at_first[] = {voltage.private, voltage.shared};
    double *const at_second[] = {voltage.private, voltage.ghost};
    for (int64_t bundle = wires.bundles.lo; bundle < wires.bundles.hi; bundle++) {
        if (bundle + PREFETCH_AHEAD < wires.bundles.hi) {
            prefetch(&wires.state[bundle + PREFETCH_AHEAD], sizeof(bundle_state));
            prefetch(&constants[bundle + PREFETCH_AHEAD], sizeof(bundle_constants));
        }
        _Alignas(lanes) double ends[2][LANES];
        for (int lane = 0; lane < LANES; lane++) {
            int64_t wire = bundle * LANES + lane;
            ends[0][lane] = *at_node(at_first, voltage.first_shared, wires.first[wire]);
            ends[1][lane] = *at_node(at_second, voltage.first_shared, wires.second[wire]);
        }
        solve_bundle(&wires.state[bundle], &constants[bundle], (lanes *)ends, repeats);
    }
}

void circuit_spread_charge(wire_arrays wires, node_values charge) {
    double *const at_first[] = {charge.private, charge.shared};
    double *const at_second[] = {charge.private, charge.ghost};
    for (int64_t bundle = wires.bundles.lo; bundle < wires.bundles.hi; bundle++) {
        const bundle_state *state = &wires.state[bundle];
        for (int lane = 0; lane < LANES; lane++) {
            int64_t wire = bundle * LANES + lane;
            *at_node(at_first, charge.first_shared, wires.first[wire]) -=
                CIRCUIT_DT * state->current[0][lane];
            *at_node(at_second, charge.first_shared, wires.second[wire]) +=
                CIRCUIT_DT * state->current[SEGMENTS - 1][lane];
        }
    }
}

void circuit_update_voltages(node_arrays nodes) {
    for (int64_t node = nodes.nodes.lo; node < nodes.nodes.hi; node++) {
        node_constants constants = nodes.constants[node];
        double charged = nodes.voltage[node] + nodes.charge[node] / constants.capacitance;
        nodes.voltage[node] = charged * (1 - constants.leakage);
        nodes.leaked[node] += charged * constants.leakage * constants.capacitance;
        nodes.charge[node] = 0;
    }
}
