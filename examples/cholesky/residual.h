#ifndef CHOLESKY_RESIDUAL_H
#define CHOLESKY_RESIDUAL_H

#include "cholesky/cholesky.h"

/* Waits for |L L' x - A x| / |A x|, for a random x. Every tile takes part where it is. */
double cholesky_residual(const cholesky *matrix);

#endif
