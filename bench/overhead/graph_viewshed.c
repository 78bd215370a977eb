/* The graph as Viewshed launches: a field for each row, and a piece for each cell. */
#include "bench.h"
#include "graph.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <viewshed.h>

typedef struct viewshed_graph {
    const graph *tasks;
    launch_style style;
    vs_runtime *runtime;
    vs_region *root;
    vs_field *rows[2];
    vs_partition *own;
    vs_region **cells;     /* the pieces of `own` */
    vs_partition **inputs; /* for each step of the period; NULL with LAUNCH_CELLS */
    cell *exported;
} viewshed_graph;

/* Use 0 is the output. Every other use is of the row before, and any gives that row's memory. */
static int run_one(vs_task *task) {
    node_run(VS_ARGS_OF(node, task), VS_DATA(const cell, task, 1), VS_DATA(cell, task, 0));
    return 0;
}

typedef struct step_arguments {
    const node *row;
} step_arguments;

static int run_piece(vs_task *task) {
    const node *row = VS_ARGS_OF(step_arguments, task)->row;
    node_run(&row[vs_task_piece(task)], VS_DATA(const cell, task, 1), VS_DATA(cell, task, 0));
    return 0;
}

static vs_partition *inputs_of(const viewshed_graph *self, const node *row) {
    int width = self->tasks->width;
    int64_t *points = bench_allocate((size_t)width * (size_t)width, sizeof *points);
    int64_t *starts = bench_allocate((size_t)width + 1, sizeof *starts);
    for (int i = 0; i < width; i++) {
        for (int k = 0; k < row[i].input_count; k++)
            points[starts[i] + k] = node_reads_whole_row(&row[i]) ? k : row[i].inputs[k];
        starts[i + 1] = starts[i] + row[i].input_count;
    }
    vs_partition *inputs = vs_partition_points(self->root, points, starts, width);
    free(points);
    free(starts);
    return inputs;
}

static vs_runtime *start(const graph_options *options) {
    if (options->workers == 0) return vs_start(options->settings);
    char settings[128];
    snprintf(settings, sizeof settings, "workers=%d%s%s", options->workers,
             options->settings != NULL ? "," : "",
             options->settings != NULL ? options->settings : "");
    return vs_start(settings);
}

static void *open_graph(const graph *tasks, const graph_options *options) {
    viewshed_graph *self = bench_allocate(1, sizeof *self);
    *self = (viewshed_graph){.tasks = tasks, .style = options->style, .runtime = start(options)};
    self->root = vs_region_create(self->runtime, "cells", vs_box1(0, tasks->width));
    self->rows[0] = vs_field_create_sized(self->root, "even", sizeof(cell), alignof(cell));
    self->rows[1] = vs_field_create_sized(self->root, "odd", sizeof(cell), alignof(cell));
    self->own = vs_partition_equal(self->root, tasks->width);
    self->exported = bench_allocate((size_t)tasks->width, sizeof(cell));
    self->cells = bench_allocate((size_t)tasks->width, sizeof *self->cells);
    for (int i = 0; i < tasks->width; i++) self->cells[i] = vs_piece(self->own, i);
    if (self->style == LAUNCH_CELLS) return self;

    self->inputs = bench_allocate((size_t)tasks->period, sizeof *self->inputs);
    for (int64_t step = 0; step < tasks->period; step++) {
        bool varies = step == 0 || tasks->pattern == PATTERN_FFT;
        self->inputs[step] = varies ? inputs_of(self, graph_step(tasks, step)) : self->inputs[0];
    }
    return self;
}

static void launch_by_cells(const viewshed_graph *self, const node *task, vs_field *before,
                            vs_field *after) {
    vs_clause clauses[2 + MAX_INPUTS];
    int count = 0;
    clauses[count++] = vs_write(after, self->cells[task->output]);
    for (int i = 0; i < task->input_count; i++)
        clauses[count++] = vs_read(before, self->cells[task->inputs[i]]);
    clauses[count++] = VS_ARGS(*task);
    vs_launch(self->runtime, &(vs_launch_info){.size = sizeof(vs_launch_info),
                                               .function = run_one,
                                               .name = "run_one",
                                               .clause_count = count,
                                               .clauses = clauses});
}

static void launch_step(const viewshed_graph *self, int64_t step) {
    const node *row = graph_step(self->tasks, step);
    vs_field *before = self->rows[step % 2], *after = self->rows[1 - step % 2];
    if (self->style == LAUNCH_CELLS) {
        for (int i = 0; i < self->tasks->width; i++) launch_by_cells(self, &row[i], before, after);
        return;
    }
    vs_partition *inputs = self->inputs[step % self->tasks->period];
    if (self->style == LAUNCH_INDEX) {
        step_arguments arguments = {row};
        VS_LAUNCH(self->runtime, run_piece, vs_write(after, self->own), vs_read(before, inputs),
                  VS_ARGS(arguments));
        return;
    }
    for (int i = 0; i < self->tasks->width; i++)
        VS_LAUNCH(self->runtime, run_one, vs_write(after, self->cells[i]),
                  vs_read(before, vs_piece(inputs, i)), VS_ARGS(row[i]));
}

static void wait_for_all(const viewshed_graph *self) {
    if (vs_wait(self->runtime) != VS_OK) bench_fail("the graph did not run");
}

static void run_graph(void *state, int64_t steps) {
    for (int64_t step = 0; step < steps; step++) launch_step(state, step);
    wait_for_all(state);
}

static const cell *first_row(void *state) {
    viewshed_graph *self = state;
    vs_export(self->rows[0], vs_region_bounds(self->root), self->exported, NULL);
    return self->exported;
}

static void close_graph(void *state) {
    viewshed_graph *self = state;
    if (vs_stop(self->runtime) != VS_OK) bench_fail("the runtime stopped with an error");
    free(self->exported);
    free(self->cells);
    free(self->inputs);
    free(self);
}

const graph_system graph_viewshed = {open_graph, run_graph, first_row, close_graph};

/* ---- The launching thread alone ---- */

enum { GATE_NAP_US = 100, GATE_NAPS = 5000 };
static atomic_bool gate_entered, gate_open;

/* Keeps a worker, and with it every later task, until the gate opens. It gives up in the end, in
 * case the launching thread is the one that runs it or waits for it. */
static int hold_gate(vs_task *task) {
    atomic_store(&gate_entered, true);
    for (int nap = 0; nap < GATE_NAPS; nap++) {
        if (atomic_load(&gate_open)) return 0;
        usleep(GATE_NAP_US);
    }
    return vs_task_fail(task, "the launching thread waited for the gate");
}

double graph_viewshed_time_launches(void *state, int64_t steps) {
    const viewshed_graph *self = state;
    atomic_store(&gate_entered, false);
    atomic_store(&gate_open, false);
    VS_LAUNCH(self->runtime, hold_gate, vs_read_write(self->rows[0], self->root));
    for (int nap = 0; nap < GATE_NAPS && !atomic_load(&gate_entered); nap++) usleep(GATE_NAP_US);

    double start_us = bench_now_us();
    for (int64_t step = 0; step < steps; step++) launch_step(self, step);
    double elapsed = bench_now_us() - start_us;
    atomic_store(&gate_open, true);
    wait_for_all(self);
    return elapsed;
}
