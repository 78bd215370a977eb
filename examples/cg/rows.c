#include "cg/rows.h"

#include "common/tasks.h"

#include <math.h>
#include <stdlib.h>

static int measure_rows(vs_task *task) {
    int32_t *length = VS_DATA(int32_t, task, 0);
    double *diagonal = VS_DATA(double, task, 1);
    const int32_t *row = VS_DATA(const int32_t, task, 2), *column = VS_DATA(const int32_t, task, 3);
    const double *value = VS_DATA(const double, task, 4);
    VS_FOR_POINTS (e, task, 2) {
        if (length[row[e]] == INT32_MAX)
            return vs_task_fail(task, "a row has 2^31 entries or more");
        length[row[e]]++;
        if (row[e] == column[e]) diagonal[row[e]] += value[e];
    }
    VS_FOR_POINTS (i, task, 1) diagonal[i] = 1 / diagonal[i];
    return 0;
}

/* A counting sort of a piece's entries by row. */
static int sort_rows(vs_task *task) {
    int32_t *sorted_column = VS_DATA(int32_t, task, 0);
    double *sorted_value = VS_DATA(double, task, 1);
    const int32_t *row = VS_DATA(const int32_t, task, 2), *column = VS_DATA(const int32_t, task, 3);
    const double *value = VS_DATA(const double, task, 4);
    const int32_t *length = VS_DATA(const int32_t, task, 5);
    vs_range entries = task_run(task, 0), own = task_run(task, 5);
    if (entries.hi <= entries.lo) return 0;

    int64_t *next = calloc((size_t)(own.hi - own.lo), sizeof *next);
    if (!next) return vs_task_fail(task, "out of memory");
    for (int64_t i = own.lo, start = entries.lo; i < own.hi; start += length[i++])
        next[i - own.lo] = start;
    for (int64_t e = entries.lo; e < entries.hi; e++) {
        int64_t to = next[row[e] - own.lo]++;
        sorted_column[to] = column[e];
        sorted_value[to] = value[e];
    }
    free(next);
    return 0;
}

compressed_rows compress_rows(sparse a) {
    compressed_rows rows = {.matrix = a};
    rows.matrix.row = NULL;
    rows.matrix.column = vs_field_create(a.entries, "sorted column", VS_INT32);
    rows.matrix.value = vs_field_create(a.entries, "sorted value", VS_DOUBLE);
    rows.length = vs_field_create(a.rows, "length", VS_INT32);
    rows.inverse_diagonal = vs_field_create(a.rows, "inverse diagonal", VS_DOUBLE);

    VS_LAUNCH(a.runtime, measure_rows, vs_read_write(rows.length, a.own),
              vs_read_write(rows.inverse_diagonal, a.own), vs_read(a.row, a.stored),
              vs_read(a.column, a.stored), vs_read(a.value, a.stored));
    VS_LAUNCH(a.runtime, sort_rows, vs_write(rows.matrix.column, a.stored),
              vs_write(rows.matrix.value, a.stored), vs_read(a.row, a.stored),
              vs_read(a.column, a.stored), vs_read(a.value, a.stored), vs_read(rows.length, a.own));
    vs_field_destroy(a.row);
    vs_field_destroy(a.column);
    vs_field_destroy(a.value);
    return rows;
}

static int find_infinite(vs_task *task) {
    const double *values = VS_DATA(const double, task, 0);
    int64_t first = *VS_ARGS_OF(int64_t, task);
    VS_FOR_POINTS (i, task, 0) {
        if (isfinite(values[i])) continue;
        first = i;
        break;
    }
    VS_RESULT(int64_t, task) = first;
    return 0;
}

int64_t first_zero_diagonal(const compressed_rows *rows) {
    const sparse *a = &rows->matrix;
    vs_field *inverse = sparse_in_file_order(a, rows->inverse_diagonal);
    int64_t first = a->order;
    vs_future *found = VS_LAUNCH(a->runtime, find_infinite, vs_read(inverse, a->own),
                                 VS_ARGS(first), vs_returns(VS_INT64, VS_MIN));
    vs_future_wait(found, &first, sizeof first);
    vs_future_destroy(found);
    if (inverse != rows->inverse_diagonal) vs_field_destroy(inverse);
    return first;
}
