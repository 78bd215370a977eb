#include "trisolve/load.h"

#include "common/example.h"
#include "common/matrix_market.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

typedef struct entry {
    int32_t row, column;
    double value;
} entry;

typedef struct entry_list {
    entry *items;
    size_t count, capacity;
} entry_list;

static bool append(entry_list *list, matrix_entry next) {
    if (!list->items || list->count == list->capacity) {
        list->capacity = 2 * list->capacity + 1024;
        entry *grown = realloc(list->items, list->capacity * sizeof *grown);
        if (!grown) return false;
        list->items = grown;
    }
    list->items[list->count++] = (entry){(int32_t)next.row, (int32_t)next.column, next.real};
    return true;
}

static void read_lower_entries(matrix_file *file, entry_list *list) {
    if (file->field == MATRIX_COMPLEX)
        text_fail(&file->text, "the matrix is complex, and this solver is real");
    matrix_entry next;
    while (matrix_next(file, &next)) {
        if (next.column > next.row || next.real == 0) continue;
        if (!isfinite(next.real))
            text_fail(&file->text, "the value is not finite");
        else if (!append(list, next))
            text_fail(&file->text, "not enough memory for the matrix");
    }
}

/* Values break ties, so that the order of a file's lines never changes the rounding. */
static int compare_entries(const void *left, const void *right) {
    const entry *a = left, *b = right;
    if (a->row != b->row) return a->row < b->row ? -1 : 1;
    if (a->column != b->column) return a->column < b->column ? -1 : 1;
    return (a->value > b->value) - (a->value < b->value);
}

static void sort_and_add_repeats(entry_list *list) {
    if (list->count == 0) return;
    entry *items = list->items;
    qsort(items, list->count, sizeof *items, compare_entries);
    size_t last = 0;
    for (size_t i = 1; i < list->count; i++) {
        if (items[i].row == items[last].row && items[i].column == items[last].column)
            items[last].value += items[i].value;
        else
            items[++last] = items[i];
    }
    list->count = last + 1;
}

/* How many rows from the top have a diagonal that is not zero. */
static int64_t solvable_rows(const entry_list *list) {
    int64_t rows = 0;
    for (size_t i = 0; i < list->count; i++)
        rows += list->items[i].row == rows && list->items[i].column == rows &&
                list->items[i].value != 0;
    return rows;
}

/* The diagonal is the last entry of each row. */
static triangle compress(const entry_list *list, int64_t rows) {
    triangle matrix = {.rows = rows, .entries = (int64_t)list->count - rows};
    matrix.row_entries = example_allocate(rows, sizeof *matrix.row_entries);
    matrix.diagonal = example_allocate(rows, sizeof *matrix.diagonal);
    matrix.columns = example_allocate(matrix.entries, sizeof *matrix.columns);
    matrix.values = example_allocate(matrix.entries, sizeof *matrix.values);
    vs_range row = {0, 0};
    for (size_t i = 0; i < list->count; i++) {
        entry next = list->items[i];
        if (next.column < next.row) {
            matrix.columns[row.hi] = next.column;
            matrix.values[row.hi++] = next.value;
        } else {
            matrix.diagonal[next.row] = next.value;
            matrix.row_entries[next.row] = row;
            row.lo = row.hi;
        }
    }
    return matrix;
}

triangle triangle_load(vs_runtime *runtime, const char *path) {
    matrix_file file;
    entry_list list = {0};
    if (matrix_open(&file, path) && matrix_require_square(&file)) read_lower_entries(&file, &list);
    matrix_close(&file);
    example_check(runtime, file.text.error);

    sort_and_add_repeats(&list);
    int64_t solvable = solvable_rows(&list);
    if (solvable < file.rows)
        example_fail(runtime, "%s: row %" PRId64 " (counted from 1) has a zero on the diagonal",
                     path, solvable + 1);
    triangle matrix = compress(&list, file.rows);
    free(list.items);
    return matrix;
}
