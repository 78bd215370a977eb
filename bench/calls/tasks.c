/* Futures, spawning and fields, once for each item. */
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
static int spawn_items(vs_task *task) {
    const trial *t = *(const trial *const *)vs_task_arguments(task, sizeof t);
    for (int64_t i = 0; i < t->items; i++) {
        int64_t lo = i * (t->scattered ? 7919 : 1) % t->items * POINTS_PER_ITEM;
        vs_region *part = vs_task_region(task, 0, vs_box1(lo, lo + POINTS_PER_ITEM));
        VS_SPAWN(task, mark_first, vs_read_write(vs_task_field(task, 0), part));
    }
    return 0;
}

static void spawn(trial *t) {
    vs_field *field = vs_field_create(t->root, "marks", VS_INT8);
    VS_FILL(field, t->root, (int8_t){0});
    start(t);
    VS_LAUNCH(t->runtime, spawn_items, vs_read_write(field, t->root), VS_ARGS(t));
    stop(t);
    vs_future *marks =
        VS_LAUNCH(t->runtime, count_marks, vs_read(field, t->root), vs_returns(VS_INT64, VS_SUM));
    if (take(marks) != t->items) bench_fail("some children did not run");
}

/* A field that is not touched should cost the same at any size. */
static void create_fields(trial *t) {
    start(t);
    for (int i = 0; i < PIECES; i++) vs_field_destroy(vs_field_create(t->root, "brief", VS_DOUBLE));
    stop(t);
}

const call task_calls[] = {
    {"future-wait", REGULAR, wait_for_each, NULL, false},
    {"future-input", REGULAR, pass_along, NULL, false},
    {"future-reduce", REGULAR, reduce_over_pieces, NULL, false},
    {"spawn", EITHER, spawn, NULL, false},
    {"field-create", REGULAR, create_fields, NULL, false},
    {0},
};
