/* Forward substitution: solves L x = 1 for a sparse lower triangle. */
#ifndef TRISOLVE_SUBSTITUTE_H
#define TRISOLVE_SUBSTITUTE_H

#include <viewshed.h>

/* The diagonal, and the entries left of it by rows. */
typedef struct triangle {
    int64_t rows, entries;
    vs_range *row_entries;
    double *diagonal;
    int32_t *columns;
    double *values;
} triangle;

static inline void substitute_rows(const triangle *matrix, double *x, int64_t lo, int64_t hi) {
    for (int64_t row = lo; row < hi; row++) {
        double rest = 1;
        for (int64_t e = matrix->row_entries[row].lo; e < matrix->row_entries[row].hi; e++)
            rest -= matrix->values[e] * x[matrix->columns[e]];
        x[row] = rest / matrix->diagonal[row];
    }
}

void triangle_free(triangle *matrix);

/* A triangle as fields, and the schedule that its structure gives. */
typedef struct solver {
    vs_region *rows;
    vs_field *row_entries, *diagonal, *columns, *values, *x;
    vs_schedule *schedule;
} solver;

solver solver_create(vs_runtime *runtime, const triangle *matrix, int64_t grain);
void solver_launch(const solver *solver);

#endif
