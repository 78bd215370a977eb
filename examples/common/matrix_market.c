#include "common/matrix_market.h"

#include <inttypes.h>
#include <strings.h>

typedef struct keyword {
    const char *word;
    int meaning;
} keyword;

static const keyword OBJECTS[] = {{"matrix", 0}, {0}};
static const keyword LAYOUTS[] = {{"coordinate", MATRIX_COORDINATE}, {"array", MATRIX_ARRAY}, {0}};

/* The last two are not in the standard, but other programs write them. */
static const keyword FIELDS[] = {{"real", MATRIX_REAL},
                                 {"integer", MATRIX_INTEGER},
                                 {"complex", MATRIX_COMPLEX},
                                 {"pattern", MATRIX_PATTERN},
                                 {"double", MATRIX_REAL},
                                 {"unsigned-integer", MATRIX_INTEGER},
                                 {0}};
static const keyword SYMMETRIES[] = {{"general", MATRIX_GENERAL},
                                     {"symmetric", MATRIX_SYMMETRIC},
                                     {"skew-symmetric", MATRIX_SKEW_SYMMETRIC},
                                     {"hermitian", MATRIX_HERMITIAN},
                                     {0}};

/* What the next word means; 0 after an error. */
static int read_keyword(text_file *text, const keyword *keywords, const char *expected) {
    const char *word = text_word(text);
    if (!word) return text_fail(text, "the banner ends early: expected %s", expected);
    for (; keywords->word; keywords++)
        if (strcasecmp(word, keywords->word) == 0) return keywords->meaning;
    return text_fail(text, "the banner has '%.40s' where it needs %s", word, expected);
}

static bool read_banner(matrix_file *file) {
    text_file *text = &file->text;
    if (!text_next_line(text)) return text_fail(text, "the file is empty");
    const char *first = text_word(text);
    /* Some programs lose a % to printf. */
    if (strcasecmp(first, "%%MatrixMarket") != 0 && strcasecmp(first, "%MatrixMarket") != 0)
        return text_fail(
            text, "not a Matrix Market file: it starts with '%.40s', and not with %%%%MatrixMarket",
            first);
    text->comment = '%';
    read_keyword(text, OBJECTS, "matrix");
    file->layout = (matrix_layout)read_keyword(text, LAYOUTS, "coordinate or array");
    file->field = (matrix_field)read_keyword(text, FIELDS, "real, integer, complex or pattern");
    file->symmetry = (matrix_symmetry)read_keyword(
        text, SYMMETRIES, "general, symmetric, skew-symmetric or hermitian");
    if (file->layout == MATRIX_ARRAY && file->field == MATRIX_PATTERN)
        return text_fail(text, "an array cannot be a pattern");
    return text_end_line(text);
}

/* An array is stored by columns, and of a symmetric one only the lower triangle. */
static int64_t first_array_row(const matrix_file *file, int64_t column) {
    if (file->symmetry == MATRIX_GENERAL) return 0;
    return column + (file->symmetry == MATRIX_SKEW_SYMMETRIC);
}

static int64_t array_entries(const matrix_file *file) {
    if (file->symmetry == MATRIX_GENERAL) return file->rows * file->columns;
    int64_t longest = file->rows - first_array_row(file, 0);
    return longest * (longest + 1) / 2;
}

static bool refuse_shape(matrix_file *file, const char *reason) {
    return text_fail(&file->text, "the matrix is %" PRId64 " x %" PRId64 ", but %s", file->rows,
                     file->columns, reason);
}

static bool read_sizes(matrix_file *file) {
    text_file *text = &file->text;
    if (!text_next_line(text)) return text_fail(text, "the file ends before the line of sizes");
    text_integer(text, "the number of rows", 0, MATRIX_MAX_ORDER, &file->rows);
    text_integer(text, "the number of columns", 0, MATRIX_MAX_ORDER, &file->columns);
    if (file->layout == MATRIX_COORDINATE)
        text_integer(text, "the number of entries", 0, MATRIX_MAX_ENTRIES, &file->stored);
    if (!text_end_line(text)) return false;

    if (file->symmetry != MATRIX_GENERAL && file->rows != file->columns)
        return refuse_shape(file, "a symmetric kind must be square");
    if (file->layout == MATRIX_ARRAY) file->stored = array_entries(file);
    if (file->stored > MATRIX_MAX_ENTRIES) return refuse_shape(file, "the limit is 2^40 entries");
    if (text->size >= 0 && file->stored > text->size)
        return text_fail(text,
                         "%" PRId64 " entries cannot fit in a file of %" PRId64
                         " bytes: it is truncated, or the sizes are wrong",
                         file->stored, text->size);
    return true;
}

bool matrix_open(matrix_file *file, const char *path) {
    *file = (matrix_file){0};
    if (!text_open(&file->text, path, '\0') || !read_banner(file) || !read_sizes(file))
        return false;
    file->last.row = first_array_row(file, 0) - 1;
    return true;
}

bool matrix_require_square(matrix_file *file) {
    if (file->rows != file->columns) return refuse_shape(file, "it must be square");
    return file->rows > 0 || refuse_shape(file, "it must have a row");
}

static void read_position(matrix_file *file, matrix_entry *entry) {
    if (file->layout == MATRIX_ARRAY) {
        if (++entry->row == file->rows) entry->row = first_array_row(file, ++entry->column);
        return;
    }
    if (text_integer(&file->text, "the row index", 1, file->rows, &entry->row)) entry->row--;
    if (text_integer(&file->text, "the column index", 1, file->columns, &entry->column))
        entry->column--;
}

static bool read_entry(matrix_file *file, matrix_entry *entry) {
    text_file *text = &file->text;
    bool more = text_next_line(text);
    if (file->taken == file->stored)
        return more && text_fail(text, "more entries than the %" PRId64 " that the header declares",
                                 file->stored);
    if (!more)
        return text_fail(text,
                         "the file is truncated: it ends after %" PRId64 " of %" PRId64 " entries",
                         file->taken, file->stored);
    file->taken++;
    read_position(file, entry);
    entry->real = 1;
    entry->imaginary = 0;
    if (file->field != MATRIX_PATTERN) text_number(text, "the value", &entry->real);
    if (file->field == MATRIX_COMPLEX) text_number(text, "the imaginary part", &entry->imaginary);
    return text_end_line(text);
}

static matrix_entry mirror(matrix_entry entry, matrix_symmetry symmetry) {
    return (matrix_entry){entry.column, entry.row,
                          symmetry == MATRIX_SKEW_SYMMETRIC ? -entry.real : entry.real,
                          symmetry == MATRIX_SYMMETRIC ? entry.imaginary : -entry.imaginary};
}

bool matrix_next(matrix_file *file, matrix_entry *entry) {
    if (file->mirror_due && text_ok(&file->text)) {
        file->mirror_due = false;
        *entry = mirror(file->last, file->symmetry);
        return true;
    }
    if (!read_entry(file, &file->last)) return false;
    file->mirror_due = file->symmetry != MATRIX_GENERAL && file->last.row != file->last.column;
    *entry = file->last;
    return true;
}

void matrix_close(matrix_file *file) { text_close(&file->text); }
