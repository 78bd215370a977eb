/* A sparse triangular solve: a wavefront loop whose schedule comes from the matrix itself. */
#include "common/example.h"
#include "common/meter.h"
#include "common/output.h"
#include "trisolve/load.h"

#include <inttypes.h>

int main(int argc, char **argv) {
    const char *matrix_path = NULL, *output_path = NULL;
    int64_t grain = 0;
    const flag flags[] = {
        {"FILE.mtx", "a square matrix", .path = &matrix_path, .required = true},
        {"--output", "write x, one value a line", .path = &output_path},
        {"--grain", "rows worth a task", .integer = &grain, .min = 1, .max = INT32_MAX},
        {0},
    };
    vs_runtime *runtime = example_start(
        argc, argv, "Solves L x = 1, where L is a matrix's lower triangle with its diagonal.",
        flags);
    triangle matrix = triangle_load(runtime, matrix_path);
    output output = output_open(runtime, output_path);

    solver solver = solver_create(runtime, &matrix, grain);
    meter meter = meter_begin(runtime);
    solver_launch(&solver);
    meter_step(&meter, 1);
    meter_end(&meter, (double)(matrix.rows + matrix.entries), "entries");

    double last = 0;
    vs_export(solver.x, vs_box1(matrix.rows - 1, matrix.rows), &last, NULL);
    example_print(runtime, "rows %" PRId64 "\nentries %" PRId64 "\nlast value %.17g\n", matrix.rows,
                  matrix.rows + matrix.entries, last);
    if (vs_rank(runtime) == 0)
        fprintf(stderr, "levels %" PRId64 ", launches %" PRId64 "\n",
                vs_schedule_levels(solver.schedule), vs_schedule_launches(solver.schedule));
    output_doubles(&output, solver.x, solver.rows);
    output_close(&output);
    triangle_free(&matrix);
    return example_stop(runtime);
}
