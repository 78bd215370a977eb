/* Programs whose ranks part ways. mishaps.sh runs each one and judges how the job ends. */
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "common/kernels.h"

static int die(vs_task *task) {
    if (vs_task_piece(task) == 1) raise(SIGKILL);
    return 0;
}

int main(int argc, char **argv) {
    const char *mishap = argc > 1 ? argv[1] : "none";
    vs_runtime *rt = vs_start(argc > 2 ? argv[2] : NULL);
    const char *own = vs_rank(rt) == 1 ? mishap : "none";
    vs_region *all = vs_region_create(rt, "line", vs_box1(0, POINTS + !strcmp(own, "bounds")));
    vs_field *x = vs_field_create(all, "xs", VS_INT64);
    vs_partition *thirds = vs_partition_equal(all, 3);
    vs_partition *halves = vs_partition_equal(all, 2);
    vs_partition *halos = vs_partition_grow(thirds, 1);

    for (int round = 0; round < 50 + !strcmp(own, "rounds"); round++)
        VS_LAUNCH(rt, add, vs_read_write(x, halos), BY(1));
    if (!strcmp(mishap, "kill")) VS_LAUNCH(rt, die, vs_read_write(x, thirds));
    if (!strcmp(own, "exit")) return 0;
    if (!strcmp(own, "wait")) vs_wait(rt);
    if (!strcmp(own, "refusal")) vs_partition_equal(all, -1);
    if (!strcmp(own, "late")) usleep(2500000);
    VS_LAUNCH(rt, multiply, vs_read_write(x, !strcmp(own, "partition") ? halves : thirds), BY(2));
    for (int round = 0; round < 5; round++) VS_LAUNCH(rt, add, vs_read_write(x, halos), BY(1));
    if (strcmp(own, "skip") != 0) VS_LAUNCH(rt, number, vs_write(x, halos));

    int rank = vs_rank(rt);
    vs_status status = vs_stop(rt);
    printf("rank %d stopped with status %d\n", rank, status);
    return status != VS_OK;
}
