/* Conjugate gradient in MPI: the ghost planes travel while the inner rows are multiplied. */
#include "peers.h"

#include <mpi.h>

typedef struct slab {
    cg_block block;
    int below, above; /* ranks */
} slab;

static void sum_over_ranks(void *doubles, int count) {
    MPI_Allreduce(MPI_IN_PLACE, doubles, count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

static void next_direction(slab *s, double beta) {
    cg_block *b = &s->block;
    int64_t top = b->rows - CUBE_PLANE;
    MPI_Request moves[4];
    MPI_Irecv(b->p - CUBE_PLANE, CUBE_PLANE, MPI_DOUBLE, s->below, 0, MPI_COMM_WORLD, &moves[0]);
    MPI_Irecv(b->p + b->rows, CUBE_PLANE, MPI_DOUBLE, s->above, 0, MPI_COMM_WORLD, &moves[1]);
    aim_rows(0, b->rows, b->p, b->r, b->inverse_diagonal, beta);
    MPI_Isend(b->p, CUBE_PLANE, MPI_DOUBLE, s->below, 0, MPI_COMM_WORLD, &moves[2]);
    MPI_Isend(b->p + top, CUBE_PLANE, MPI_DOUBLE, s->above, 0, MPI_COMM_WORLD, &moves[3]);
    b->pq = block_multiply(b, CUBE_PLANE, top);
    MPI_Status statuses[4];
    MPI_Waitall(4, moves, statuses);
    b->pq += block_multiply(b, 0, CUBE_PLANE) + block_multiply(b, top, b->rows);
    sum_over_ranks(&b->pq, 1);
}

static void run(void *state, int steps) {
    slab *s = state;
    cg_block *b = &s->block;
    for (int step = 0; step < steps; step++) {
        double before = b->dots.rz;
        b->dots =
            advance_rows(0, b->rows, b->x, b->r, b->p, b->q, b->inverse_diagonal, before / b->pq);
        sum_over_ranks(&b->dots, 2);
        next_direction(s, b->dots.rz / before);
    }
}

void measure_cg_mpi(const void *context) {
    (void)context;
    int rank = 0, ranks = 0;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    slab s = {block_create(rank, ranks), rank > 0 ? rank - 1 : MPI_PROC_NULL,
              rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL};
    sum_over_ranks(&s.block.dots, 2);
    next_direction(&s, 0);
    time_steps(CG_PLAN, run, &s);
    block_finish(&s.block);
    MPI_Finalize();
}
