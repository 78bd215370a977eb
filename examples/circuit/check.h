/* Two checks of a finished run. Each exits with a message if it fails. */
#ifndef CIRCUIT_CHECK_H
#define CIRCUIT_CHECK_H

#include "circuit/circuit.h"

/* The charge in nodes and wires, with what has leaked, must be what the nodes started with. Each
 * piece counts its own, so this suits any size. */
void check_charge(const circuit *net, int64_t steps);

/* Every voltage must be what sequential loops give. One rank holds the whole circuit for this. */
void check_against_loops(const circuit *net, int64_t steps);

#endif
