#include "circuit/model.h"

#include "common/random.h"

enum { NODE_SEED = 2, WIRE_SEED = 3, NODES_PER_SHARED = 100, NEARBY_COUNT = 5 };

static const double SHARE_THAT_STAYS = 0.8;
static const int64_t NEARBY[NEARBY_COUNT] = {-2, -1, 1, 2, 3};

circuit_model circuit_model_of(int64_t pieces, int64_t nodes, int64_t wires, int64_t repeats) {
    int64_t shared = (nodes + NODES_PER_SHARED - 1) / NODES_PER_SHARED;
    return (circuit_model){pieces, nodes - shared, shared, (wires + LANES - 1) / LANES, repeats};
}

node_start make_node(int64_t node) {
    random_stream stream = random_for(NODE_SEED, node);
    node_start made;
    made.constants.capacitance = 1 + random_unit(&stream);
    made.constants.leakage = 0.1 * random_unit(&stream);
    made.voltage = 2 * random_unit(&stream) - 1;
    return made;
}

static int64_t shared_node(const circuit_model *model, int64_t piece, int64_t index) {
    return first_shared_node(model) + piece * model->shared_nodes + index;
}

static int64_t any_node_of(const circuit_model *model, int64_t piece, random_stream *stream) {
    int64_t index = random_below(stream, model->private_nodes + model->shared_nodes);
    if (index < model->private_nodes) return piece * model->private_nodes + index;
    return shared_node(model, piece, index - model->private_nodes);
}

/* The pieces form a ring. */
static int64_t any_node_near(const circuit_model *model, int64_t piece, random_stream *stream) {
    int64_t other = piece + NEARBY[random_below(stream, NEARBY_COUNT)] + 2 * model->pieces;
    return shared_node(model, other % model->pieces, random_below(stream, model->shared_nodes));
}

wire_start make_wire(const circuit_model *model, int64_t wire) {
    random_stream stream = random_for(WIRE_SEED, wire);
    int64_t piece = wire / (model->bundles * LANES);
    wire_start made;
    made.first = any_node_of(model, piece, &stream);
    made.second = random_unit(&stream) < SHARE_THAT_STAYS ? any_node_of(model, piece, &stream)
                                                          : any_node_near(model, piece, &stream);
    made.resistance = 1 + 10 * random_unit(&stream);
    made.inductance = (random_unit(&stream) + 0.1) * 1e-9;
    made.capacitance = 0.001 + 0.1 * random_unit(&stream);
    return made;
}
