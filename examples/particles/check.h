/* Two checks of a finished run. Each exits with a message if it fails. */
#ifndef PARTICLES_CHECK_H
#define PARTICLES_CHECK_H

#include "particles/particles.h"

/* Sums over particles, which wrap. */
typedef struct census {
    uint64_t momentum[2], ids, fingerprint;
} census;

/* Waits for the census of all the particles. */
census take_census(const particles *gas);

void check_conservation(vs_runtime *runtime, census before, census after);

/* Every particle must be as sequential loops leave it. They take time as the count squared. */
void check_against_loops(const particles *gas, int64_t steps, census after);

#endif
