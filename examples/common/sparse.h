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

/* Whether a problem of this size could be solved in the ranks' memory. Local. */
bool sparse_fits(vs_runtime *runtime, int64_t order, int64_t count);

/* A use's points, for a task whose use is one run. */
static inline vs_range task_run(vs_task *task, int use) {
    vs_box bounds = vs_task_bounds(task, use);
    return (vs_range){bounds.lo[0], bounds.hi[0]};
}

#endif
