#include "particles/check.h"

#include "common/example.h"
#include "common/fingerprint.h"

#include <inttypes.h>
#include <stdlib.h>

static uint64_t fingerprint_particle(int64_t id, position at, momentum moving) {
    uint64_t sum = 0;
    for (int axis = 0; axis < 2; axis++)
        sum += fingerprint_bits(4 * id + axis, (uint64_t)at.along[axis]) +
               fingerprint_bits(4 * id + 2 + axis, (uint64_t)moving.along[axis]);
    return sum;
}

/* ---- Conservation ---- */

static int count_piece(vs_task *task) {
    const position *at = VS_DATA(const position, task, 0);
    const momentum *moving = VS_DATA(const momentum, task, 1);
    const int64_t *id = VS_DATA(const int64_t, task, 2);
    census sum = {0};
    VS_FOR_POINTS (p, task, 0) {
        for (int axis = 0; axis < 2; axis++) sum.momentum[axis] += (uint64_t)moving[p].along[axis];
        sum.ids += fingerprint_bits(id[p], 0);
        sum.fingerprint += fingerprint_particle(id[p], at[p], moving[p]);
    }
    VS_RESULT(census, task) = sum;
    return 0;
}

static void merge_censuses(void *values, const void *contributions, size_t count) {
    census *sums = values;
    const census *parts = contributions;
    for (size_t i = 0; i < count; i++) {
        for (int axis = 0; axis < 2; axis++) sums[i].momentum[axis] += parts[i].momentum[axis];
        sums[i].ids += parts[i].ids;
        sums[i].fingerprint += parts[i].fingerprint;
    }
}

census take_census(const particles *gas) {
    census sum = {0};
    vs_operator merge =
        vs_operator_create(gas->runtime, "census", sizeof sum, &sum, merge_censuses);
    vs_future *total = VS_LAUNCH(gas->runtime, count_piece, vs_read(gas->position, gas->cells),
                                 vs_read(gas->momentum, gas->cells), vs_read(gas->id, gas->cells),
                                 vs_returns_sized(sizeof sum, merge));
    vs_future_wait(total, &sum, sizeof sum);
    return sum;
}

void check_conservation(vs_runtime *runtime, census before, census after) {
    if (vs_error(runtime) != VS_OK || after.ids != before.ids)
        example_fail(runtime, "particles have been lost or repeated");
    if (after.momentum[0] != before.momentum[0] || after.momentum[1] != before.momentum[1])
        example_fail(runtime, "the total momentum has changed");
    example_print(runtime, "checked: particles and momentum are conserved\n");
}

/* ---- Plain loops ---- */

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

void check_against_loops(const particles *gas, int64_t steps, census after) {
    vs_runtime *runtime = gas->runtime;
    whole_run run = {gas->box, gas->count, steps};
    uint64_t expected = 0;
    vs_future *plain =
        VS_LAUNCH(runtime, run_plain_loops, VS_ARGS(run), vs_returns(VS_UINT64, VS_NO_OPERATOR));
    if (vs_future_wait(plain, &expected, sizeof expected) != VS_OK || expected != after.fingerprint)
        example_fail(runtime, "plain loops give the fingerprint %016" PRIx64, expected);
    example_print(runtime, "checked: every particle is as plain loops leave it\n");
}
