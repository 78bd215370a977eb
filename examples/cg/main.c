/* Solves a sparse system from a file, and checks the true residual. */
#include "cg/solver.h"
#include "common/example.h"
#include "common/meter.h"
#include "common/output.h"

#include <inttypes.h>
#include <math.h>

static const double TOLERANCE = 1e-10;     /* on the recurrence's relative residual */
static const double TRUE_TOLERANCE = 1e-6; /* on the true one, which rounding holds higher */

/* Exact arithmetic would need one step for each row. */
enum { STEPS_PER_ROW = 10 };

static double solve(solver *solver, meter *meter, int64_t max_steps) {
    double residual = 1;
    while (residual > TOLERANCE && isfinite(residual) && meter->steps < max_steps) {
        solver_step(solver);
        residual = solver_residual(solver);
        meter_step(meter, log(residual) / log(TOLERANCE));
    }
    return residual;
}

static void check_answer(vs_runtime *runtime, solver *solver, int64_t steps, double residual) {
    if (!isfinite(residual))
        example_fail(runtime,
                     "did not converge: step %" PRId64 " broke down; the matrix must be "
                     "symmetric and positive definite",
                     steps);
    if (residual > TOLERANCE)
        example_fail(runtime,
                     "did not converge: the relative residual is %.3g after %" PRId64
                     " steps; the matrix must be symmetric and positive definite, or may need "
                     "more --max-steps",
                     residual, steps);
    double true_residual = solver_true_residual(solver);
    if (!(true_residual < TRUE_TOLERANCE))
        example_fail(runtime,
                     "did not converge: rounding leaves a true relative residual of %.3g; "
                     "the matrix is too ill-conditioned",
                     true_residual);
    example_print(runtime,
                  "converged at step %" PRId64 ": relative residual %.3e, true residual %.3e\n",
                  steps, residual, true_residual);
}

int main(int argc, char **argv) {
    sparse_source source = {.pieces = 8, .values = true};
    int64_t max_steps = 0;
    const char *output_path = NULL;
    const flag flags[] = {
        {"FILE.mtx", "a symmetric positive definite matrix, as a Matrix Market file",
         .path = &source.path, .required = true},
        {"--pieces", "pieces to cut the matrix into", .integer = &source.pieces, .min = 1,
         .max = SPARSE_MAX_PIECES},
        {"--max-steps", "give up after this many steps (default 10 for each row)",
         .integer = &max_steps, .min = 1, .max = INT32_MAX},
        {"--output", "write x, one value a line, in the file's row order", .path = &output_path},
        {"--no-metis", "cut the rows into blocks, as a build without METIS does",
         .on = &source.no_metis},
        {0},
    };
    vs_runtime *runtime = example_start(
        argc, argv, "Solves A x = 1 by conjugate gradient with a Jacobi preconditioner.", flags);

    compressed_rows a = compress_rows(sparse_read(runtime, source));
    int64_t order = a.matrix.order, entries = vs_region_size(a.matrix.entries);
    int64_t zero = first_zero_diagonal(&a);
    if (zero < order)
        example_fail(runtime,
                     "%s: row %" PRId64 " has a zero on the diagonal, so the matrix is not "
                     "positive definite",
                     source.path, zero + 1);
    output output = output_open(runtime, output_path);
    solver solver = solver_create(a);

    meter meter = meter_begin(runtime);
    double residual = solve(&solver, &meter, max_steps > 0 ? max_steps : STEPS_PER_ROW * order);
    meter_end(&meter, (double)entries, "entries");

    example_print(runtime, "rows %" PRId64 ", entries %" PRId64 ", pieces %" PRId64 "\n", order,
                  entries, source.pieces);
    check_answer(runtime, &solver, meter.steps, residual);
    output_doubles(&output, sparse_in_file_order(&a.matrix, solver.x), a.matrix.rows);
    output_close(&output);
    return example_stop(runtime);
}
