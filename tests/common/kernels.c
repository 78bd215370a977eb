#include "kernels.h"
#include "inspect.h"

#include <inttypes.h>
#include <unistd.h>

static int add_amount(vs_task *task, int64_t amount) {
    int64_t *values = VS_DATA(int64_t, task, 0);
    VS_FOR_POINTS (i, task, 0) values[i] += amount;
    return 0;
}

static int64_t sum_of_use(vs_task *task, int use) {
    const int64_t *values = VS_DATA(const int64_t, task, use);
    int64_t sum = 0;
    VS_FOR_POINTS (i, task, use) sum += values[i];
    return sum;
}

int add(vs_task *task) { return add_amount(task, *VS_ARGS_OF(int64_t, task)); }

int add_input(vs_task *task) { return add_amount(task, VS_INPUT(int64_t, task, 0)); }

int add_total(vs_task *task) { return add_amount(task, sum_of_use(task, 1)); }

int multiply(vs_task *task) {
    int64_t *values = VS_DATA(int64_t, task, 0);
    VS_FOR_POINTS (i, task, 0) values[i] *= *VS_ARGS_OF(int64_t, task);
    return 0;
}

int assign(vs_task *task) {
    int64_t *values = VS_DATA(int64_t, task, 0);
    int64_t value = *VS_ARGS_OF(int64_t, task);
    VS_FOR_POINTS (i, task, 0) values[i] = value;
    return 0;
}

int slow_assign(vs_task *task) {
    usleep(3000);
    return assign(task);
}

int number(vs_task *task) {
    int64_t *values = VS_DATA(int64_t, task, 0);
    VS_FOR_POINTS (i, task, 0) values[i] = i;
    return 0;
}

int total(vs_task *task) {
    VS_RESULT(int64_t, task) = sum_of_use(task, 0);
    return 0;
}

int nothing(vs_task *task) {
    (void)task;
    return 0;
}

void keep_left(void *values, const void *contributions, size_t count) {
    (void)values;
    (void)contributions;
    (void)count;
}

int give_up(vs_task *task) {
    return vs_task_fail(task, "gave up at %" PRId64, *VS_ARGS_OF(int64_t, task));
}

static atomic_int *counter_of(vs_task *task) {
    return *(atomic_int *const *)vs_task_arguments(task, sizeof(atomic_int *));
}

int tally(vs_task *task) {
    atomic_fetch_add(counter_of(task), 1);
    return 0;
}

int meet(vs_task *task) {
    tally(task);
    return await_count(counter_of(task), 2) ? 0 : vs_task_fail(task, "nobody came");
}

bool await_count(atomic_int *counter, int goal) {
    for (int naps = 0; naps < 50000 && atomic_load(counter) < goal; naps++) usleep(200);
    return atomic_load(counter) >= goal;
}

void fill(fixture *f, vs_field *field, vs_region *region, int64_t value) {
    expect_ok(f, VS_FILL(field, region, value));
}

int64_t value_of(fixture *f, vs_future *future) {
    int64_t value = -1;
    expect_ok(f, vs_future_wait(future, &value, sizeof value));
    vs_future_destroy(future);
    return value;
}

int64_t sum_over(fixture *f, vs_field *field, vs_region *region) {
    return value_of(f, VS_LAUNCH(f->rt, total, vs_read(field, region), SUMMED));
}

static int return_argument(vs_task *task) {
    VS_RESULT(int64_t, task) = *VS_ARGS_OF(int64_t, task);
    return 0;
}

/* Arguments are never sent, so each rank's task returns that rank's number. A runtime of its own
 * leaves the test's counters and sticky error as they are. */
static int64_t reduce_over_ranks(fixture *f, int64_t own, vs_operator op) {
    vs_runtime *aside = vs_start("workers=1");
    vs_region *ranks = vs_region_create(aside, "ranks", vs_box1(0, f->ranks));
    vs_field *unused = vs_field_create(ranks, "unused", VS_INT8);
    int64_t value = value_of(f, VS_LAUNCH(aside, return_argument,
                                          vs_write(unused, vs_partition_equal(ranks, f->ranks)),
                                          BY(own), vs_returns(VS_INT64, op)));
    assert_int_equal(vs_stop(aside), VS_OK);
    return value;
}

int64_t sum_over_ranks(fixture *f, int64_t own) { return reduce_over_ranks(f, own, VS_SUM); }

int64_t most_over_ranks(fixture *f, int64_t own) { return reduce_over_ranks(f, own, VS_MAX); }

void expect_values_at(fixture *f, vs_field *field, const int64_t *values, int count,
                      const char *file, int line) {
    int64_t found[POINTS] = {0};
    expect_between_at(count, 1, POINTS, "the count", file, line);
    expect_ok_at(f, vs_export(field, vs_box1(0, count), found, NULL), file, line);
    for (int i = 0; i < count; i++) {
        if (found[i] == values[i]) continue;
        print_error("point %d holds %" PRId64 ", not %" PRId64 "\n", i, found[i], values[i]);
        _fail(file, line);
    }
}

void expect_points_at(vs_region *region, const int64_t *points, int count, const char *file,
                      int line) {
    expect_between_at(vs_region_size(region), count, count, "the region's size", file, line);
    for (int i = 0; i < count; i++) {
        if (region_has(region, &points[i])) continue;
        print_error("the region lacks point %" PRId64 "\n", points[i]);
        _fail(file, line);
    }
}
