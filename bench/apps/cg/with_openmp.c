/* Conjugate gradient in OpenMP: each thread keeps one slab through all three loops. */
#include "peers.h"

static int64_t slab_start(int slab) { return (int64_t)CUBE_ROWS * slab / APPS_THREADS; }

static void next_direction(cg_block *b, double beta) {
    double pq = 0;
#pragma omp parallel
    {
#pragma omp for schedule(static)
        for (int s = 0; s < APPS_THREADS; s++)
            aim_rows(slab_start(s), slab_start(s + 1), b->p, b->r, b->inverse_diagonal, beta);
#pragma omp for schedule(static) reduction(+ : pq) nowait
        for (int s = 0; s < APPS_THREADS; s++)
            pq += block_multiply(b, slab_start(s), slab_start(s + 1));
    }
    b->pq = pq;
}

static void run(void *state, int steps) {
    cg_block *b = state;
    for (int step = 0; step < steps; step++) {
        double before = b->dots.rz, rz = 0, rr = 0;
#pragma omp parallel for schedule(static) reduction(+ : rz, rr)
        for (int s = 0; s < APPS_THREADS; s++) {
            residual_dots dots = advance_rows(slab_start(s), slab_start(s + 1), b->x, b->r, b->p,
                                              b->q, b->inverse_diagonal, before / b->pq);
            rz += dots.rz;
            rr += dots.rr;
        }
        b->dots = (residual_dots){rz, rr};
        next_direction(b, rz / before);
    }
}

void measure_cg_openmp(const void *context) {
    (void)context;
    cg_block block = block_create(0, 1);
    next_direction(&block, 0);
    time_steps(CG_PLAN, run, &block);
    block_finish(&block);
}
