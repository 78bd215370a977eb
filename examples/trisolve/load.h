/* The lower triangle of a Matrix Market file. */
#ifndef TRISOLVE_LOAD_H
#define TRISOLVE_LOAD_H

#include "trisolve/substitute.h"

/* Repeated entries add up. Exits on a bad file, and on a zero on the diagonal. */
triangle triangle_load(vs_runtime *runtime, const char *path);

#endif
