/* The rod in pieces, on every core and on any number of ranks. */
#include <stdio.h>
#include <viewshed.h>

enum { CELLS = 20000, STEPS = 1000, PIECES = 8 };

static int warm(vs_task *task) {
    double *now = VS_DATA(double, task, 0);
    VS_FOR_POINTS (i, task, 0) now[i] = (double)(i % 100);
    return 0;
}

static int spread(vs_task *task) {
    double *next = VS_DATA(double, task, 0);
    const double *now = VS_DATA(const double, task, 1);
    VS_FOR_POINTS (i, task, 0) next[i] = (now[i - 1] + 2 * now[i] + now[i + 1]) / 4;
    return 0;
}

int main(void) {
    vs_runtime *rt = vs_start(NULL);
    vs_region *rod = vs_region_create(rt, "rod", vs_box1(0, CELLS));
    vs_field *now = vs_field_create(rod, "even", VS_DOUBLE);
    vs_field *next = vs_field_create(rod, "odd", VS_DOUBLE);

    vs_partition *own = vs_partition_equal(vs_region_box(rod, vs_box1(1, CELLS - 1)), PIECES);
    vs_partition *halo = vs_partition_grow(vs_partition_within(rod, own), 1);

    VS_LAUNCH(rt, warm, vs_write(now, own));
    for (int step = 0; step < STEPS; step++) {
        VS_LAUNCH(rt, spread, vs_write(next, own), vs_read(now, halo));
        vs_field *old = now;
        now = next;
        next = old;
    }

    double middle = 0;
    vs_status status = vs_export(now, vs_box1(CELLS / 2, CELLS / 2 + 1), &middle, NULL);
    if (status == VS_OK && vs_rank(rt) == 0)
        printf("after %d steps the middle is at %.17g\n", STEPS, middle);
    return vs_stop(rt);
}
