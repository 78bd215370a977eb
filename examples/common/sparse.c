#include "common/sparse.h"

#include "common/example.h"

#include <stdlib.h>

/* About what a solver needs while it sets up, which is when it needs most. */
enum { BYTES_PER_ROW = 100, BYTES_PER_ENTRY = 32 };

double sparse_bytes(int64_t order, int64_t count) {
    return BYTES_PER_ROW * (double)order + BYTES_PER_ENTRY * (double)count;
}

sparse sparse_create(vs_runtime *runtime, int64_t order, int64_t count, int64_t pieces) {
    sparse matrix = {.runtime = runtime, .order = order, .pieces = pieces};
    matrix.rows = vs_region_create(runtime, "rows", vs_box1(0, order));
    matrix.entries = vs_region_create(runtime, "entries", vs_box1(0, count));
    matrix.row = vs_field_create(matrix.entries, "row", VS_INT32);
    matrix.column = vs_field_create(matrix.entries, "column", VS_INT32);
    matrix.value = vs_field_create(matrix.entries, "value", VS_DOUBLE);
    return matrix;
}

sparse sparse_regular(vs_runtime *runtime, int64_t order, int64_t per_row, int64_t pieces) {
    sparse matrix = sparse_create(runtime, order, order * per_row, pieces);
    matrix.own = vs_partition_equal(matrix.rows, pieces);
    vs_box *boxes = example_allocate(pieces, sizeof *boxes);
    for (int64_t piece = 0; piece < pieces; piece++) {
        vs_box rows = vs_region_bounds(vs_piece(matrix.own, piece));
        boxes[piece] = vs_box1(rows.lo[0] * per_row, rows.hi[0] * per_row);
    }
    matrix.stored = vs_partition_boxes(matrix.entries, boxes, pieces);
    free(boxes);
    return matrix;
}

static int fetch(vs_task *task) {
    double *in_file_order = VS_DATA(double, task, 0);
    const int64_t *place = VS_DATA(const int64_t, task, 1);
    const double *renumbered = VS_DATA(const double, task, 2);
    VS_FOR_POINTS (i, task, 0) in_file_order[i] = renumbered[place[i]];
    return 0;
}

vs_field *sparse_in_file_order(const sparse *matrix, vs_field *field) {
    if (!matrix->place) return field;
    vs_field *in_file_order = vs_field_create(matrix->rows, "in file order", VS_DOUBLE);
    vs_partition *places = vs_partition_image(matrix->rows, matrix->place, matrix->own);
    VS_LAUNCH(matrix->runtime, fetch, vs_write(in_file_order, matrix->own),
              vs_read(matrix->place, matrix->own), vs_read(field, places));
    vs_partition_destroy(places);
    return in_file_order;
}
