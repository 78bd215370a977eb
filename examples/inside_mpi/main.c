/* An MPI program that keeps its own arrays and its own messages, and hands one phase to Viewshed:
 * a second difference, for which it would otherwise have to exchange halos. */
#include <stdio.h>
#include <stdlib.h>
#include <viewshed_mpi.h>

enum { CELLS = 100000, PIECES = 24 };

static int second_difference(vs_task *task) {
    double *curve = VS_DATA(double, task, 0);
    const double *u = VS_DATA(const double, task, 1);
    VS_FOR_POINTS (i, task, 0) curve[i] = u[i - 1] - 2 * u[i] + u[i + 1];
    return 0;
}

/* Replaces this rank's block, the cells from lo up to hi. */
static vs_status differentiate(vs_runtime *rt, double *block, int64_t lo, int64_t hi) {
    vs_region *line = vs_region_create(rt, "line", vs_box1(0, CELLS));
    vs_field *u = vs_field_create(line, "u", VS_DOUBLE);
    vs_field *curve = vs_field_create(line, "curve", VS_DOUBLE);
    vs_partition *own = vs_partition_equal(vs_region_box(line, vs_box1(1, CELLS - 1)), PIECES);
    vs_partition *halo = vs_partition_grow(vs_partition_within(line, own), 1);

    vs_import(u, vs_box1(lo, hi), block, NULL);
    VS_LAUNCH(rt, second_difference, vs_write(curve, own), vs_read(u, halo));
    vs_export(curve, vs_box1(lo, hi), block, NULL);
    return vs_wait(rt); /* from here on, blocking MPI calls are safe */
}

/* The second difference of i^3 is exactly 6i. */
static int count_wrong(const double *block, int64_t lo, int64_t hi) {
    int wrong = 0;
    for (int64_t i = lo; i < hi; i++) wrong += block[i - lo] != (i < CELLS - 1 ? 6 * (double)i : 0);
    MPI_Allreduce(MPI_IN_PLACE, &wrong, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    return wrong;
}

int main(int argc, char **argv) {
    int granted = 0, rank = 0, ranks = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &granted);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);

    int64_t lo = (int64_t)CELLS * rank / ranks, hi = (int64_t)CELLS * (rank + 1) / ranks;
    double *block = calloc((size_t)(hi - lo) + 1, sizeof *block);
    if (!block) return MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    for (int64_t i = lo; i < hi; i++) block[i - lo] = (double)(i * i * i);

    vs_runtime *rt = vs_start_on(MPI_COMM_WORLD, NULL);
    bool right = differentiate(rt, block, lo, hi) == VS_OK && count_wrong(block, lo, hi) == 0;
    vs_stop(rt);

    if (rank == 0) puts(right ? "every cell is right" : "some cells are wrong");
    free(block);
    MPI_Finalize();
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
