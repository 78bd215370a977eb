/* The circuit's arithmetic, on plain memory. Arrays are indexed by global number. */
#ifndef CIRCUIT_KERNELS_H
#define CIRCUIT_KERNELS_H

#include "circuit/model.h"

typedef struct bundle_constants {
    _Alignas(LANES * sizeof(double)) double resistance[LANES];
    double inductance[LANES], capacitance[LANES];
} bundle_constants;

typedef struct bundle_state {
    _Alignas(LANES * sizeof(double)) double current[SEGMENTS][LANES];
    double voltage[SEGMENTS - 1][LANES]; /* between one segment and the next */
} bundle_state;

/* Some bundles. Bundle b holds the wires from b * LANES, which `first` and `second` describe. */
typedef struct wire_arrays {
    vs_range bundles;
    int64_t *first, *second;
    bundle_state *state;
} wire_arrays;

typedef struct node_arrays {
    vs_range nodes;
    node_constants *constants;
    double *voltage, *charge;
    double *leaked; /* all the charge that has left the circuit here */
} node_arrays;

/* One value for each node that some wires touch. */
typedef struct node_values {
    int64_t first_shared;
    double *private;
    double *shared; /* where the wires start */
    double *ghost;  /* where they end */
} node_values;

void circuit_make_wires(const circuit_model *model, wire_arrays wires, bundle_constants *constants);
void circuit_make_nodes(node_arrays nodes);

/* The three phases of a step. */
void circuit_find_currents(wire_arrays wires, const bundle_constants *constants,
                           node_values voltage, int64_t repeats);
void circuit_spread_charge(wire_arrays wires, node_values charge);
void circuit_update_voltages(node_arrays nodes);

#endif
