/* Streams the entries of a Matrix Market file of any layout, field and symmetry.
 *
 *     matrix_file file;
 *     matrix_entry entry;
 *     if (matrix_open(&file, path) && matrix_require_square(&file))
 *         while (matrix_next(&file, &entry)) keep(entry);
 *     matrix_close(&file);
 *     example_check(runtime, file.text.error);
 */
#ifndef EXAMPLES_MATRIX_MARKET_H
#define EXAMPLES_MATRIX_MARKET_H

#include "common/text.h"

#define MATRIX_MAX_ORDER INT64_C(2147483647) /* rows or columns, so an index fits int32_t */
#define MATRIX_MAX_ENTRIES (INT64_C(1) << 40)

typedef enum matrix_layout { MATRIX_COORDINATE, MATRIX_ARRAY } matrix_layout;

typedef enum matrix_field {
    MATRIX_REAL,
    MATRIX_INTEGER,
    MATRIX_COMPLEX,
    MATRIX_PATTERN,
} matrix_field;

typedef enum matrix_symmetry {
    MATRIX_GENERAL,
    MATRIX_SYMMETRIC,
    MATRIX_SKEW_SYMMETRIC,
    MATRIX_HERMITIAN,
} matrix_symmetry;

typedef struct matrix_entry {
    int64_t row, column;    /* counted from 0 */
    double real, imaginary; /* 1 and 0 in a pattern file; not always finite */
} matrix_entry;

typedef struct matrix_file {
    text_file text; /* holds the error; text_fail on it blames the current entry's line */
    matrix_layout layout;
    matrix_field field;
    matrix_symmetry symmetry;
    int64_t rows, columns;
    int64_t stored; /* entries in the file, mirrored ones not counted */

    int64_t taken;
    matrix_entry last;
    bool mirror_due;
} matrix_file;

/* Reads the header. Call matrix_close whether or not this succeeds. */
bool matrix_open(matrix_file *file, const char *path);

/* Fails unless the matrix is square and has a row. */
bool matrix_require_square(matrix_file *file);

/* Gives the entries in the file's order, zeros and repeats included. In the symmetric kinds an
 * entry off the diagonal is followed by its mirror image. False at the end, and on an error. */
bool matrix_next(matrix_file *file, matrix_entry *entry);

void matrix_close(matrix_file *file);

#endif
