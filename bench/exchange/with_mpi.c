/* The hand-written versions: persistent non-blocking messages, overlapped with the work. */
#include "bench.h"
#include "exchange.h"

#include <mpi.h>
#include <stdlib.h>

typedef struct program {
    const exchange_case *chosen;
    int rank;
    int64_t lo, hi; /* this rank's cells */
    double *values[2];
    MPI_Request requests[2][2]; /* halo: the receive and the send of each array's border */
    double total;
} program;

static program start(const exchange_case *chosen) {
    program self = {.chosen = chosen};
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &self.rank);
    self.lo = self.rank * CELLS_PER_RANK;
    self.hi = self.lo + CELLS_PER_RANK;
    return self;
}

static void make_cells(program *self) {
    for (int i = 0; i < 2; i++) {
        self->values[i] = bench_allocate(CELLS, sizeof(double));
        initialise(self->values[i], self->lo, self->hi);
    }
}

static double sum_over_ranks(double value) {
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return value;
}

static void finish(program *self, double answer) {
    bench_answer(answer, 0);
    free(self->values[0]);
    free(self->values[1]);
    MPI_Finalize();
}

static int64_t border_cell(const program *self) {
    return self->rank == 0 ? self->hi - 1 : self->lo;
}

static void run_halo(void *state, int steps) {
    program *self = state;
    int64_t border = border_cell(self);
    int64_t inner_lo = self->lo + self->rank, inner_hi = inner_lo + CELLS_PER_RANK - 1;
    for (int step = 0; step < steps; step++) {
        double *before = self->values[step % 2], *after = self->values[1 - step % 2];
        MPI_Startall(2, self->requests[step % 2]);
        smooth(before, after, inner_lo, inner_hi, self->chosen->work_us);
        MPI_Waitall(2, self->requests[step % 2], MPI_STATUSES_IGNORE);
        smooth(before, after, border, border + 1, self->chosen->work_us);
    }
    MPI_Barrier(MPI_COMM_WORLD);
}

void mpi_halo(const void *context) {
    program self = start(context);
    make_cells(&self);
    int other = 1 - self.rank;
    int64_t border = border_cell(&self), ghost = self.rank == 0 ? border + 1 : border - 1;
    for (int i = 0; i < 2; i++) {
        MPI_Recv_init(&self.values[i][ghost], 1, MPI_DOUBLE, other, i, MPI_COMM_WORLD,
                      &self.requests[i][0]);
        MPI_Send_init(&self.values[i][border], 1, MPI_DOUBLE, other, i, MPI_COMM_WORLD,
                      &self.requests[i][1]);
    }
    time_steps(self.chosen->plan, run_halo, &self);
    for (int i = 0; i < 4; i++) MPI_Request_free(&self.requests[i / 2][i % 2]);
    finish(&self, sum_over_ranks(dot(self.values[0], self.values[1], self.lo, self.hi)));
}

static void run_allreduce(void *state, int steps) {
    program *self = state;
    for (int step = 0; step < steps; step++)
        self->total += sum_over_ranks(dot(self->values[0], self->values[1], self->lo, self->hi));
}

void mpi_allreduce(const void *context) {
    program self = start(context);
    make_cells(&self);
    time_steps(self.chosen->plan, run_allreduce, &self);
    finish(&self, self.total);
}

static void run_bulk(void *state, int steps) {
    program *self = state;
    double *array = self->values[0];
    int length = (int)self->chosen->length;
    for (int step = 0; step < steps; step++) {
        MPI_Request request;
        if (self->rank == 0) {
            stamp(array, length);
            MPI_Isend(array, length, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD, &request);
        } else {
            MPI_Irecv(array, length, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, &request);
        }
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        if (self->rank == 1) self->total += read_stamps(array, length);
    }
    MPI_Barrier(MPI_COMM_WORLD);
}

void mpi_bulk(const void *context) {
    program self = start(context);
    self.values[0] = bench_allocate_huge((size_t)self.chosen->length, sizeof(double));
    if (self.rank == 0) initialise(self.values[0], 0, self.chosen->length);
    time_steps(self.chosen->plan, run_bulk, &self);
    finish(&self, sum_over_ranks(self.total));
}
