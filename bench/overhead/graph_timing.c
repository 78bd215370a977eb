#include "graph_timing.h"

#include "bench.h"

#include <math.h>

typedef struct session {
    graph tasks;
    const graph_system *system;
    void *state;
} session;

static void session_open(session *self, const graph_case *chosen) {
    self->tasks = graph_create(chosen->pattern, chosen->width);
    self->system = chosen->system;
    self->state = self->system->open(&self->tasks, &chosen->options);
}

static void session_close(session *self) {
    self->system->close(self->state);
    graph_destroy(&self->tasks);
}

static void check_run(session *self, int64_t steps) {
    graph_run_serially(&self->tasks, steps);
    const cell *row = self->system->first_row(self->state);
    for (int i = 0; i < self->tasks.width; i++)
        if (row[i].value != self->tasks.expected[0][i].value)
            bench_fail("cell %d differs from the serial run's", i);
}

/* Runs about `task_count` tasks, and returns the wall time for each. */
static double time_tasks(session *self, double task_count, double work_us) {
    enum { MIN_STEPS = 4 };
    int64_t steps = (int64_t)fmax(task_count / self->tasks.width, MIN_STEPS);
    steps = graph_plan(&self->tasks, steps, work_us);
    double start = bench_now_us();
    self->system->run(self->state, steps);
    double elapsed = bench_now_us() - start;
    check_run(self, steps);
    return elapsed / (double)(steps * self->tasks.width);
}

/* Runs ever more tasks until they last a good part of `span_us`. Returns the time for each. */
static double warm_up(session *self, double span_us, double work_us) {
    for (int64_t count = 256;; count *= 2) {
        double each = time_tasks(self, (double)count, work_us);
        if (count > 256 && each * (double)count >= span_us / 2) return each;
    }
}

void measure_task_time(const void *context) {
    const graph_case *chosen = context;
    double span_us = bench_quick() ? 20e3 : 100e3;
    session self;
    session_open(&self, chosen);
    double task_count = span_us / warm_up(&self, span_us, chosen->work_us);
    for (int sample = 0; sample < 3; sample++)
        bench_record(time_tasks(&self, task_count, chosen->work_us));
    session_close(&self);
}

/* ---- Minimum effective task granularity ---- */

static const double metg_efficiency = 0.8, shortest_task_us = 1.0 / 32, longest_task_us = 2048;

/* How long bench_work(1) takes just now. */
static double bare_kernel_us(void) {
    enum { TRIALS = 9, WORK_US = 100 };
    double times[TRIALS];
    for (int trial = 0; trial < TRIALS; trial++) {
        double start = bench_now_us();
        bench_work(WORK_US);
        times[trial] = (bench_now_us() - start) / WORK_US;
    }
    return bench_median(times, TRIALS);
}

/* Whether any of three runs is efficient: one disturbed run must not mislead the whole search. */
static bool is_efficient(session *self, double span_us, double task_us) {
    double work_us = task_us / bare_kernel_us(), ideal_us = task_us / bench_cores();
    for (int run = 0; run < 3; run++)
        if (ideal_us / time_tasks(self, span_us / ideal_us, work_us) >= metg_efficiency)
            return true;
    return false;
}

/* Bisects the logarithm of the task length, and records a length that was seen to be efficient. */
void measure_metg(const void *context) {
    double span_us = bench_quick() ? 4e3 : 20e3;
    int bisections = bench_quick() ? 8 : 9; /* to within 4% and 2% */
    session self;
    session_open(&self, context);
    warm_up(&self, span_us, 0);
    double too_short = shortest_task_us, long_enough = longest_task_us;
    for (int i = 0; i < bisections; i++) {
        double middle = sqrt(too_short * long_enough);
        if (is_efficient(&self, span_us, middle))
            long_enough = middle;
        else
            too_short = middle;
    }
    bench_record(long_enough < longest_task_us ? long_enough : INFINITY);
    session_close(&self);
}

/* ---- The launching thread ---- */

void measure_launch_time(const void *context) {
    enum { BURST_TASKS = 4096, WARM_BURSTS = 8, BURSTS = 15 }; /* a burst fits in the window */
    session self;
    session_open(&self, context);
    int64_t steps = graph_plan(&self.tasks, BURST_TASKS / self.tasks.width, 0);
    for (int burst = 0; burst < WARM_BURSTS + BURSTS; burst++) {
        double elapsed = graph_viewshed_time_launches(self.state, steps);
        check_run(&self, steps);
        if (burst >= WARM_BURSTS) bench_record(elapsed / (double)(steps * self.tasks.width));
    }
    session_close(&self);
}
