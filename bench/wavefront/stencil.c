/* A Gauss-Seidel sweep in place. With nine points a cell needs the one above and to its right, so
 * tiles are skewed. The schedule is reused. */
#include "cases.h"
#include "tiles.h"

#include <stdlib.h>

enum { SIDE = 3000, SWEEPS = 2, BUDGET_US = 200000 };

typedef struct state {
    bool corners;
    vs_view grid;
    tiled_loop tiles;
    vs_runtime *runtime;
    vs_schedule *schedule;
    vs_field *field;
} state;

__attribute__((noinline)) static void relax(vs_view grid, bool corners, vs_box run) {
    for (int64_t i = run.lo[0]; i < run.hi[0]; i++) {
        double *row = &VS_AT2(double, grid, i, run.lo[1]);
        const double *above = row - grid.stride[0], *below = row + grid.stride[0];
        for (int64_t j = 0; j < run.hi[1] - run.lo[1]; j++) {
            double sum = 1 + above[j] + below[j] + row[j + 1];
            if (corners) sum += above[j - 1] + above[j + 1] + below[j - 1] + below[j + 1];
            row[j] = (sum + row[j - 1]) * 0.125;
        }
    }
}

static int relax_run(vs_task *task, vs_box run) {
    relax(VS_VIEW(double, task, 0), *VS_ARGS_OF(bool, task), run);
    return 0;
}

static void relax_tile(void *context, vs_box run) {
    state *sweep = context;
    relax(sweep->grid, sweep->corners, run);
}

static void run_viewshed(void *context) {
    state *sweep = context;
    VS_SWEEP(sweep->schedule, relax_run, vs_recurrence(sweep->field), VS_ARGS(sweep->corners));
    vs_wait(sweep->runtime);
}

static void run_serial(void *context) { relax_tile(context, ((state *)context)->tiles.cells); }
static void run_openmp(void *context) { tiles_run(&((state *)context)->tiles); }

static void measure_viewshed(const void *context) {
    static const int64_t offsets[] = {0, -1, -1, 0, -1, -1, -1, 1};
    state sweep = {.corners = *(const bool *)context, .runtime = vs_start(NULL)};
    vs_region *root = vs_region_create(sweep.runtime, "grid", vs_box2(0, SIDE, 0, SIDE));
    sweep.field = vs_field_create(root, "u", VS_DOUBLE);
    sweep.schedule = vs_schedule_create(root, vs_box2(1, SIDE - 1, 1, SIDE - 1),
                                        vs_shape_stencil(offsets, sweep.corners ? 4 : 2));
    record_repeats(run_viewshed, &sweep, BUDGET_US);

    double zero = 0;
    VS_FILL(sweep.field, root, zero);
    for (int i = 0; i < SWEEPS; i++) run_viewshed(&sweep);
    answer_and_stop(sweep.runtime, sweep.field, root);
}

static void measure_peer(bool corners, void (*run)(void *context)) {
    double *cells = bench_allocate_huge((size_t)SIDE * SIDE, sizeof *cells);
    state sweep = {.corners = corners, .grid = {cells, vs_box2(0, SIDE, 0, SIDE), {SIDE, 1}}};
    sweep.tiles = (tiled_loop){.cells = vs_box2(1, SIDE - 1, 1, SIDE - 1),
                               .skew = corners,
                               .kernel = relax_tile,
                               .state = &sweep};
    if (run == run_openmp) tiles_tune(&sweep.tiles, run);
    record_repeats(run, &sweep, BUDGET_US);

    for (int i = 0; i < SIDE * SIDE; i++) cells[i] = 0;
    for (int i = 0; i < SWEEPS; i++) run(&sweep);
    answer_checksum(cells, (int64_t)SIDE * SIDE);
    free(cells);
}

static void measure_serial(const void *context) {
    measure_peer(*(const bool *)context, run_serial);
}
static void measure_openmp(const void *context) {
    measure_peer(*(const bool *)context, run_openmp);
}

static void add(const char *name, bool corners) {
    add_case(name, &corners, sizeof corners, true,
             (systems){measure_viewshed, measure_serial, measure_openmp});
}

void add_stencil_cases(void) {
    add("gauss-seidel-5", false);
    add("gauss-seidel-9", true);
}
