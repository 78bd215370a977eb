/* Moves particles about a periodic box, and checks the answer. */
#include "common/example.h"
#include "common/meter.h"
#include "common/near_square.h"
#include "particles/check.h"

#include <inttypes.h>

enum { MAX_IN_CELL = 1 << 20, MAX_STEPS = 1000000000 };
enum { CHECK_BY_SIZE, CHECK_MOMENTUM, CHECK_LOOPS };
enum { FEW_PARTICLES = 2048 };

int main(int argc, char **argv) {
    int64_t pieces = 64, in_cell = 32, steps = 100;
    int check = CHECK_BY_SIZE;
    const flag flags[] = {
        {"--pieces", "cells in the box", .integer = &pieces, .min = 1, .max = VS_MAX_PIECES},
        {"--particles", "particles in each cell, on average", .integer = &in_cell, .min = 1,
         .max = MAX_IN_CELL},
        {"--steps", "time steps", .integer = &steps, .min = 1, .max = MAX_STEPS},
        {"--check", "conserved momentum alone, or plain loops too; auto runs them on few particles",
         .choice = &check, .choices = (const char *const[]){"auto", "momentum", "loops", NULL}},
        {0},
    };
    vs_runtime *runtime = example_start(
        argc, argv, "Moves particles that repel each other in a periodic box.", flags);
    int64_t across = near_square_width(pieces), down = pieces / across;
    if (down > MAX_CELLS_ALONG)
        example_fail(runtime, "--pieces %" PRId64 " makes a box more than %d cells long", pieces,
                     MAX_CELLS_ALONG);
    int64_t count = pieces * in_cell;
    example_require_memory(
        runtime, (sizeof(position) + sizeof(momentum) + 2 * sizeof(int64_t)) * (double)count,
        "--pieces and --particles");
    particles gas = particles_create(runtime, (periodic_box){{down, across}}, count);
    census before = take_census(&gas);

    meter meter = meter_begin(runtime);
    example_print(runtime,
                  "%" PRId64 " particles in %" PRId64 " x %" PRId64 " cells, %" PRId64 " steps\n",
                  count, down, across, steps);
    for (int64_t step = 0; step < steps; step++) {
        particles_step(&gas, step);
        meter_step(&meter, (double)(step + 1) / (double)steps);
    }
    meter_end(&meter, (double)count, "particles");

    census after = take_census(&gas);
    example_print(runtime, "fingerprint %016" PRIx64 "\n", after.fingerprint);
    check_conservation(runtime, before, after);
    if (check == CHECK_LOOPS || (check == CHECK_BY_SIZE && count <= FEW_PARTICLES))
        check_against_loops(&gas, steps, after);
    return example_stop(runtime);
}
