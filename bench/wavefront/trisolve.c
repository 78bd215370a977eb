/* Sparse triangular solves. Every system finds its levels once, outside the timing. In the
 * permuted cases each stores the matrix in the order of its own levels. */
#include "cases.h"
#include "common/random.h"
#include "trisolve/substitute.h"

#include <stdlib.h>

enum { PER_ROW = 3, BUDGET_US = 200000 };

typedef struct problem {
    int64_t side;       /* of a 7-point grid; or else */
    int64_t rows, band; /* each row needs some of the `band` rows before it, at random */
    bool permuted;
} problem;

/* Level k is order[starts[k]] up to order[starts[k + 1]]. */
typedef struct levels {
    int64_t count;
    int64_t *starts, *order;
} levels;

typedef struct state {
    triangle matrix;
    double *x;
    levels levels;
    vs_runtime *runtime;
    solver solver;
} state;

static triangle allocate_triangle(int64_t rows) {
    const size_t n = (size_t)rows;
    return (triangle){.rows = rows,
                      .row_entries = bench_allocate_huge(n, sizeof(vs_range)),
                      .diagonal = bench_allocate_huge(n, sizeof(double)),
                      .columns = bench_allocate_huge(n * PER_ROW, sizeof(int32_t)),
                      .values = bench_allocate_huge(n * PER_ROW, sizeof(double))};
}

static void add_entry(triangle *matrix, int64_t column, double value) {
    matrix->columns[matrix->entries] = (int32_t)column;
    matrix->values[matrix->entries++] = value;
}

static triangle generate(const problem *problem) {
    const int64_t side = problem->side, steps[PER_ROW] = {side * side, side, 1};
    triangle matrix = allocate_triangle(side ? side * side * side : problem->rows);
    for (int64_t row = 0; row < matrix.rows; row++) {
        random_stream stream = random_for(1, row);
        int64_t first = matrix.entries;
        for (int k = 0; k < PER_ROW; k++) {
            int64_t step = side ? steps[k] : 1 + random_below(&stream, problem->band);
            bool present = side ? row / step % side > 0 : step <= row;
            if (present) add_entry(&matrix, row - step, -random_unit(&stream));
        }
        matrix.row_entries[row] = (vs_range){first, matrix.entries};
        matrix.diagonal[row] = 6;
    }
    return matrix;
}

/* Row k becomes what row order[k] was. */
static void permute(triangle *matrix, const int64_t *order) {
    int64_t *place = bench_allocate((size_t)matrix->rows, sizeof *place);
    for (int64_t k = 0; k < matrix->rows; k++) place[order[k]] = k;
    triangle moved = allocate_triangle(matrix->rows);
    for (int64_t k = 0; k < matrix->rows; k++) {
        vs_range old = matrix->row_entries[order[k]];
        moved.row_entries[k] = (vs_range){moved.entries, moved.entries + old.hi - old.lo};
        moved.diagonal[k] = matrix->diagonal[order[k]];
        for (int64_t e = old.lo; e < old.hi; e++)
            add_entry(&moved, place[matrix->columns[e]], matrix->values[e]);
    }
    free(place);
    triangle_free(matrix);
    *matrix = moved;
}

static levels find_levels(const triangle *matrix) {
    const size_t n = (size_t)matrix->rows;
    int64_t *level = bench_allocate(n, sizeof *level);
    levels found = {.starts = bench_allocate(n + 2, sizeof(int64_t)),
                    .order = bench_allocate_huge(n, sizeof(int64_t))};
    for (int64_t row = 0; row < matrix->rows; row++) {
        for (int64_t e = matrix->row_entries[row].lo; e < matrix->row_entries[row].hi; e++)
            if (level[matrix->columns[e]] >= level[row]) level[row] = level[matrix->columns[e]] + 1;
        if (level[row] == found.count) found.count++;
        found.starts[level[row] + 2]++;
    }
    for (int64_t k = 0; k < found.count; k++) found.starts[k + 2] += found.starts[k + 1];
    for (int64_t row = 0; row < matrix->rows; row++)
        found.order[found.starts[level[row] + 1]++] = row;
    free(level);
    return found;
}

static void run_viewshed(void *context) {
    state *solve = context;
    solver_launch(&solve->solver);
    vs_wait(solve->runtime);
}

static void run_serial(void *context) {
    state *solve = context;
    substitute_rows(&solve->matrix, solve->x, 0, solve->matrix.rows);
}

static void run_openmp(void *context) {
    const state *solve = context;
#pragma omp parallel
    {
        const triangle matrix = solve->matrix;
        const levels levels = solve->levels;
        double *x = solve->x;
        for (int64_t level = 0; level < levels.count; level++) {
#pragma omp for schedule(static)
            for (int64_t k = levels.starts[level]; k < levels.starts[level + 1]; k++) {
                const int64_t row = levels.order ? levels.order[k] : k;
                substitute_rows(&matrix, x, row, row + 1);
            }
        }
    }
}

static void permute_as_scheduled(triangle *matrix) {
    vs_runtime *runtime = vs_start(NULL);
    int64_t *order = bench_allocate((size_t)matrix->rows, sizeof *order);
    vs_schedule_order(solver_create(runtime, matrix, 1).schedule, order);
    stop_or_fail(runtime);
    permute(matrix, order);
    free(order);
}

static void measure_viewshed(const void *context) {
    const problem *problem = context;
    state solve = {.matrix = generate(problem)};
    if (problem->permuted) permute_as_scheduled(&solve.matrix);
    solve.runtime = vs_start(NULL);
    solve.solver = solver_create(solve.runtime, &solve.matrix, 0);
    triangle_free(&solve.matrix);
    record_repeats(run_viewshed, &solve, BUDGET_US);
    answer_and_stop(solve.runtime, solve.solver.x, solve.solver.rows);
}

static void measure_peer(const problem *problem, void (*run)(void *context)) {
    state solve = {.matrix = generate(problem)};
    solve.x = bench_allocate_huge((size_t)solve.matrix.rows, sizeof *solve.x);
    levels levels = solve.levels = find_levels(&solve.matrix);
    if (problem->permuted) {
        permute(&solve.matrix, levels.order);
        solve.levels.order = NULL;
    }
    record_repeats(run, &solve, BUDGET_US);
    answer_checksum(solve.x, solve.matrix.rows);
    free(levels.starts);
    free(levels.order);
    free(solve.x);
    triangle_free(&solve.matrix);
}

static void measure_serial(const void *context) { measure_peer(context, run_serial); }
static void measure_openmp(const void *context) { measure_peer(context, run_openmp); }

static void add(const char *name, problem problem, bool full_only) {
    add_case(name, &problem, sizeof problem, full_only,
             (systems){measure_viewshed, measure_serial, measure_openmp});
}

void add_trisolve_cases(void) {
    add("trisolve-thin", (problem){.rows = 500000, .band = 60}, false);
    add("trisolve-wide", (problem){.side = 128}, false);
    add("trisolve-permuted", (problem){.side = 128, .permuted = true}, false);
    add("trisolve-wide-50", (problem){.side = 50}, true);
    add("trisolve-wide-171", (problem){.side = 171}, true);
    add("trisolve-random", (problem){.rows = 1000000, .band = 500000}, true);
    add("trisolve-random-permuted", (problem){.rows = 1000000, .band = 500000, .permuted = true},
        true);
}
