/* What the hand-written solvers share: a block of the cube's planes in plain arrays. */
#ifndef APPS_CG_PEERS_H
#define APPS_CG_PEERS_H

#include "cg/kernels.h"
#include "poisson.h"

/* Rows and columns are numbered from the block's first; p has a plane of ghosts on each side. */
typedef struct cg_block {
    int64_t rows;
    int32_t *length, *column;
    double *value, *inverse_diagonal, *x, *r, *p, *q;
    residual_dots dots;
    double pq;
} cg_block;

/* Block `part` of `parts`, with r = 1, p = 0, and its own share of the dots. */
cg_block block_create(int part, int parts);

/* Gives the harness the answer, and frees the block. */
void block_finish(cg_block *block);

static inline double block_multiply(const cg_block *b, int64_t lo, int64_t hi) {
    return multiply_rows(lo, hi, b->q, b->p, b->length, b->column + lo * ROW_ENTRIES,
                         b->value + lo * ROW_ENTRIES);
}

void measure_cg_openmp(const void *context);
void measure_cg_mpi(const void *context);

#endif
