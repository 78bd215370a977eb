#ifndef STENCIL_CHECK_H
#define STENCIL_CHECK_H

#include "stencil/stencil.h"

/* Compares a finished run with the exact value or with plain loops, and prints its fingerprint.
 * Exits with a message if a point is wrong. */
void check_every_point(const stencil *grid, int64_t steps);

#endif
