/* The graph as OpenMP tasks with `depend`, for libgomp and libomp. */
#include "bench.h"
#include "graph.h"

#include <stdlib.h>

typedef struct openmp_graph {
    const graph *tasks;
    int threads, steps_per_wait;
    cell *rows[2];
} openmp_graph;

static void *open_graph(const graph *tasks, const graph_options *options) {
    openmp_graph *self = bench_allocate(1, sizeof *self);
    self->tasks = tasks;
    self->steps_per_wait = options->steps_per_wait;
    self->threads = options->workers > 0 ? options->workers : bench_cores();
    for (int row = 0; row < 2; row++)
        self->rows[row] = bench_allocate((size_t)tasks->width, sizeof(cell));
    return self;
}

static void submit(const node *task, const cell *in, cell *out) {
    /* clang-format off */
    switch (task->input_count) { /* NOLINTBEGIN(bugprone-branch-clone): the pragmas differ */
    case 1:
        #pragma omp task depend(out: out[task->output]) depend(in: in[task->inputs[0]])
        node_run(task, in, out);
        break;
    case 2:
        #pragma omp task depend(out: out[task->output]) \
                         depend(in: in[task->inputs[0]], in[task->inputs[1]])
        node_run(task, in, out);
        break;
    case 3:
        #pragma omp task depend(out: out[task->output]) \
                         depend(in: in[task->inputs[0]], in[task->inputs[1]], in[task->inputs[2]])
        node_run(task, in, out);
        break;
    default:
        #pragma omp task
        node_run(task, in, out);
    } /* NOLINTEND(bugprone-branch-clone) */
    /* clang-format on */
}

static bool waits_after(const openmp_graph *self, int64_t step) {
    /* When all read all, one wait is far cheaper than a dependence for each pair. */
    if (node_reads_whole_row(graph_step(self->tasks, step))) return true;
    return self->steps_per_wait > 0 && (step + 1) % self->steps_per_wait == 0;
}

static void run_graph(void *state, int64_t steps) {
    const openmp_graph *self = state;
#pragma omp parallel num_threads(self->threads)
#pragma omp single
    for (int64_t step = 0; step < steps; step++) {
        const node *row = graph_step(self->tasks, step);
        for (int i = 0; i < self->tasks->width; i++)
            submit(&row[i], self->rows[step % 2], self->rows[1 - step % 2]);
        if (waits_after(self, step)) {
#pragma omp taskwait
        }
    }
}

static const cell *first_row(void *state) { return ((openmp_graph *)state)->rows[0]; }

static void close_graph(void *state) {
    openmp_graph *self = state;
    free(self->rows[0]);
    free(self->rows[1]);
    free(self);
}

const graph_system graph_openmp = {open_graph, run_graph, first_row, close_graph};
