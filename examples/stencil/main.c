/* Runs the stencil, and checks every point of the answer. */
#include "common/example.h"
#include "common/meter.h"
#include "common/near_square.h"
#include "common/room.h"
#include "stencil/stencil.h"

#include <inttypes.h>

enum { MAX_SIZE = 1 << 21, MAX_STEPS = 1000000000 };
enum { TILES, STRIPS };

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

static void report(const stencil *grid, int64_t steps) {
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

int main(int argc, char **argv) {
    int64_t size = 2048, piece_size = 0, pieces = 64, steps = 50;
    int shape = TILES, start = STENCIL_LINEAR;
    bool fit_cache = false;
    const flag flags[] = {{"--size", "points along each side of the grid", .integer = &size,
                           .min = 5, .max = MAX_SIZE},
                          {"--piece-size", "points along each side of a piece, in place of --size",
                           .integer = &piece_size, .min = 5, .max = MAX_SIZE},
                          {"--pieces", "pieces to cut the grid into", .integer = &pieces, .min = 1,
                           .max = VS_MAX_PIECES},
                          {"--shape", "the shape of a piece", .choice = &shape,
                           .choices = (const char *const[]){"tiles", "strips", NULL}},
                          {"--fit-cache",
                           "use strips that suit this machine's cache, in place of --pieces",
                           .on = &fit_cache},
                          {"--steps", "time steps", .integer = &steps, .min = 1, .max = MAX_STEPS},
                          {"--field", "the values at the start", .choice = &start,
                           .choices = (const char *const[]){"linear", "random", NULL}},
                          {0}};
    vs_runtime *runtime =
        example_start(argc, argv, "Applies a star stencil of radius 2 to a grid.", flags);
    if (fit_cache && piece_size > 0)
        example_fail(runtime, "--fit-cache and --piece-size both set the size of a piece");
    if (fit_cache) pieces = vs_cache_pieces(runtime, 2 * size * size * (int64_t)sizeof(double));

    int64_t across = shape == STRIPS || fit_cache ? 1 : near_square_width(pieces);
    int64_t down = pieces / across;
    stencil_problem problem = {piece_size > 0 ? down * piece_size : size,
                               piece_size > 0 ? across * piece_size : size, (stencil_start)start};
    example_require_memory(runtime,
                           2 * sizeof(double) * (double)problem.rows * (double)problem.columns,
                           piece_size > 0 ? "--pieces and --piece-size" : "--size");
    stencil grid = stencil_create(runtime, problem, down, across);

    meter meter = meter_begin(runtime);
    example_print(runtime,
                  "%" PRId64 " x %" PRId64 " points in %" PRId64 " x %" PRId64 " pieces, %" PRId64
                  " steps\n",
                  problem.rows, problem.columns, down, across, steps);
    for (int64_t step = 1; step <= steps; step++) {
        stencil_step(&grid);
        meter_step(&meter, (double)step / (double)steps);
    }
    meter_end(&meter, (double)problem.rows * (double)problem.columns, "points");

    report(&grid, steps);
    return example_stop(runtime);
}
