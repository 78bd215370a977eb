/* Programs whose reports are known. `reported STEPS` runs a halo exchange on 8 pieces under a
 * hostile name, and then one index launch whose tasks all write one point. `reported` alone waits
 * for each of five tasks, which share no data and spawn two children each. */
#include <stdlib.h>
#include <unistd.h>
#include <viewshed.h>

#define HOSTILE "</script><img src=x onerror=document.title='broken'>\"\\ &amp; \xc3\xa9\xff"

static int touch(vs_task *task) {
    double *values = VS_DATA(double, task, 0);
    VS_FOR_POINTS (i, task, 0) values[i] = 1;
    return 0;
}

static int nap(vs_task *task) {
    (void)task;
    return usleep(1000);
}

static int delegate(vs_task *task) {
    for (int child = 0; child < 2; child++) VS_SPAWN(task, nap, VS_ARGS(child));
    VS_RESULT(int, task) = 0;
    return 0;
}

static void wait_for_each(vs_runtime *runtime) {
    for (int step = 0, result; step < 5; step++) {
        vs_future *done = VS_LAUNCH(runtime, delegate, vs_returns(VS_INT32, VS_NO_OPERATOR));
        vs_future_wait(done, &result, sizeof result);
    }
}

static void exchange_and_tally(vs_runtime *runtime, long steps) {
    vs_region *root = vs_region_create(runtime, "line", vs_box1(0, 80));
    vs_field *fields[] = {vs_field_create(root, "<b>even</b>", VS_DOUBLE),
                          vs_field_create(root, "odd", VS_DOUBLE)};
    vs_partition *own = vs_partition_equal(root, 8), *halo = vs_partition_grow(own, 1);
    for (long step = 0; step < steps; step++) {
        vs_clause uses[] = {vs_write(fields[step % 2], own), vs_read(fields[1 - step % 2], halo)};
        vs_launch(runtime,
                  &(vs_launch_info){sizeof(vs_launch_info), touch, HOSTILE, "a.c", 1, 2, uses});
    }
    vs_field *tally = vs_field_create(root, "<b>tally</b>", VS_DOUBLE);
    VS_LAUNCH(runtime, touch, vs_write(tally, vs_region_box(root, vs_box1(5, 6))),
              vs_read(fields[0], own));
}

int main(int argc, char **argv) {
    vs_runtime *runtime = vs_start(NULL);
    if (argc > 1)
        exchange_and_tally(runtime, strtol(argv[1], NULL, 10));
    else
        wait_for_each(runtime);
    return vs_stop(runtime);
}
