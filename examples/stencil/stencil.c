#include "stencil/stencil.h"

static int initialise(vs_task *task) {
    stencil_initialise(VS_ARGS_OF(stencil_problem, task), VS_VIEW(double, task, 0),
                       VS_VIEW(double, task, 1));
    return 0;
}

static int apply(vs_task *task) {
    stencil_apply(VS_ARGS_OF(stencil_problem, task), VS_VIEW(double, task, 0),
                  VS_VIEW(double, task, 1));
    return 0;
}

static int increment(vs_task *task) {
    stencil_increment(VS_VIEW(double, task, 0));
    return 0;
}

static int fingerprint(vs_task *task) {
    VS_RESULT(uint64_t, task) =
        stencil_fingerprint(VS_ARGS_OF(stencil_problem, task), VS_VIEW(double, task, 0));
    return 0;
}

stencil stencil_create(vs_runtime *runtime, stencil_problem problem, int64_t down, int64_t across) {
    vs_region *root =
        vs_region_create(runtime, "grid", vs_box2(0, problem.rows, 0, problem.columns));
    stencil grid = {.runtime = runtime, .problem = problem};
    grid.in = vs_field_create(root, "in", VS_DOUBLE);
    grid.out = vs_field_create(root, "out", VS_DOUBLE);
    grid.tiles = vs_partition_tiles(root, (int64_t[]){down, across});
    grid.halos = vs_partition_grow(grid.tiles, STENCIL_RADIUS);
    VS_LAUNCH(runtime, initialise, vs_write(grid.in, grid.tiles), vs_write(grid.out, grid.tiles),
              VS_ARGS(problem));
    return grid;
}

void stencil_step(const stencil *grid) {
    VS_LAUNCH(grid->runtime, apply, vs_read_write(grid->out, grid->tiles),
              vs_read(grid->in, grid->halos), VS_ARGS(grid->problem));
    VS_LAUNCH(grid->runtime, increment, vs_read_write(grid->in, grid->tiles));
}

uint64_t stencil_result(const stencil *grid) {
    uint64_t sum = 0;
    vs_future *total = VS_LAUNCH(grid->runtime, fingerprint, vs_read(grid->out, grid->tiles),
                                 VS_ARGS(grid->problem), vs_returns(VS_UINT64, VS_SUM));
    vs_future_wait(total, &sum, sizeof sum);
    return sum;
}
