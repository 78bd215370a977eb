#include "bench.h"
#include "peers.h"

#include <stdlib.h>

/* In doubles. It keeps a column's points out of one cache set, whatever the width. */
enum { ROW_PADDING = 72 };

vs_range share_of_rows(const stencil_problem *problem, int part, int parts) {
    return (vs_range){problem->rows * part / parts, problem->rows * (part + 1) / parts};
}

static vs_view allocate_rows(int64_t top, int64_t bottom, int64_t columns) {
    int64_t stride = columns + ROW_PADDING;
    return (vs_view){bench_allocate_huge((size_t)((bottom - top) * stride), sizeof(double)),
                     {2, {top, 0}, {bottom, columns}},
                     {stride, 1}};
}

band band_allocate(stencil_problem problem, vs_range rows) {
    return (band){
        problem, rows,
        allocate_rows(rows.lo - STENCIL_RADIUS, rows.hi + STENCIL_RADIUS, problem.columns),
        allocate_rows(rows.lo, rows.hi, problem.columns)};
}

void band_free(band *grid) {
    free(grid->in.data);
    free(grid->out.data);
}

vs_view rows_of(vs_view whole, vs_range rows) {
    vs_view part = whole;
    part.data = &VS_AT2(double, whole, rows.lo, 0);
    part.box.lo[0] = rows.lo;
    part.box.hi[0] = rows.hi;
    return part;
}
