#include "peers.h"

#include <stdlib.h>

/* In doubles. It keeps a point of `out` and the same point of `in` in different cache sets. */
enum { GAP = 136 };

vs_range share_of_rows(const stencil_problem *problem, int part, int parts) {
    return (vs_range){problem->rows * part / parts, problem->rows * (part + 1) / parts};
}

band band_allocate(stencil_problem problem, vs_range rows) {
    int64_t columns = problem.columns;
    int64_t top = rows.lo - STENCIL_RADIUS, bottom = rows.hi + STENCIL_RADIUS;
    int64_t each = (bottom - top) * columns + GAP;
    double *both = bench_allocate_huge((size_t)(2 * each), sizeof(double));
    return (band){problem,
                  rows,
                  {both, vs_box2(top, bottom, 0, columns), {columns, 1}},
                  {both + each, vs_box2(rows.lo, rows.hi, 0, columns), {columns, 1}}};
}

void band_free(band *grid) { free(grid->in.data); }

vs_view rows_of(vs_view whole, vs_range rows) {
    vs_view part = whole;
    part.data = &VS_AT2(double, whole, rows.lo, 0);
    part.box.lo[0] = rows.lo;
    part.box.hi[0] = rows.hi;
    return part;
}
