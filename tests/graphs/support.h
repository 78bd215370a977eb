#ifndef TESTS_GRAPHS_SUPPORT_H
#define TESTS_GRAPHS_SUPPORT_H

#include "common/matrix_market.h"
#include "shell/shell.h"

#define COORDINATE "%%MatrixMarket matrix coordinate "

/* A whole matrix in one plain array, for the sequential references. */
typedef struct plain_matrix {
    int64_t order, count;
    matrix_entry *entries;
} plain_matrix;

plain_matrix plain_read(const char *path);

/* Asserts that `command` prints and writes the same bytes on one worker as on several, under each
 * analysis, in checking mode and on several ranks. */
void assert_same_everywhere(const char *command);

#endif
