/* A circuit simulation on a nested tree of regions:
 *
 *     nodes -+- private --- by piece
 *            +- shared --+- by piece
 *                        +- ghost: where each piece's wires end; the pieces overlap
 */
#ifndef CIRCUIT_CIRCUIT_H
#define CIRCUIT_CIRCUIT_H

#include "circuit/kernels.h"

typedef struct circuit {
    vs_runtime *runtime;
    circuit_model model;

    vs_region *all_nodes;
    vs_partition *private, *shared, *ghost;
    vs_field *node_constants, *voltage, *charge, *leaked;

    vs_partition *wires;
    vs_field *first, *second;

    vs_partition *bundles;
    vs_field *wire_constants, *state;
} circuit;

/* The memory that its fields take. */
double circuit_bytes(const circuit_model *model);

circuit circuit_create(vs_runtime *runtime, circuit_model model);

void circuit_step(const circuit *net);

/* Waits for the sum of all nodes' squared voltages. */
double circuit_squared_voltage(const circuit *net);

#endif
