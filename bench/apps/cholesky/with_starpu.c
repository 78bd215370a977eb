/* One StarPU task for each tile kernel, with one handle for each tile and implicit dependences. */
#include "peers.h"

#include <starpu.h>
#include <stdlib.h>

typedef struct handled_matrix {
    plain_matrix plain; /* first, so that plain_fill takes the whole */
    starpu_data_handle_t *handles;
    struct tile_job *jobs, *next_job;
} handled_matrix;

typedef struct tile_job {
    const plain_matrix *matrix;
    tile_task task;
} tile_job;

/* With CPU workers alone a tile never moves, so tasks use the matrix in place. */
static void run_job(void *buffers[], void *argument) {
    const tile_job *job = argument;
    (void)buffers;
    run_tile_task(job->matrix, job->task);
}

static struct starpu_codelet codelets[] = {
    {.cpu_funcs = {run_job}, .nbuffers = 1, .modes = {STARPU_RW}},
    {.cpu_funcs = {run_job}, .nbuffers = 2, .modes = {STARPU_RW, STARPU_R}},
    {.cpu_funcs = {run_job}, .nbuffers = 3, .modes = {STARPU_RW, STARPU_R, STARPU_R}}};

static void submit(void *state, tile_task work) {
    handled_matrix *matrix = state;
    task_tiles tiles = tiles_of_task(work);
    *matrix->next_job = (tile_job){&matrix->plain, work};
    struct starpu_task *task = starpu_task_create();
    task->cl = &codelets[tiles.count];
    task->cl_arg = matrix->next_job++;
    task->priority = tiles.count < 2; /* the critical path */
    task->handles[0] = matrix->handles[tiles.changed];
    for (int i = 0; i < tiles.count; i++) task->handles[1 + i] = matrix->handles[tiles.read[i]];
    if (starpu_task_submit(task) != 0) bench_fail("StarPU refused a task");
}

static void factor(void *state) {
    handled_matrix *matrix = state;
    matrix->next_job = matrix->jobs;
    starpu_resume();
    each_tile_task(matrix->plain.shape, submit, matrix);
    starpu_task_wait_for_all();
    starpu_pause();
}

void measure_cholesky_starpu(const void *context) {
    const cholesky_case *chosen = context;
    tiling shape = chosen->shape;
    int64_t tiles = tile_count(shape);
    handled_matrix matrix = {
        .plain = plain_allocate(shape),
        .handles = bench_allocate((size_t)tiles, sizeof(starpu_data_handle_t)),
        .jobs = bench_allocate((size_t)(tiles * (shape.tiles + 2) / 3), sizeof(tile_job))};
    if (starpu_init(NULL) != 0) bench_fail("StarPU did not start");
    for (int64_t i = 0; i < tiles; i++)
        starpu_variable_data_register(&matrix.handles[i], STARPU_MAIN_RAM,
                                      (uintptr_t)plain_tile(&matrix.plain, i),
                                      (size_t)(shape.size * shape.size) * sizeof(double));

    starpu_pause(); /* or its workers would spin while the matrix is filled */
    time_factorisations(chosen->samples, plain_fill, factor, &matrix);
    starpu_resume();

    for (int64_t i = 0; i < tiles; i++) starpu_data_unregister(matrix.handles[i]);
    starpu_shutdown();
    plain_finish(&matrix.plain);
    free(matrix.handles);
    free(matrix.jobs);
}
