/* The Viewshed versions, as a user would first write them: one piece for each rank. */
#include "bench.h"
#include "exchange.h"

typedef struct program {
    const exchange_case *chosen;
    vs_runtime *runtime;
    vs_field *values[2];
    vs_partition *own, *halo; /* bulk: the array on its writer's rank, and on its reader's */
    vs_partition *tally;      /* bulk: the one point of values[1] that the reader adds to */
    double total;
} program;

static int initialise_task(vs_task *task) {
    vs_box box = vs_task_bounds(task, 0);
    initialise(VS_DATA(double, task, 0), box.lo[0], box.hi[0]);
    return 0;
}

static int smooth_task(vs_task *task) {
    vs_box box = vs_task_bounds(task, 0);
    smooth(VS_DATA(const double, task, 1), VS_DATA(double, task, 0), box.lo[0], box.hi[0],
           *VS_ARGS_OF(double, task));
    return 0;
}

static int dot_task(vs_task *task) {
    vs_box box = vs_task_bounds(task, 0);
    VS_RESULT(double, task) =
        dot(VS_DATA(const double, task, 0), VS_DATA(const double, task, 1), box.lo[0], box.hi[0]);
    return 0;
}

static int stamp_task(vs_task *task) {
    stamp(VS_DATA(double, task, 0), vs_task_bounds(task, 0).hi[0]);
    return 0;
}

static int read_stamps_task(vs_task *task) {
    double *tally = VS_DATA(double, task, 0);
    tally[0] += read_stamps(VS_DATA(const double, task, 1), vs_task_bounds(task, 1).hi[0]);
    return 0;
}

static vs_region *start(program *self, const exchange_case *chosen, int64_t length) {
    *self = (program){.chosen = chosen, .runtime = vs_start(chosen->settings)};
    if (vs_ranks(self->runtime) != RANKS) bench_fail("this case needs %d ranks", RANKS);
    vs_region *root = vs_region_create(self->runtime, "cells", vs_box1(0, length));
    self->values[0] = vs_field_create(root, "a", VS_DOUBLE);
    self->values[1] = vs_field_create(root, "b", VS_DOUBLE);
    return root;
}

static void start_on_cells(program *self, const exchange_case *chosen) {
    self->own = vs_partition_equal(start(self, chosen, CELLS), RANKS);
    self->halo = vs_partition_grow(self->own, 1);
    for (int i = 0; i < 2; i++)
        VS_LAUNCH(self->runtime, initialise_task, vs_write(self->values[i], self->own));
}

static double dot_product(const program *self) {
    double value = 0;
    vs_future *sum = VS_LAUNCH(self->runtime, dot_task, vs_read(self->values[0], self->own),
                               vs_read(self->values[1], self->own), vs_returns(VS_DOUBLE, VS_SUM));
    vs_future_wait(sum, &value, sizeof value);
    vs_future_destroy(sum);
    return value;
}

static void finish(const program *self, double answer) {
    stop_or_fail(self->runtime);
    bench_answer(answer, 0);
}

static void run_halo(void *state, int steps) {
    const program *self = state;
    for (int step = 0; step < steps; step++)
        VS_LAUNCH(self->runtime, smooth_task, vs_write(self->values[1 - step % 2], self->own),
                  vs_read(self->values[step % 2], self->halo), VS_ARGS(self->chosen->work_us));
    vs_wait(self->runtime);
}

void viewshed_halo(const void *context) {
    program self;
    start_on_cells(&self, context);
    time_steps(self.chosen->plan, run_halo, &self);
    finish(&self, dot_product(&self));
}

static void run_allreduce(void *state, int steps) {
    program *self = state;
    for (int step = 0; step < steps; step++) self->total += dot_product(self);
}

void viewshed_allreduce(const void *context) {
    program self;
    start_on_cells(&self, context);
    time_steps(self.chosen->plan, run_allreduce, &self);
    finish(&self, self.total);
}

static vs_partition *whole_on(vs_region *region, int rank) {
    vs_partition *whole = vs_partition_equal(region, 1);
    vs_partition_place(whole, &rank);
    return whole;
}

static void run_bulk(void *state, int steps) {
    const program *self = state;
    for (int step = 0; step < steps; step++) {
        VS_LAUNCH(self->runtime, stamp_task, vs_read_write(self->values[0], self->own));
        VS_LAUNCH(self->runtime, read_stamps_task, vs_read_write(self->values[1], self->tally),
                  vs_read(self->values[0], self->halo));
    }
    vs_wait(self->runtime);
}

void viewshed_bulk(const void *context) {
    const exchange_case *chosen = context;
    program self;
    vs_region *root = start(&self, chosen, chosen->length);
    self.own = whole_on(root, 0);
    self.halo = whole_on(root, 1);
    self.tally = whole_on(vs_region_box(root, vs_box1(0, 1)), 1);
    VS_LAUNCH(self.runtime, initialise_task, vs_write(self.values[0], self.own));
    time_steps(chosen->plan, run_bulk, &self);
    vs_export(self.values[1], vs_box1(0, 1), &self.total, NULL);
    finish(&self, self.total);
}
