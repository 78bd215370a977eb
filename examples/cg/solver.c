/* The dot products go from launch to launch as futures, so launching a step never waits. */
#include "cg/solver.h"

#include "cg/kernels.h"
#include "common/tasks.h"

#include <math.h>

static int multiply(vs_task *task) {
    vs_range own = task_run(task, 0);
    int64_t first = task_run(task, 3).lo;
    VS_RESULT(double, task) =
        multiply_rows(own.lo, own.hi, VS_DATA(double, task, 0), VS_DATA(const double, task, 1),
                      VS_DATA(const int32_t, task, 2), VS_DATA(const int32_t, task, 3) + first,
                      VS_DATA(const double, task, 4) + first);
    return 0;
}

static int advance(vs_task *task) {
    vs_range own = task_run(task, 0);
    double alpha = VS_INPUT(residual_dots, task, 0).rz / VS_INPUT(double, task, 1);
    VS_RESULT(residual_dots, task) =
        advance_rows(own.lo, own.hi, VS_DATA(double, task, 0), VS_DATA(double, task, 1),
                     VS_DATA(const double, task, 2), VS_DATA(const double, task, 3),
                     VS_DATA(const double, task, 4), alpha);
    return 0;
}

static int aim(vs_task *task) {
    vs_range own = task_run(task, 0);
    double beta = VS_INPUT(residual_dots, task, 0).rz / VS_INPUT(residual_dots, task, 1).rz;
    aim_rows(own.lo, own.hi, VS_DATA(double, task, 0), VS_DATA(const double, task, 1),
             VS_DATA(const double, task, 2), beta);
    return 0;
}

static int start(vs_task *task) {
    vs_range own = task_run(task, 0);
    VS_RESULT(residual_dots, task) =
        start_rows(own.lo, own.hi, VS_DATA(double, task, 0), VS_DATA(const double, task, 1));
    return 0;
}

/* q = A v, and pq = v . q. */
static void launch_multiply(solver *s, vs_field *v) {
    const sparse *a = &s->a.matrix;
    if (s->pq) vs_future_destroy(s->pq);
    s->pq = VS_LAUNCH(a->runtime, multiply, vs_write(s->q, a->own), vs_read(v, s->reach),
                      vs_read(s->a.length, a->own), vs_read(a->column, a->stored),
                      vs_read(a->value, a->stored), vs_returns(VS_DOUBLE, VS_SUM));
}

static void launch_next_direction(solver *s, vs_future *dots_before) {
    vs_partition *own = s->a.matrix.own;
    VS_LAUNCH(s->a.matrix.runtime, aim, vs_read_write(s->p, own), vs_read(s->r, own),
              vs_read(s->a.inverse_diagonal, own), vs_input(s->dots), vs_input(dots_before));
    launch_multiply(s, s->p);
}

/* The next direction does not change x, so the workers find it while the program tests r. */
void solver_step(solver *s) {
    vs_partition *own = s->a.matrix.own;
    vs_future *before = s->dots;
    s->dots = VS_LAUNCH(s->a.matrix.runtime, advance, vs_read_write(s->x, own),
                        vs_read_write(s->r, own), vs_read(s->p, own), vs_read(s->q, own),
                        vs_read(s->a.inverse_diagonal, own), vs_input(before), vs_input(s->pq),
                        vs_returns_sized(sizeof(residual_dots), s->sum));
    launch_next_direction(s, before);
    vs_future_destroy(before);
}

solver solver_create(compressed_rows rows) {
    const sparse *a = &rows.matrix;
    solver s = {.a = rows, .sum = pair_sum(a->runtime)};
    s.x = vs_field_create(a->rows, "x", VS_DOUBLE);
    s.r = vs_field_create(a->rows, "r", VS_DOUBLE);
    s.p = vs_field_create(a->rows, "p", VS_DOUBLE);
    s.q = vs_field_create(a->rows, "q", VS_DOUBLE);
    /* Every row has a diagonal entry, so the image takes in the piece's own rows. */
    s.reach = vs_partition_image(a->rows, a->column, a->stored);
    s.dots =
        VS_LAUNCH(a->runtime, start, vs_write(s.r, a->own), vs_read(rows.inverse_diagonal, a->own),
                  vs_returns_sized(sizeof(residual_dots), s.sum));
    launch_next_direction(&s, s.dots); /* p is still 0, so it becomes z */
    return s;
}

double solver_residual(const solver *s) {
    residual_dots dots;
    if (vs_future_wait(s->dots, &dots, sizeof dots) != VS_OK) return (double)NAN;
    return sqrt(dots.rr / (double)s->a.matrix.order);
}

static int distance_from_ones(vs_task *task) {
    const double *q = VS_DATA(const double, task, 0);
    double squares = 0;
    VS_FOR_POINTS (i, task, 0) squares += (1 - q[i]) * (1 - q[i]);
    VS_RESULT(double, task) = squares;
    return 0;
}

double solver_true_residual(solver *s) {
    const sparse *a = &s->a.matrix;
    launch_multiply(s, s->x);
    vs_future *sum = VS_LAUNCH(a->runtime, distance_from_ones, vs_read(s->q, a->own),
                               vs_returns(VS_DOUBLE, VS_SUM));
    double squares = (double)NAN;
    vs_future_wait(sum, &squares, sizeof squares);
    vs_future_destroy(sum);
    return sqrt(squares / (double)a->order);
}
