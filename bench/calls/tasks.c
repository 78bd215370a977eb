/* Launches, futures, spawning and fields, mostly once for each item. */
#include "bench.h"
#include "trial.h"

static int count_one(vs_task *task) {
    VS_RESULT(int64_t, task) = 1;
    return 0;
}

static int add_one(vs_task *task) {
    VS_RESULT(int64_t, task) = VS_INPUT(int64_t, task, 0) + 1;
    return 0;
}

static int64_t take(vs_future *future) {
    int64_t value = 0;
    vs_future_wait(future, &value, sizeof value);
    vs_future_destroy(future);
    return value;
}

static void finish(trial *t, int64_t count) {
    stop(t);
    if (count != t->items) bench_fail("%lld items were counted", (long long)count);
}

static void wait_for_each(trial *t) {
    int64_t count = 0;
    start(t);
    for (int64_t i = 0; i < t->items; i++)
        count += take(VS_LAUNCH(t->runtime, count_one, vs_returns(VS_INT64, VS_SUM)));
    finish(t, count);
}

static void pass_along(trial *t) {
    start(t);
    vs_future *last = VS_LAUNCH(t->runtime, count_one, vs_returns(VS_INT64, VS_SUM));
    for (int64_t i = 1; i < t->items; i++) {
        vs_future *next =
            VS_LAUNCH(t->runtime, add_one, vs_input(last), vs_returns(VS_INT64, VS_SUM));
        vs_future_destroy(last);
        last = next;
    }
    finish(t, take(last));
}

static void reduce_over_pieces(trial *t) {
    vs_field *field = vs_field_create(t->root, "unused", VS_INT8);
    vs_partition *pieces = vs_partition_equal(t->root, t->items);
    start(t);
    finish(t, take(VS_LAUNCH(t->runtime, count_one, vs_read(field, pieces),
                             vs_returns(VS_INT64, VS_SUM))));
}

static int mark_first(vs_task *task) {
    VS_DATA(int8_t, task, 0)[vs_task_bounds(task, 0).lo[0]] = 1;
    return 0;
}

static int count_marks(vs_task *task) {
    const int8_t *marks = VS_DATA(const int8_t, task, 0);
    int64_t count = 0;
    VS_FOR_POINTS (i, task, 0) count += marks[i];
    VS_RESULT(int64_t, task) = count;
    return 0;
}

/* A step that shares no factor with the item count visits each item once. */
static vs_box item_box(const trial *t, int64_t item) {
    int64_t lo = item * (t->scattered ? 7919 : 1) % t->items * POINTS_PER_ITEM;
    return vs_box1(lo, lo + POINTS_PER_ITEM);
}

static int spawn_items(vs_task *task) {
    const trial *t = *(const trial *const *)vs_task_arguments(task, sizeof t);
    for (int64_t i = 0; i < t->items; i++) {
        vs_region *part = vs_task_region(task, 0, item_box(t, i));
        VS_SPAWN(task, mark_first, vs_read_write(vs_task_field(task, 0), part));
    }
    return 0;
}

static vs_field *start_marking(trial *t) {
    vs_field *field = vs_field_create(t->root, "marks", VS_INT8);
    VS_FILL(field, t->root, (int8_t){0});
    start(t);
    return field;
}

static void finish_marking(trial *t, vs_field *field) {
    stop(t);
    vs_future *marks =
        VS_LAUNCH(t->runtime, count_marks, vs_read(field, t->root), vs_returns(VS_INT64, VS_SUM));
    if (take(marks) != t->items) bench_fail("some tasks did not run");
}

static void spawn(trial *t) {
    vs_field *field = start_marking(t);
    VS_LAUNCH(t->runtime, spawn_items, vs_read_write(field, t->root), VS_ARGS(t));
    finish_marking(t, field);
}

static void launch_each(trial *t) {
    vs_field *field = start_marking(t);
    for (int64_t i = 0; i < t->items; i++) {
        vs_region *part = vs_region_box(t->root, item_box(t, i));
        VS_LAUNCH(t->runtime, mark_first, vs_read_write(field, part));
        vs_region_destroy(part);
    }
    finish_marking(t, field);
}

static void launch_all(trial *t) {
    vs_field *field = start_marking(t);
    VS_LAUNCH(t->runtime, mark_first, vs_read_write(field, vs_partition_equal(t->root, t->items)));
    finish_marking(t, field);
}

static void add_reals(void *values, const void *contributions, size_t count) {
    for (size_t i = 0; i < count; i++) ((double *)values)[i] += ((const double *)contributions)[i];
}

static int contribute(vs_task *task) {
    double *values = VS_DATA(double, task, 0);
    VS_FOR_POINTS (i, task, 0) values[i] += 1;
    return 0;
}

/* With the program's own operator, and through to the fold. */
static void reduce_into_pieces(trial *t) {
    vs_field *field = field_of(t, VS_DOUBLE, sizeof(double), reals(t));
    vs_partition *pieces = colouring(t, 1);
    vs_operator add =
        vs_operator_create(t->runtime, "add", sizeof(double), &(double){0}, add_reals);
    start(t);
    VS_LAUNCH(t->runtime, contribute, vs_reduce(field, pieces, add));
    VS_LAUNCH(t->runtime, contribute, vs_read_write(field, pieces));
    finish_field(t, field);
}

/* A field that is not touched should cost the same at any size. */
static void create_fields(trial *t) {
    start(t);
    for (int i = 0; i < PIECES; i++) vs_field_destroy(vs_field_create(t->root, "brief", VS_DOUBLE));
    stop(t);
}

const call task_calls[] = {
    {"future-wait", REGULAR | CENTRAL, wait_for_each, NULL},
    {"future-input", REGULAR, pass_along, NULL},
    {"future-reduce", REGULAR | CENTRAL, reduce_over_pieces, NULL},
    {"launch", EITHER, launch_each, NULL},
    {"launch-index", REGULAR, launch_all, NULL},
    {"reduce", EITHER | SLOW, reduce_into_pieces, NULL},
    {"spawn", EITHER, spawn, NULL},
    {"field-create", REGULAR, create_fields, NULL},
    {0},
};
