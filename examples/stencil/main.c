/* Runs the stencil, and checks every point of the answer. */
#include "common/example.h"
#include "common/meter.h"
#include "common/near_square.h"
#include "stencil/check.h"

#include <inttypes.h>

enum { MAX_SIZE = 1 << 21, MAX_STEPS = 1000000000 };
enum { TILES, STRIPS };

int main(int argc, char **argv) {
    int64_t size = 2048, piece_size = 0, pieces = 64, steps = 50;
    int shape = TILES, start = STENCIL_LINEAR;
    bool fit_cache = false;
    const flag flags[] = {
        {"--size", "points along each side of the grid", .integer = &size, .min = 5,
         .max = MAX_SIZE},
        {"--piece-size", "points along each side of a piece, in place of --size",
         .integer = &piece_size, .min = 5, .max = MAX_SIZE},
        {"--pieces", "pieces to cut the grid into", .integer = &pieces, .min = 1,
         .max = VS_MAX_PIECES},
        {"--shape", "the shape of a piece", .choice = &shape,
         .choices = (const char *const[]){"tiles", "strips", NULL}},
        {"--fit-cache", "use strips that suit this machine's cache, in place of --pieces",
         .on = &fit_cache},
        {"--steps", "time steps", .integer = &steps, .min = 1, .max = MAX_STEPS},
        {"--field", "the values at the start", .choice = &start,
         .choices = (const char *const[]){"linear", "random", NULL}},
        {0},
    };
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

    check_every_point(&grid, steps);
    return example_stop(runtime);
}
