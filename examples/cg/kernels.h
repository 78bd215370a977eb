/* The loops of Jacobi-preconditioned conjugate gradient, each over the rows from lo up to hi.
 * The preconditioned residual z = r / diagonal is never stored. */
#ifndef CG_KERNELS_H
#define CG_KERNELS_H

#include <stdint.h>

typedef struct residual_dots {
    double rz, rr;
} residual_dots;

/* q = A p, where `column` and `value` start at row lo's first entry. Returns p . q. */
static inline double multiply_rows(int64_t lo, int64_t hi, double *restrict q, const double *p,
                                   const int32_t *length, const int32_t *column,
                                   const double *value) {
    double pq = 0;
    for (int64_t i = lo; i < hi; i++) {
        double sum = 0;
        for (int32_t left = length[i]; left > 0; left--) sum += *value++ * p[*column++];
        q[i] = sum;
        pq += p[i] * sum;
    }
    return pq;
}

/* x += alpha p and r -= alpha q. */
static inline residual_dots advance_rows(int64_t lo, int64_t hi, double *restrict x,
                                         double *restrict r, const double *p, const double *q,
                                         const double *inverse_diagonal, double alpha) {
    double rz = 0, rr = 0;
    for (int64_t i = lo; i < hi; i++) {
        x[i] += alpha * p[i];
        r[i] -= alpha * q[i];
        rz += r[i] * (inverse_diagonal[i] * r[i]);
        rr += r[i] * r[i];
    }
    return (residual_dots){rz, rr};
}

/* p = z + beta p. */
static inline void aim_rows(int64_t lo, int64_t hi, double *restrict p, const double *r,
                            const double *inverse_diagonal, double beta) {
    for (int64_t i = lo; i < hi; i++) p[i] = inverse_diagonal[i] * r[i] + beta * p[i];
}

/* x = 0 leaves r = 1. */
static inline residual_dots start_rows(int64_t lo, int64_t hi, double *restrict r,
                                       const double *inverse_diagonal) {
    double rz = 0;
    for (int64_t i = lo; i < hi; i++) {
        r[i] = 1;
        rz += inverse_diagonal[i];
    }
    return (residual_dots){rz, (double)(hi - lo)};
}

#endif
