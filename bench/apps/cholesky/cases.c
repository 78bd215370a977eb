/* The example's factorisation, from tiles where a task takes a microsecond or two to tiles where
 * only BLAS matters. The time is that of a whole factorisation. */
#include "cholesky/cholesky.h"
#include "peers.h"

#include <stdlib.h>

enum { ORDER = 4096 };

/* Or OpenBLAS would start threads, which spin for a while. */
#define SERIAL_BLAS "OPENBLAS_NUM_THREADS=1 "
#define STARPU_ON_CPUS                                                                             \
    "STARPU_SILENT=1 STARPU_NCPU=2 STARPU_NCUDA=0 STARPU_NOPENCL=0 HWLOC_COMPONENTS=-gl,-opencl"

static void fill(void *state) {
    const cholesky *matrix = state;
    cholesky_fill(matrix);
    wait_or_fail(matrix->runtime);
}

static void factor(void *state) {
    const cholesky *matrix = state;
    for (int64_t first = 0; first < matrix->shape.tiles;)
        first = cholesky_factor_panel(matrix, first);
    wait_or_fail(matrix->runtime);
}

/* ---- The same with tasks as coarse as the hand-scheduled loops': a row of a panel ---- */

typedef struct panel_of {
    tiling shape;
    vs_range columns;
} panel_of;

static plain_matrix matrix_of(vs_task *task, int use, tiling shape) {
    size_t bytes = (size_t)(shape.size * shape.size) * sizeof(double);
    return (plain_matrix){shape, vs_task_data(task, use, VS_BYTES, bytes)};
}

static int finish_own_rows(vs_task *task) {
    panel_of panel = *VS_ARGS_OF(panel_of, task);
    plain_matrix own = matrix_of(task, 0, panel.shape);
    for (int64_t row = panel.columns.lo; row < panel.columns.hi; row++)
        run_row(&own, &own, row, panel.columns, (vs_range){0, panel.columns.hi});
    return 0;
}

static int finish_row_below(vs_task *task) {
    panel_of panel = *VS_ARGS_OF(panel_of, task);
    plain_matrix row = matrix_of(task, 0, panel.shape), own = matrix_of(task, 1, panel.shape);
    run_row(&row, &own, panel.columns.hi + vs_task_piece(task), panel.columns,
            (vs_range){0, panel.columns.hi});
    return 0;
}

static vs_box box_of_rows(int64_t lo, int64_t hi) {
    return vs_box1(tile_number(lo, 0), tile_number(hi, 0));
}

static void factor_by_rows(void *state) {
    const cholesky *matrix = state;
    int64_t tiles = matrix->shape.tiles;
    vs_box *rows = bench_allocate((size_t)tiles, sizeof *rows);
    for (int64_t row = 0; row < tiles; row++) rows[row] = box_of_rows(row, row + 1);
    vs_partition *all = vs_partition_boxes(matrix->root, rows, tiles);
    free(rows);

    for (int64_t first = 0, end; first < tiles; first = end) {
        end = panel_end(matrix->shape, first);
        panel_of panel = {matrix->shape, {first, end}};
        vs_region *own = vs_region_box(matrix->root, box_of_rows(first, end));
        vs_partition *below = pick_run(all, end, tiles - end);
        VS_LAUNCH(matrix->runtime, finish_own_rows, vs_read_write(matrix->values, own),
                  VS_ARGS(panel));
        VS_LAUNCH(matrix->runtime, finish_row_below, vs_read_write(matrix->values, below),
                  vs_read(matrix->values, own), VS_ARGS(panel));
        vs_region_destroy(own);
        vs_partition_destroy(below);
    }
    vs_partition_destroy(all);
    wait_or_fail(matrix->runtime);
}

/* ---- Cases ---- */

static int fingerprint(vs_task *task) {
    tiling shape = *VS_ARGS_OF(tiling, task);
    VS_RESULT(uint64_t, task) =
        tile_fingerprint(shape, vs_task_piece(task), tile_of(task, 0, shape.size));
    return 0;
}

static void measure(const cholesky_case *chosen, void (*factorise)(void *)) {
    vs_runtime *runtime = apps_start(APPS_THREADS);
    cholesky matrix = cholesky_create(runtime, chosen->shape);
    time_factorisations(chosen->samples, fill, factorise, &matrix);
    uint64_t sum = 0;
    vs_future_wait(VS_LAUNCH(runtime, fingerprint, vs_read(matrix.values, matrix.tiles),
                             VS_ARGS(matrix.shape), vs_returns(VS_UINT64, VS_SUM)),
                   &sum, sizeof sum);
    apps_answer_bits(sum);
    stop_or_fail(runtime);
}

static void measure_viewshed(const void *context) { measure(context, factor); }
static void measure_viewshed_rows(const void *context) { measure(context, factor_by_rows); }

static void add_case(const char *name, int64_t order, int64_t size, bool full_only) {
    cholesky_case chosen = {{order / size, size}, bench_quick() ? 1 : 3};
    bench_entry entry = apps_entry(name, &chosen, sizeof chosen, full_only);
    bench_add_system(entry, "viewshed", measure_viewshed, SERIAL_BLAS);
    bench_add_system(entry, "openmp", measure_cholesky_openmp_tasks, SERIAL_BLAS APPS_OPENMP);
    bench_add_system(entry, "openmp-loops", measure_cholesky_openmp_loops, SERIAL_BLAS APPS_OPENMP);
#ifdef HAVE_STARPU
    bench_add_system(entry, "starpu", measure_cholesky_starpu, SERIAL_BLAS STARPU_ON_CPUS);
#endif
    entry.full_only = true;
    bench_add_system(entry, "viewshed-rows", measure_viewshed_rows, SERIAL_BLAS);
}

void add_cholesky_cases(void) {
    add_case("cholesky", ORDER, 128, false);
    add_case("cholesky-32", ORDER, 32, false);
    add_case("cholesky-64", ORDER, 64, false);
    add_case("cholesky-256", ORDER, 256, false);
    add_case("cholesky-48-of-6000", 6000, 48, true);
}
