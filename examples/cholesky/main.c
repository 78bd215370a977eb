/* Factors a random positive definite matrix, and checks the residual. */
#include "cholesky/residual.h"
#include "common/example.h"
#include "common/meter.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

enum { MAX_TILES = 4096, MAX_TILE_SIZE = 8192 };

/* Rounding errors add up like a random walk. This many times its usual reach is a mistake. */
static const double MARGIN = 16;

int main(int argc, char **argv) {
    tiling shape = {.tiles = 16, .size = 128};
    const flag flags[] = {
        {"--pieces", "tiles along each side of the matrix", .integer = &shape.tiles, .min = 1,
         .max = MAX_TILES},
        {"--tile", "entries along each side of a tile", .integer = &shape.size, .min = 1,
         .max = MAX_TILE_SIZE},
        {0},
    };
    vs_runtime *runtime =
        example_start(argc, argv, "Finds the Cholesky factor of a random matrix.", flags);
    example_require_memory(runtime,
                           sizeof(double) * (double)(tile_count(shape) * shape.size * shape.size),
                           "--pieces and --tile");
    cholesky matrix = cholesky_create(runtime, shape);
    cholesky_fill(&matrix);

    meter meter = meter_begin(runtime);
    int64_t order = shape.tiles * shape.size;
    example_print(runtime, "order %" PRId64 " in %" PRId64 " x %" PRId64 " tiles\n", order,
                  shape.tiles, shape.tiles);
    for (int64_t column = 0; column < shape.tiles;) {
        column = cholesky_factor_panel(&matrix, column);
        double done = (double)column / (double)shape.tiles;
        meter_step(&meter, done * done * (3 - 2 * done)); /* the middle panels cost the most */
    }
    meter_end(&meter, pow((double)order, 3) / 3 / (double)meter.steps, "flop");

    double residual = cholesky_residual(&matrix);
    double allowed = MARGIN * DBL_EPSILON * sqrt((double)order);
    if (!(residual <= allowed))
        example_fail(runtime, "the relative residual is %g, and rounding explains only %g",
                     residual, allowed);
    example_print(runtime, "relative residual %.17g\nchecked: it is under %.2g\n", residual,
                  allowed);
    return example_stop(runtime);
}
