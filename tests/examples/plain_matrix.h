/* A whole Matrix Market file in one plain array, for the sequential references. */
#ifndef TESTS_EXAMPLES_PLAIN_MATRIX_H
#define TESTS_EXAMPLES_PLAIN_MATRIX_H

#include "common/matrix_market.h"

#define COORDINATE "%%MatrixMarket matrix coordinate "

typedef struct plain_matrix {
    int64_t order, count;
    matrix_entry *entries;
} plain_matrix;

plain_matrix plain_read(const char *path);

#endif
