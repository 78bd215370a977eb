/* A square sparse matrix, or a graph, cut into pieces of rows and spread over the ranks. */
#ifndef EXAMPLES_SPARSE_H
#define EXAMPLES_SPARSE_H

#include <viewshed.h>

enum { SPARSE_MAX_PIECES = 1 << 16 };

typedef struct sparse {
    vs_runtime *runtime;
    int64_t order, pieces;
    vs_region *rows, *entries;
    vs_field *row, *column; /* of entries, int32_t */
    vs_field *value;        /* of entries, double; a graph leaves it untouched, at no cost */
    vs_partition *own;      /* of rows: each piece is one run */
    vs_partition *stored;   /* of entries: one run of those in each piece's rows, in any order */
    vs_field *place;        /* of rows, int64_t: where each of the file's rows went; or NULL */
} sparse;

/* A matrix of `count` entries, with neither values nor partitions yet. */
sparse sparse_create(vs_runtime *runtime, int64_t order, int64_t count, int64_t pieces);

/* A matrix in equal pieces, with `per_row` entries in each row for the caller's task to set. */
sparse sparse_regular(vs_runtime *runtime, int64_t order, int64_t per_row, int64_t pieces);

typedef struct sparse_source {
    const char *path; /* of a Matrix Market file */
    int64_t pieces;
    bool values;   /* whether to keep them; they must then be real and finite */
    bool no_metis; /* cut into blocks in the file's order, even if METIS is built in */
} sparse_source;

/* Reads and cuts a matrix, and renumbers rows and columns alike so that each piece is one run.
 * Exits with a message if the file is bad. */
sparse sparse_read(vs_runtime *runtime, sparse_source source);

/* A field of doubles on the rows, in the file's numbering. */
vs_field *sparse_in_file_order(const sparse *matrix, vs_field *field);

/* The memory that solving a problem of this size takes, over all ranks. */
double sparse_bytes(int64_t order, int64_t count);

#endif
