#include "peers.h"

#include <math.h>
#include <stdlib.h>

cg_block block_create(int part, int parts) {
    int32_t first = CUBE_SIDE * part / parts * CUBE_PLANE;
    size_t rows = (size_t)(CUBE_SIDE * (part + 1) / parts * CUBE_PLANE - first);
    cg_block b = {.rows = (int64_t)rows,
                  .length = bench_allocate_huge(rows, sizeof(int32_t)),
                  .column = bench_allocate_huge(rows * ROW_ENTRIES, sizeof(int32_t)),
                  .value = bench_allocate_huge(rows * ROW_ENTRIES, sizeof(double)),
                  .inverse_diagonal = bench_allocate_huge(rows, sizeof(double)),
                  .x = bench_allocate_huge(rows, sizeof(double)),
                  .r = bench_allocate_huge(rows, sizeof(double)),
                  .p = (double *)bench_allocate_huge(rows + 2 * CUBE_PLANE, sizeof(double)) +
                       CUBE_PLANE,
                  .q = bench_allocate_huge(rows, sizeof(double))};
    for (int32_t i = 0; i < b.rows; i++) {
        int32_t *column = &b.column[i * ROW_ENTRIES];
        double *value = &b.value[i * ROW_ENTRIES];
        poisson_row(first + i, column, value);
        for (int k = 0; k < ROW_ENTRIES; k++) column[k] -= first;
        b.length[i] = ROW_ENTRIES;
        b.inverse_diagonal[i] = 1 / value[ROW_ENTRIES / 2];
    }
    b.dots = start_rows(0, b.rows, b.r, b.inverse_diagonal);
    return b;
}

void block_finish(cg_block *b) {
    bench_answer(sqrt(b->dots.rr / CUBE_ROWS), CG_TOLERANCE);
    void *arrays[] = {b->length, b->column, b->value,          b->inverse_diagonal,
                      b->x,      b->r,      b->p - CUBE_PLANE, b->q};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) free(arrays[i]);
}
