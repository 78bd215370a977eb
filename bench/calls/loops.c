/* Wavefront loops, in which each index adds to its parent's value. Its parent is half of it, or
 * else any earlier index. */
#include "trial.h"

static int64_t *parents(trial *t) {
    int64_t *values = pointers(t);
    for (int64_t i = 0; i < t->points; i++) values[i] = t->scattered && i ? values[i] % i : i / 2;
    return values;
}

static int add_half(vs_task *task, vs_box run) {
    double *values = VS_DATA(double, task, 0);
    for (int64_t i = run.lo[0]; i < run.hi[0]; i++) values[i] += values[i / 2];
    return 0;
}

static void wavefront(trial *t) {
    vs_field *field = field_of(t, VS_DOUBLE, sizeof(double), reals(t));
    start(t);
    VS_WAVEFRONT(t->root, vs_box1(1, t->points), vs_shape_divisor(2), add_half,
                 vs_recurrence(field));
    finish_field(t, field);
}

static void plain_wavefront(trial *t) {
    double *values = reals(t);
    start(t);
    for (int64_t i = 1, count = t->points; i < count; i++) values[i] += values[i / 2];
    stop(t);
    answer_with(t, values, 1);
}

static inline void average_row(double *row, const double *above, int64_t lo, int64_t hi) {
    for (int64_t j = lo; j < hi; j++) row[j] = (row[j - 1] + above[j]) / 2;
}

static int average_neighbours(vs_task *task, vs_box run) {
    vs_view view = VS_VIEW(double, task, 0);
    for (int64_t i = run.lo[0]; i < run.hi[0]; i++) {
        double *row = &VS_AT2(double, view, i, run.lo[1]);
        average_row(row, row - view.stride[0], 0, run.hi[1] - run.lo[1]);
    }
    return 0;
}

static void grid_wavefront(trial *t) {
    vs_field *field = field_of(t, VS_DOUBLE, sizeof(double), reals(t));
    start(t);
    VS_WAVEFRONT(t->root, vs_box2(1, t->points / ROW, 1, ROW),
                 vs_shape_offsets((int64_t[]){-1, 0, 0, -1}, 2), average_neighbours,
                 vs_recurrence(field));
    finish_field(t, field);
}

static void plain_grid_wavefront(trial *t) {
    double *values = reals(t);
    start(t);
    for (int64_t row = ROW; row < t->points; row += ROW)
        average_row(values + row, values + row - ROW, 1, ROW);
    stop(t);
    answer_with(t, values, 1);
}

/* ---- Shapes that are data ---- */

static vs_field *parent_field(trial *t) {
    return field_of(t, VS_INT64, sizeof(int64_t), parents(t));
}

static vs_schedule *schedule_of(trial *t, vs_field *parent) {
    return vs_schedule_create(t->root, vs_box1(1, t->points), vs_shape_points(parent));
}

static void create_schedule(trial *t) {
    vs_field *parent = parent_field(t);
    start(t);
    vs_schedule *schedule = schedule_of(t, parent);
    stop(t);
    t->answer = (double)vs_schedule_levels(schedule);
}

static void list_order(trial *t) {
    vs_schedule *schedule = schedule_of(t, parent_field(t));
    int64_t *order = array_of(t, t->points, sizeof *order);
    start(t);
    vs_schedule_order(schedule, order);
    stop(t);
}

static int add_parent(vs_task *task, vs_box run) {
    double *values = VS_DATA(double, task, 0);
    const int64_t *parent = VS_DATA(const int64_t, task, 1);
    for (int64_t i = run.lo[0]; i < run.hi[0]; i++) values[i] += values[parent[i]];
    return 0;
}

/* The first sweep of a schedule also finds what each level touches. */
static void sweep(trial *t) {
    vs_field *field = field_of(t, VS_DOUBLE, sizeof(double), reals(t)), *parent = parent_field(t);
    vs_schedule *schedule = schedule_of(t, parent);
    start(t);
    VS_SWEEP(schedule, add_parent, vs_recurrence(field), vs_read_at(parent, VS_AT_INDEX));
    finish_field(t, field);
}

const call loop_calls[] = {
    {"wavefront", REGULAR | CENTRAL, wavefront, plain_wavefront},
    {"wavefront-2d", REGULAR | GRID, grid_wavefront, plain_grid_wavefront},
    {"schedule-create", EITHER, create_schedule, NULL},
    {"schedule-order", SCATTERED, list_order, NULL},
    {"first-sweep", EITHER, sweep, NULL},
    {0},
};
