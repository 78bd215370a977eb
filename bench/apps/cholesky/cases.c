/* The example's factorisation, from tiles where a task takes a microsecond or two to tiles where
 * only BLAS matters. The time is that of a whole factorisation. */
#include "bench.h"
#include "cholesky/cholesky.h"
#include "peers.h"

enum { ORDER = 4096 };

/* Or OpenBLAS would start threads, which spin for a while. */
#define SERIAL_BLAS "OPENBLAS_NUM_THREADS=1 "
#define STARPU_ON_CPUS                                                                             \
    "STARPU_SILENT=1 STARPU_NCPU=2 STARPU_NCUDA=0 STARPU_NOPENCL=0 HWLOC_COMPONENTS=-gl,-opencl"

static void fill(void *state) {
    const cholesky *matrix = state;
    cholesky_fill(matrix);
    apps_wait(matrix->runtime);
}

static void factor(void *state) {
    const cholesky *matrix = state;
    for (int64_t column = 0; column < matrix->shape.tiles; column++)
        cholesky_factor_column(matrix, column);
    apps_wait(matrix->runtime);
}

static int fingerprint(vs_task *task) {
    tiling shape = *VS_ARGS_OF(tiling, task);
    VS_RESULT(uint64_t, task) =
        tile_fingerprint(shape, vs_task_piece(task), tile_of(task, 0, shape.size));
    return 0;
}

static void measure_viewshed(const void *context) {
    const cholesky_case *chosen = context;
    vs_runtime *runtime = apps_start(APPS_THREADS);
    cholesky matrix = cholesky_create(runtime, chosen->shape);
    time_factorisations(chosen->samples, fill, factor, &matrix);
    uint64_t sum = 0;
    vs_future_wait(VS_LAUNCH(runtime, fingerprint, vs_read(matrix.values, matrix.tiles),
                             VS_ARGS(matrix.shape), vs_returns(VS_UINT64, VS_SUM)),
                   &sum, sizeof sum);
    apps_answer_bits(sum);
    apps_stop(runtime);
}

static void add_case(const char *name, int64_t order, int64_t size, bool full_only) {
    cholesky_case chosen = {{order / size, size}, bench_quick() ? 1 : 3};
    bench_entry entry = apps_entry(name, &chosen, sizeof chosen, full_only);
    apps_add_system(entry, "viewshed", measure_viewshed, SERIAL_BLAS);
    apps_add_system(entry, "openmp", measure_cholesky_openmp_tasks, SERIAL_BLAS APPS_OPENMP);
    apps_add_system(entry, "openmp-loops", measure_cholesky_openmp_loops, SERIAL_BLAS APPS_OPENMP);
#ifdef HAVE_STARPU
    apps_add_system(entry, "starpu", measure_cholesky_starpu, SERIAL_BLAS STARPU_ON_CPUS);
#endif
}

void add_cholesky_cases(void) {
    add_case("cholesky", ORDER, 128, false);
    add_case("cholesky-32", ORDER, 32, false);
    add_case("cholesky-64", ORDER, 64, false);
    add_case("cholesky-256", ORDER, 256, false);
    add_case("cholesky-48-of-6000", 6000, 48, true);
}
