/* The rod again, run until it settles: a future carries each step's largest change. */
#include <math.h>
#include <stdio.h>
#include <viewshed.h>

enum { CELLS = 20000, PIECES = 8 };

static int warm(vs_task *task) {
    double *now = VS_DATA(double, task, 0);
    VS_FOR_POINTS (i, task, 0) now[i] = (double)(i % 100);
    return 0;
}

static int spread(vs_task *task) {
    double *next = VS_DATA(double, task, 0);
    const double *now = VS_DATA(const double, task, 1);
    double change = 0;
    VS_FOR_POINTS (i, task, 0) {
        next[i] = (now[i - 1] + 2 * now[i] + now[i + 1]) / 4;
        change = fmax(change, fabs(next[i] - now[i]));
    }
    VS_RESULT(double, task) = change;
    return 0;
}

int main(void) {
    vs_runtime *rt = vs_start(NULL);
    vs_region *rod = vs_region_create(rt, "rod", vs_box1(0, CELLS));
    vs_field *heat[2] = {vs_field_create(rod, "even", VS_DOUBLE),
                         vs_field_create(rod, "odd", VS_DOUBLE)};
    vs_partition *own = vs_partition_equal(vs_region_box(rod, vs_box1(1, CELLS - 1)), PIECES);
    vs_partition *halo = vs_partition_grow(vs_partition_within(rod, own), 1);
    VS_LAUNCH(rt, warm, vs_write(heat[0], own));

    int steps = 0;
    for (double change = INFINITY; change > 0.05; steps++) {
        vs_future *largest =
            VS_LAUNCH(rt, spread, vs_write(heat[(steps + 1) % 2], own),
                      vs_read(heat[steps % 2], halo), vs_returns(VS_DOUBLE, VS_MAX));
        if (vs_future_wait(largest, &change, sizeof change) != VS_OK) return vs_stop(rt);
        vs_future_destroy(largest);
    }
    if (vs_rank(rt) == 0) printf("settled after %d steps\n", steps);
    return vs_stop(rt);
}
