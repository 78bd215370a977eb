/* A random circuit, of which any part can be made from its number alone.
 *
 * All private nodes come first, piece by piece, and then all shared nodes, piece by piece, so that
 * what a piece needs of its neighbours lies on few pages. */
#ifndef CIRCUIT_MODEL_H
#define CIRCUIT_MODEL_H

#include <viewshed.h>

enum { SEGMENTS = 10 }; /* of a wire */
enum { LANES = 8 };     /* wires in a bundle, which are solved side by side */

#define CIRCUIT_DT 1e-6

typedef struct circuit_model {
    int64_t pieces;
    int64_t private_nodes, shared_nodes, bundles; /* in each piece */
    int64_t repeats;                              /* of the inner loop that finds the currents */
} circuit_model;

typedef struct node_constants {
    double capacitance, leakage;
} node_constants;

typedef struct node_start {
    node_constants constants;
    double voltage;
} node_start;

typedef struct wire_start {
    int64_t first, second;
    double resistance, inductance, capacitance;
} wire_start;

/* Each piece has `nodes` nodes, at least 2, and `wires` wires, rounded up to whole bundles. */
circuit_model circuit_model_of(int64_t pieces, int64_t nodes, int64_t wires, int64_t repeats);

static inline int64_t first_shared_node(const circuit_model *model) {
    return model->pieces * model->private_nodes;
}

static inline int64_t node_count(const circuit_model *model) {
    return model->pieces * (model->private_nodes + model->shared_nodes);
}

static inline int64_t wire_count(const circuit_model *model) {
    return model->pieces * model->bundles * LANES;
}

node_start make_node(int64_t node);
wire_start make_wire(const circuit_model *model, int64_t wire);

#endif
