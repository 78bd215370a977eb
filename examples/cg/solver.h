/* Jacobi-preconditioned conjugate gradient for A x = 1, from x = 0. */
#ifndef CG_SOLVER_H
#define CG_SOLVER_H

#include "cg/rows.h"

typedef struct solver {
    compressed_rows a;
    vs_field *x, *r, *p, *q; /* the solution, its residual, the search direction, and A p */
    vs_partition *reach;     /* of rows: the columns that each piece uses, ghosts included */
    vs_operator sum;
    vs_future *dots, *pq; /* the residual_dots of r, and p . q */
} solver;

solver solver_create(compressed_rows rows);

/* Launches a step. */
void solver_step(solver *solver);

/* These wait for |r| / |1| as the recurrence has it, and for |1 - A x| / |1| worked out afresh.
 * Both are NaN after an error. No step may follow the second, which overwrites q. */
double solver_residual(const solver *solver);
double solver_true_residual(solver *solver);

#endif
