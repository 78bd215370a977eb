/* Task graphs in the manner of Task Bench, and the systems that run them.
 *
 * There are two rows of cells. In each step, task i does some work, reads a few cells of the row
 * that the step before wrote, and writes cell i of the other row. */
#ifndef OVERHEAD_GRAPH_H
#define OVERHEAD_GRAPH_H

#include <stdalign.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum graph_pattern {
    PATTERN_RING,     /* i - 1, i and i + 1, wrapping round */
    PATTERN_STENCIL,  /* the same, stopping at the ends */
    PATTERN_FFT,      /* i - d, i and i + d, where d doubles each step and then starts again */
    PATTERN_TREE,     /* i / 2 */
    PATTERN_ALLTOALL, /* every cell */
    PATTERN_RANDOM,   /* up to three cells, drawn afresh for every task */
} graph_pattern;

enum { MAX_INPUTS = 3 };

typedef struct cell {
    alignas(64) uint64_t value; /* a cache line each, so that no system suffers false sharing */
} cell;

typedef struct node {
    int32_t output;
    int32_t input_count; /* above MAX_INPUTS, the inputs are the whole row and are not listed */
    int32_t inputs[MAX_INPUTS];
    float work_us;
} node;

typedef struct graph {
    graph_pattern pattern;
    int width;
    int64_t period; /* in steps, and even; a random graph's is the whole of its current run */
    node *nodes;    /* period x width */
    uint64_t seed;
    cell *expected[2]; /* the rows as running the tasks one by one leaves them */
} graph;

graph graph_create(graph_pattern pattern, int width);
void graph_destroy(graph *tasks);

/* Prepares a run of at least `steps` steps, and returns how many: a whole number of periods. */
int64_t graph_plan(graph *tasks, int64_t steps, double work_us);

/* Runs the planned steps on `expected`. */
void graph_run_serially(graph *tasks, int64_t steps);

/* The step's tasks. They read row step % 2. */
static inline node *graph_step(const graph *tasks, int64_t step) {
    return &tasks->nodes[step % tasks->period * tasks->width];
}

static inline bool node_reads_whole_row(const node *task) { return task->input_count > MAX_INPUTS; }

/* The body of every task in every system. */
void node_run(const node *task, const cell *before, cell *after);

typedef enum launch_style {
    LAUNCH_INDEX,  /* one index launch for each step */
    LAUNCH_SINGLE, /* one launch for each task, which reads one region */
    LAUNCH_CELLS,  /* one launch for each task, with a use for each cell that it reads */
} launch_style;

typedef struct graph_options {
    int workers;          /* 0 is the system's default: one for each core */
    int steps_per_wait;   /* OpenMP's: if not 0, a taskwait keeps its graph this short */
    const char *settings; /* the last two are Viewshed's */
    launch_style style;
} graph_options;

/* Rows start as zero, and each run goes on from the one before. Only `run` is timed. */
typedef struct graph_system {
    void *(*open)(const graph *tasks, const graph_options *options);
    void (*run)(void *state, int64_t steps);
    const cell *(*first_row)(void *state);
    void (*close)(void *state);
} graph_system;

extern const graph_system graph_viewshed, graph_openmp, graph_starpu;

/* Runs the steps while no task can start, and returns the time that launching them took. */
double graph_viewshed_time_launches(void *state, int64_t steps);

#endif
