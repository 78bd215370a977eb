/* Three ways for two ranks to communicate, each written with Viewshed and with MPI.
 *
 * halo       a 1-D stencil; each step needs one cell of the other rank
 * allreduce  a dot product, which the program waits for in each step
 * bulk       one rank changes a large array and the other reads it */
#ifndef EXCHANGE_H
#define EXCHANGE_H

#include "steps.h"

enum { RANKS = 2, CELLS_PER_RANK = 256, CELLS = RANKS * CELLS_PER_RANK };

typedef struct exchange_case {
    int steps;            /* in one sample */
    double work_us;       /* halo: for each rank in each step */
    int64_t length;       /* bulk: in doubles */
    const char *settings; /* Viewshed's */
    timing_plan plan;
} exchange_case;

/* Each is a `measure` whose context is an exchange_case, and records the time of a step. */
void viewshed_halo(const void *context);
void viewshed_allreduce(const void *context);
void viewshed_bulk(const void *context);
void mpi_halo(const void *context);
void mpi_allreduce(const void *context);
void mpi_bulk(const void *context);

/* The kernels that both systems run, on the points from lo up to hi of arrays indexed globally. */
void initialise(double *values, int64_t lo, int64_t hi);
void smooth(const double *before, double *after, int64_t lo, int64_t hi, double rank_work_us);
double dot(const double *a, const double *b, int64_t lo, int64_t hi);

/* These touch one value in a thousand, so that the transfer is what is timed. */
void stamp(double *values, int64_t length);
double read_stamps(const double *values, int64_t length);

#endif
