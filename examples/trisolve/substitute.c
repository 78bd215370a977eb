#include "trisolve/substitute.h"

#include <stdlib.h>

void triangle_free(triangle *matrix) {
    free(matrix->row_entries);
    free(matrix->diagonal);
    free(matrix->columns);
    free(matrix->values);
    *matrix = (triangle){0};
}

static vs_field *filled(vs_field *field, int64_t count, const void *values) {
    vs_import(field, vs_box1(0, count), values, NULL);
    return field;
}

solver solver_create(vs_runtime *runtime, const triangle *matrix, int64_t grain) {
    int64_t n = matrix->rows, m = matrix->entries;
    vs_region *rows = vs_region_create(runtime, "rows", vs_box1(0, n));
    vs_region *entries = vs_region_create(runtime, "entries", vs_box1(0, m));
    solver made = {.rows = rows, .x = vs_field_create(rows, "x", VS_DOUBLE)};
    made.row_entries =
        filled(vs_field_create_sized(rows, "row_entries", sizeof(vs_range), _Alignof(vs_range)), n,
               matrix->row_entries);
    made.diagonal = filled(vs_field_create(rows, "diagonal", VS_DOUBLE), n, matrix->diagonal);
    made.columns = filled(vs_field_create(entries, "columns", VS_INT32), m, matrix->columns);
    made.values = filled(vs_field_create(entries, "values", VS_DOUBLE), m, matrix->values);

    vs_loop_shape shape = vs_shape_rows(made.row_entries, made.columns);
    shape.grain = grain;
    made.schedule = vs_schedule_create(rows, vs_box1(0, n), shape);
    return made;
}

static int substitute(vs_task *task, vs_box run) {
    triangle matrix = {.row_entries = VS_DATA(vs_range, task, 1),
                       .diagonal = VS_DATA(double, task, 2),
                       .columns = VS_DATA(int32_t, task, 3),
                       .values = VS_DATA(double, task, 4)};
    substitute_rows(&matrix, VS_DATA(double, task, 0), run.lo[0], run.hi[0]);
    return 0;
}

void solver_launch(const solver *solver) {
    VS_SWEEP(solver->schedule, substitute, vs_recurrence(solver->x),
             vs_read_at(solver->row_entries, VS_AT_INDEX),
             vs_read_at(solver->diagonal, VS_AT_INDEX), vs_read_at(solver->columns, VS_AT_ENTRIES),
             vs_read_at(solver->values, VS_AT_ENTRIES));
}
