/* From a file to pieces. The entries arrive in the file's order, an equal share on each rank; the
 * rows are coloured; then rows and entries are regrouped by colour. */
#include "common/cut.h"
#include "common/example.h"
#include "common/matrix_market.h"
#include "common/sparse.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* The entries that one rank keeps: `count` of the `total`, from number `first` on. */
typedef struct share {
    int64_t first, count, total;
    int32_t *row, *column;
    double *value;
} share;

static share read_share(vs_runtime *runtime, matrix_file *file, bool values) {
    int64_t each = file->stored / vs_ranks(runtime) + 1, before = each * vs_rank(runtime);
    int64_t room = file->symmetry == MATRIX_GENERAL ? each : 2 * each;
    share mine = {.row = example_allocate(room, sizeof(int32_t)),
                  .column = example_allocate(room, sizeof(int32_t)),
                  .value = example_allocate(values ? room : 0, sizeof(double))};

    for (matrix_entry entry; matrix_next(file, &entry); mine.total++) {
        if (values && (!isfinite(entry.real) || entry.imaginary != 0))
            text_fail(&file->text, "the value must be real and finite");
        if (file->taken <= before) mine.first++;
        if (file->taken <= before || file->taken > before + each) continue;
        mine.row[mine.count] = (int32_t)entry.row;
        mine.column[mine.count] = (int32_t)entry.column;
        if (values) mine.value[mine.count] = entry.real;
        mine.count++;
    }
    return mine;
}

static sparse load(vs_runtime *runtime, sparse_source source) {
    matrix_file file;
    share mine = {0};
    if (matrix_open(&file, source.path) && matrix_require_square(&file) &&
        !example_fits(runtime, sparse_bytes(file.rows, file.stored)))
        text_fail(&file.text, "%" PRId64 " rows and %" PRId64 " entries do not fit in memory",
                  file.rows, file.stored);
    if (text_ok(&file.text)) mine = read_share(runtime, &file, source.values);
    matrix_close(&file);
    example_check(runtime, file.text.error);

    sparse matrix = sparse_create(runtime, file.rows, mine.total, source.pieces);
    vs_box box = vs_box1(mine.first, mine.first + mine.count);
    vs_import(matrix.row, box, mine.row, NULL);
    vs_import(matrix.column, box, mine.column, NULL);
    if (source.values) vs_import(matrix.value, box, mine.value, NULL);
    free(mine.row);
    free(mine.column);
    free(mine.value);
    return matrix;
}

static int colour_by_piece(vs_task *task) {
    int32_t *colour = VS_DATA(int32_t, task, 0);
    VS_FOR_POINTS (i, task, 0) colour[i] = (int32_t)vs_task_piece(task);
    return 0;
}

/* Gives each entry its row's colour, and its row's and column's new numbers. */
static int relabel(vs_task *task) {
    int32_t *key = VS_DATA(int32_t, task, 0);
    int32_t *row = VS_DATA(int32_t, task, 1), *column = VS_DATA(int32_t, task, 2);
    const int32_t *colour = VS_DATA(const int32_t, task, 3);
    const int64_t *place = VS_DATA(const int64_t, task, 4);
    VS_FOR_POINTS (e, task, 0) {
        key[e] = colour[row[e]];
        row[e] = (int32_t)place[row[e]];
        column[e] = (int32_t)place[column[e]];
    }
    return 0;
}

static void regroup_entries(sparse *matrix, vs_field *colour, bool values) {
    vs_partition *in_file = vs_partition_equal(matrix->entries, matrix->pieces);
    vs_partition *rows = vs_partition_image(matrix->rows, matrix->row, in_file);
    vs_partition *columns = vs_partition_image(matrix->rows, matrix->column, in_file);
    vs_partition *both = vs_partition_union(rows, columns);
    vs_field *key = vs_field_create(matrix->entries, "key", VS_INT32);
    VS_LAUNCH(matrix->runtime, relabel, vs_write(key, in_file), vs_read_write(matrix->row, in_file),
              vs_read_write(matrix->column, in_file), vs_read(colour, rows),
              vs_read(matrix->place, both));

    vs_field *moved[] = {matrix->row, matrix->column, matrix->value};
    matrix->stored = vs_regroup(in_file, key, matrix->pieces, moved, values ? 3 : 2, NULL);
    vs_evict(matrix->place, matrix->rows);
    vs_field_destroy(key);
    vs_partition_destroy(both);
    vs_partition_destroy(columns);
    vs_partition_destroy(rows);
    vs_partition_destroy(in_file);
}

sparse sparse_read(vs_runtime *runtime, sparse_source source) {
    sparse matrix = load(runtime, source);
    vs_partition *blocks = vs_partition_equal(matrix.rows, matrix.pieces);
    vs_field *colour = vs_field_create(matrix.rows, "colour", VS_INT32);
    if (source.no_metis || !cut_with_metis(&matrix, colour))
        VS_LAUNCH(runtime, colour_by_piece, vs_write(colour, blocks));

    matrix.place = vs_field_create(matrix.rows, "place", VS_INT64);
    matrix.own = vs_regroup(blocks, colour, matrix.pieces, NULL, 0, matrix.place);
    regroup_entries(&matrix, colour, source.values);
    vs_field_destroy(colour);
    vs_partition_destroy(blocks);
    return matrix;
}
