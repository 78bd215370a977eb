/* Moves particles about a periodic box, and checks the answer. */
#include "common/example.h"
#include "common/meter.h"
#include "common/near_square.h"
#include "common/room.h"
#include "particles/particles.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MAX_IN_CELL = 1 << 20, MAX_STEPS = 1000000000 };
enum { CHECK_BY_SIZE, CHECK_MOMENTUM, CHECK_LOOPS };
enum { FEW_PARTICLES = 2048 };

typedef struct whole_run {
    periodic_box box;
    int64_t count, steps;
} whole_run;

/* Every pair, with no cells and no regrouping. */
static int run_plain_loops(vs_task *task) {
    whole_run run = *VS_ARGS_OF(whole_run, task);
    position *at = example_allocate(run.count, sizeof *at);
    momentum *moving = example_allocate(run.count, sizeof *moving);
    for (int64_t p = 0; p < run.count; p++) make_particle(run.box, p, &at[p], &moving[p]);
    for (int64_t step = 0; step < run.steps; step++) {
        for (int64_t p = 0; p < run.count; p++)
            push_particle(run.box, at[p], &moving[p], at, (vs_range){0, run.count});
        for (int64_t p = 0; p < run.count; p++) move_particle(run.box, &at[p], moving[p]);
    }
    uint64_t sum = 0;
    for (int64_t p = 0; p < run.count; p++) sum += fingerprint_particle(p, at[p], moving[p]);
    free(at);
    free(moving);
    VS_RESULT(uint64_t, task) = sum;
    return 0;
}

static void check_against_loops(vs_runtime *runtime, whole_run run, uint64_t fingerprint) {
    uint64_t expected = 0;
    vs_future *plain =
        VS_LAUNCH(runtime, run_plain_loops, VS_ARGS(run), vs_returns(VS_UINT64, VS_NO_OPERATOR));
    if (vs_future_wait(plain, &expected, sizeof expected) != VS_OK || expected != fingerprint)
        example_fail(runtime, "plain loops give the fingerprint %016" PRIx64, expected);
    example_print(runtime, "checked: every particle is as plain loops leave it\n");
}

static void check_conservation(vs_runtime *runtime, census before, census after) {
    if (vs_error(runtime) != VS_OK || after.ids != before.ids)
        example_fail(runtime, "particles have been lost or repeated");
    if (after.momentum[0] != before.momentum[0] || after.momentum[1] != before.momentum[1])
        example_fail(runtime, "the total momentum has changed");
    example_print(runtime, "checked: particles and momentum are conserved\n");
}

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
        {0}};
    vs_runtime *runtime = example_start(
        argc, argv, "Moves particles that repel each other in a periodic box.", flags);
    int64_t across = near_square_width(pieces), down = pieces / across;
    if (down > MAX_CELLS_ALONG)
        example_fail(runtime, "--pieces %" PRId64 " makes a box more than %d cells long", pieces,
                     MAX_CELLS_ALONG);
    whole_run run = {{{down, across}}, pieces * in_cell, steps};
    example_require_memory(
        runtime, (sizeof(position) + sizeof(momentum) + 2 * sizeof(int64_t)) * (double)run.count,
        "--pieces and --particles");
    particles gas = particles_create(runtime, run.box, run.count);
    census before = particles_census(&gas);

    meter meter = meter_begin(runtime);
    example_print(runtime,
                  "%" PRId64 " particles in %" PRId64 " x %" PRId64 " cells, %" PRId64 " steps\n",
                  run.count, down, across, steps);
    for (int64_t step = 0; step < steps; step++) {
        particles_step(&gas, step);
        meter_step(&meter, (double)(step + 1) / (double)steps);
    }
    meter_end(&meter, (double)run.count, "particles");

    census after = particles_census(&gas);
    example_print(runtime, "fingerprint %016" PRIx64 "\n", after.fingerprint);
    check_conservation(runtime, before, after);
    if (check == CHECK_LOOPS || (check == CHECK_BY_SIZE && run.count <= FEW_PARTICLES))
        check_against_loops(runtime, run, after.fingerprint);
    return example_stop(runtime);
}
