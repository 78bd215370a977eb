/* The graph as StarPU tasks, with one handle for each cell and implicit dependences. */
#include "bench.h"
#include "graph.h"

#include <starpu.h>
#include <stdlib.h>

typedef struct starpu_graph {
    const graph *tasks;
    cell *rows[2];
    starpu_data_handle_t *handles[2];
    starpu_data_handle_t barrier;
} starpu_graph;

/* With CPU workers alone a cell never moves, so tasks use the rows in place. */
static const starpu_graph *running;

static void run_node(void *buffers[], void *argument) {
    const node *task = argument;
    (void)buffers;
    int64_t row = (task - running->tasks->nodes) / running->tasks->width % 2;
    node_run(task, running->rows[row], running->rows[1 - row]);
}

static struct starpu_codelet node_codelet = {
    .where = STARPU_CPU, .cpu_funcs = {run_node}, .nbuffers = STARPU_VARIABLE_NBUFFERS};
static struct starpu_codelet barrier_codelet = {
    .where = STARPU_NOWHERE, .nbuffers = 1, .modes = {STARPU_RW}};

static void *open_graph(const graph *tasks, const graph_options *options) {
    struct starpu_conf configuration;
    starpu_conf_init(&configuration);
    configuration.ncpus = options->workers > 0 ? options->workers : bench_cores();
    configuration.ncuda = configuration.nopencl = 0;
    if (starpu_init(&configuration) != 0) bench_fail("StarPU did not start");

    starpu_graph *self = bench_allocate(1, sizeof *self);
    self->tasks = tasks;
    for (int row = 0; row < 2; row++) {
        self->rows[row] = bench_allocate((size_t)tasks->width, sizeof(cell));
        self->handles[row] = bench_allocate((size_t)tasks->width, sizeof(starpu_data_handle_t));
        for (int i = 0; i < tasks->width; i++)
            starpu_variable_data_register(&self->handles[row][i], STARPU_MAIN_RAM,
                                          (uintptr_t)&self->rows[row][i], sizeof(cell));
    }
    starpu_void_data_register(&self->barrier);
    running = self;
    return self;
}

static void add_buffer(struct starpu_task *task, starpu_data_handle_t handle,
                       enum starpu_data_access_mode mode) {
    task->handles[task->nbuffers] = handle;
    task->modes[task->nbuffers++] = mode;
}

static void submit(struct starpu_task *task) {
    if (starpu_task_submit(task) != 0) bench_fail("StarPU refused a task");
}

static void submit_node(const starpu_graph *self, node *work, int64_t row) {
    struct starpu_task *task = starpu_task_create();
    task->cl = &node_codelet;
    task->cl_arg = work;
    if (node_reads_whole_row(work)) {
        add_buffer(task, self->barrier, STARPU_R);
    } else {
        add_buffer(task, self->handles[1 - row][work->output], STARPU_W);
        for (int i = 0; i < work->input_count; i++)
            add_buffer(task, self->handles[row][work->inputs[i]], STARPU_R);
    }
    submit(task);
}

/* When all read all, one task between steps is far cheaper than a dependence for each pair. */
static void submit_barrier(const starpu_graph *self) {
    struct starpu_task *task = starpu_task_create();
    task->cl = &barrier_codelet;
    task->handles[0] = self->barrier;
    submit(task);
}

static void run_graph(void *state, int64_t steps) {
    const starpu_graph *self = state;
    for (int64_t step = 0; step < steps; step++) {
        node *row = graph_step(self->tasks, step);
        for (int i = 0; i < self->tasks->width; i++) submit_node(self, &row[i], step % 2);
        if (node_reads_whole_row(row)) submit_barrier(self);
    }
    starpu_task_wait_for_all();
}

static const cell *first_row(void *state) { return ((starpu_graph *)state)->rows[0]; }

static void close_graph(void *state) {
    starpu_graph *self = state;
    starpu_data_unregister(self->barrier);
    for (int row = 0; row < 2; row++) {
        for (int i = 0; i < self->tasks->width; i++) starpu_data_unregister(self->handles[row][i]);
        free(self->handles[row]);
        free(self->rows[row]);
    }
    starpu_shutdown();
    free(self);
}

const graph_system graph_starpu = {open_graph, run_graph, first_row, close_graph};
