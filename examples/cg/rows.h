/* A matrix as compressed rows: each piece's entries in row order, and each row's length. */
#ifndef CG_ROWS_H
#define CG_ROWS_H

#include "common/sparse.h"

typedef struct compressed_rows {
    sparse matrix;              /* its `row` field is gone */
    vs_field *length;           /* int32_t */
    vs_field *inverse_diagonal; /* double; repeated entries add up */
} compressed_rows;

compressed_rows compress_rows(sparse a);

/* The file's first row, counted from 0, whose diagonal has no inverse; or else the order. */
int64_t first_zero_diagonal(const compressed_rows *rows);

#endif
