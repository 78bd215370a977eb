#include "peers.h"

#include <mpi.h>

typedef struct rank_band {
    band grid;
    MPI_Request exchange[4];
} rank_band;

static void prepare_exchange(rank_band *self, int rank, int ranks) {
    vs_view in = self->grid.in;
    int64_t top = self->grid.rows.lo, bottom = self->grid.rows.hi;
    int count = (int)(STENCIL_RADIUS * in.stride[0]);
    int above = rank > 0 ? rank - 1 : MPI_PROC_NULL;
    int below = rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL;
    MPI_Recv_init(&VS_AT2(double, in, top - STENCIL_RADIUS, 0), count, MPI_DOUBLE, above, 0,
                  MPI_COMM_WORLD, &self->exchange[0]);
    MPI_Recv_init(&VS_AT2(double, in, bottom, 0), count, MPI_DOUBLE, below, 0, MPI_COMM_WORLD,
                  &self->exchange[1]);
    MPI_Send_init(&VS_AT2(double, in, top, 0), count, MPI_DOUBLE, above, 0, MPI_COMM_WORLD,
                  &self->exchange[2]);
    MPI_Send_init(&VS_AT2(double, in, bottom - STENCIL_RADIUS, 0), count, MPI_DOUBLE, below, 0,
                  MPI_COMM_WORLD, &self->exchange[3]);
}

static void apply_to_rows(const band *grid, int64_t top, int64_t bottom) {
    stencil_apply(&grid->problem, rows_of(grid->out, (vs_range){top, bottom}), grid->in);
}

/* The halo travels while the inner rows are worked on. */
static void run_steps(void *state, int steps) {
    rank_band *self = state;
    const band *grid = &self->grid;
    int64_t top = grid->rows.lo, bottom = grid->rows.hi;
    MPI_Status statuses[4];
    for (int step = 0; step < steps; step++) {
        MPI_Startall(4, self->exchange);
        apply_to_rows(grid, top + STENCIL_RADIUS, bottom - STENCIL_RADIUS);
        MPI_Waitall(4, self->exchange, statuses);
        apply_to_rows(grid, top, top + STENCIL_RADIUS);
        apply_to_rows(grid, bottom - STENCIL_RADIUS, bottom);
        stencil_increment(rows_of(grid->in, grid->rows));
    }
    MPI_Barrier(MPI_COMM_WORLD);
}

void measure_stencil_mpi(const void *context) {
    const stencil_case *chosen = context;
    int rank, ranks;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    rank_band self = {
        .grid = band_allocate(chosen->problem, share_of_rows(&chosen->problem, rank, ranks))};
    stencil_initialise(&chosen->problem, rows_of(self.grid.in, self.grid.rows), self.grid.out);
    prepare_exchange(&self, rank, ranks);

    time_steps(chosen->plan, run_steps, &self);

    uint64_t fingerprint = stencil_fingerprint(&chosen->problem, self.grid.out);
    MPI_Allreduce(MPI_IN_PLACE, &fingerprint, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
    apps_answer_bits(fingerprint);
    for (int i = 0; i < 4; i++) MPI_Request_free(&self.exchange[i]);
    band_free(&self.grid);
    MPI_Finalize();
}
