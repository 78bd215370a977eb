/* The align example's table. Viewshed's time includes making its fields and its schedule. */
#include "align/score.h"
#include "cases.h"
#include "tiles.h"

#include <stdlib.h>

enum { BUDGET_US = 300000 };

static const scoring weights = {.match = 2, .mismatch = 1, .gap = 1};

typedef struct problem {
    int64_t rows, columns;
} problem;

typedef struct state {
    sequence a, b;
    vs_runtime *runtime;
    table table;
    tiled_loop tiles; /* with no kernel, the table is one tile */
    int32_t score;
} state;

static state set_up(const problem *problem) {
    return (state){.a = random_sequence(problem->rows, 1),
                   .b = random_sequence(problem->columns, 2),
                   .tiles.cells = vs_box2(0, problem->rows, 0, problem->columns)};
}

static void record(state *job, void (*run)(void *context)) {
    record_repeats(run, job, BUDGET_US);
    bench_answer(job->score, 0);
    free(job->a.letters);
    free(job->b.letters);
}

static void run_viewshed(void *context) {
    state *job = context;
    job->score = align(job->runtime, job->a, job->b, weights);
}

static void score_tile(void *context, vs_box tile) {
    score_cells(&((state *)context)->table, tile);
}

static void run_peer(void *context) {
    state *job = context;
    row_state *rows = bench_allocate((size_t)job->a.length, sizeof *rows);
    int32_t *above = bench_allocate((size_t)job->b.length, sizeof *above);
    job->table = (table){weights, job->a.letters, job->b.letters, rows, above};
    if (job->tiles.kernel)
        tiles_run(&job->tiles);
    else
        score_cells(&job->table, job->tiles.cells);
    job->score = 0;
    for (int64_t i = 0; i < job->a.length; i++)
        if (rows[i].best > job->score) job->score = rows[i].best;
    free(rows);
    free(above);
}

static void measure_viewshed(const void *context) {
    state job = set_up(context);
    job.runtime = vs_start(NULL);
    record(&job, run_viewshed);
    stop_or_fail(job.runtime);
}

static void measure_serial(const void *context) {
    state job = set_up(context);
    record(&job, run_peer);
}

static void measure_openmp(const void *context) {
    state job = set_up(context);
    job.tiles.kernel = score_tile;
    job.tiles.state = &job;
    tiles_tune(&job.tiles, run_peer);
    record(&job, run_peer);
}

static void add(const char *name, problem problem, bool full_only) {
    add_case(name, &problem, sizeof problem, full_only,
             (systems){measure_viewshed, measure_serial, measure_openmp});
}

void add_align_cases(void) {
    add("align", (problem){20000, 20000}, false);
    add("align-1500", (problem){1500, 1500}, true);
    add("align-300x200k", (problem){300, 200000}, true);
}
