#include "stencil/check.h"

#include "common/example.h"

#include <inttypes.h>

typedef struct finished_run {
    stencil_problem problem;
    int64_t steps;
} finished_run;

/* One point's history needs only the initial values of its star, so any piece can work it out. */
static double by_plain_loops(const finished_run *run, int64_t i, int64_t j) {
    double star[2][2 * STENCIL_RADIUS + 1];
    double *arms[2] = {star[0] + STENCIL_RADIUS, star[1] + STENCIL_RADIUS};
    for (int d = -STENCIL_RADIUS; d <= STENCIL_RADIUS; d++) {
        arms[0][d] = stencil_initial(&run->problem, i + d, j);
        arms[1][d] = stencil_initial(&run->problem, i, j + d);
    }
    double out = 0;
    for (int64_t step = 0; step < run->steps; step++) {
        double sum = 0;
        for (int d = 1; d <= STENCIL_RADIUS; d++)
            for (int axis = 0; axis < 2; axis++) sum += (arms[axis][d] - arms[axis][-d]) / (4 * d);
        out += sum;
        for (int d = -STENCIL_RADIUS; d <= STENCIL_RADIUS; d++)
            for (int axis = 0; axis < 2; axis++) arms[axis][d] += 1;
    }
    return out;
}

static bool is_interior(int64_t index, int64_t size) {
    return index >= STENCIL_RADIUS && index < size - STENCIL_RADIUS;
}

static double expected_at(const finished_run *run, int64_t i, int64_t j) {
    if (!is_interior(i, run->problem.rows) || !is_interior(j, run->problem.columns)) return 0;
    if (run->problem.start == STENCIL_LINEAR) return 2 * (double)run->steps;
    return by_plain_loops(run, i, j);
}

static int check(vs_task *task) {
    const finished_run *run = VS_ARGS_OF(finished_run, task);
    vs_view out = VS_VIEW(double, task, 0);
    for (int64_t i = out.box.lo[0]; i < out.box.hi[0]; i++)
        for (int64_t j = out.box.lo[1]; j < out.box.hi[1]; j++) {
            double found = VS_AT2(double, out, i, j), expected = expected_at(run, i, j);
            if (found != expected)
                return vs_task_fail(task, "out(%" PRId64 ", %" PRId64 ") is %.17g, not %.17g", i, j,
                                    found, expected);
        }
    return 0;
}

void check_every_point(const stencil *grid, int64_t steps) {
    finished_run run = {grid->problem, steps};
    VS_LAUNCH(grid->runtime, check, vs_read(grid->out, grid->tiles), VS_ARGS(run));
    uint64_t fingerprint = stencil_result(grid);
    if (vs_wait(grid->runtime) != VS_OK) example_fail(grid->runtime, "the answer is wrong");
    example_print(grid->runtime, "fingerprint %016" PRIx64 "\n", fingerprint);
    if (run.problem.start == STENCIL_LINEAR)
        example_print(grid->runtime, "checked: every interior point is %" PRId64 "\n", 2 * steps);
    else
        example_print(grid->runtime, "checked: every point is as plain loops give it\n");
}
