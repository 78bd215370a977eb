#include "graph.h"

#include "bench.h"

#include <stdlib.h>

static int fft_levels(int width) {
    int levels = 1;
    while (1 << levels < width) levels++;
    return levels;
}

static int draw(graph *tasks) {
    tasks->seed = tasks->seed * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (int)((tasks->seed >> 33) % (uint64_t)tasks->width);
}

static void add_input(node *task, int input, int width) {
    if (input < 0 || input >= width) return;
    for (int i = 0; i < task->input_count; i++)
        if (task->inputs[i] == input) return;
    task->inputs[task->input_count++] = input;
}

static node make_node(graph *tasks, int64_t step, int index) {
    int width = tasks->width, stride = 1 << step % fft_levels(width);
    node task = {.output = index};
    for (int side = -1; side <= 1; side++) {
        switch (tasks->pattern) {
        case PATTERN_RING: add_input(&task, (index + side + width) % width, width); break;
        case PATTERN_STENCIL: add_input(&task, index + side, width); break;
        case PATTERN_FFT: add_input(&task, index + side * stride, width); break;
        case PATTERN_TREE: add_input(&task, index / 2, width); break;
        case PATTERN_ALLTOALL: add_input(&task, side + 1, width); break;
        case PATTERN_RANDOM: add_input(&task, draw(tasks), width); break;
        }
    }
    if (tasks->pattern == PATTERN_ALLTOALL) task.input_count = width;
    return task;
}

static void make_nodes(graph *tasks, int64_t period) {
    free(tasks->nodes);
    tasks->period = period;
    tasks->nodes = bench_allocate((size_t)(period * tasks->width), sizeof(node));
    for (int64_t step = 0; step < period; step++)
        for (int i = 0; i < tasks->width; i++)
            graph_step(tasks, step)[i] = make_node(tasks, step, i);
}

graph graph_create(graph_pattern pattern, int width) {
    graph tasks = {.pattern = pattern, .width = width};
    int levels = pattern == PATTERN_FFT ? fft_levels(width) : 1;
    make_nodes(&tasks, levels % 2 == 0 ? levels : 2 * levels);
    for (int row = 0; row < 2; row++)
        tasks.expected[row] = bench_allocate((size_t)width, sizeof(cell));
    return tasks;
}

void graph_destroy(graph *tasks) {
    free(tasks->nodes);
    free(tasks->expected[0]);
    free(tasks->expected[1]);
}

int64_t graph_plan(graph *tasks, int64_t steps, double work_us) {
    if (tasks->pattern == PATTERN_RANDOM) make_nodes(tasks, steps + steps % 2);
    for (int64_t i = 0; i < tasks->period * tasks->width; i++)
        tasks->nodes[i].work_us = (float)work_us;
    return (steps + tasks->period - 1) / tasks->period * tasks->period;
}

/* Mixes well enough that a task run out of order shows in the final row. */
static void combine(const node *task, const cell *before, cell *after) {
    uint64_t sum = (uint64_t)task->output + 1;
    if (node_reads_whole_row(task))
        for (int i = 0; i < task->input_count; i++) sum += before[i].value;
    else
        for (int i = 0; i < task->input_count; i++) sum += before[task->inputs[i]].value;
    after[task->output].value = (sum ^ sum >> 29) * UINT64_C(0xbf58476d1ce4e5b9);
}

void node_run(const node *task, const cell *before, cell *after) {
    if (task->work_us > 0) bench_work(task->work_us);
    combine(task, before, after);
}

void graph_run_serially(graph *tasks, int64_t steps) {
    for (int64_t step = 0; step < steps; step++) {
        const node *row = graph_step(tasks, step);
        for (int i = 0; i < tasks->width; i++)
            combine(&row[i], tasks->expected[step % 2], tasks->expected[1 - step % 2]);
    }
}
