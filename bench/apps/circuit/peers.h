#ifndef APPS_CIRCUIT_PEERS_H
#define APPS_CIRCUIT_PEERS_H

#include "apps.h"
#include "circuit/model.h"

/* The systems add up a shared node's charge in different orders. */
#define CIRCUIT_TOLERANCE 1e-12

typedef struct circuit_case {
    circuit_model model;
    timing_plan plan;
} circuit_case;

void measure_circuit_openmp(const void *context);

#endif
