/* Results leave through rank 0 a chunk at a time, so that no rank holds a whole field.
 * Every rank calls these alike. They exit with a message when a file cannot be written. */
#ifndef EXAMPLES_OUTPUT_H
#define EXAMPLES_OUTPUT_H

#include <stdio.h>
#include <viewshed.h>

/* Sees `count` consecutive elements; `first` is how many came before them. */
typedef void (*chunk_visitor)(const void *values, int64_t first, int64_t count, void *context);

/* Shows rank 0 the elements, of `size` bytes, of a root that is cut to `box`, in point order. */
void visit_chunks(vs_runtime *runtime, vs_field *field, vs_region *root, vs_box box, size_t size,
                  chunk_visitor visit, void *context);

typedef struct output {
    vs_runtime *runtime;
    const char *path;
    FILE *stream;      /* NULL except on rank 0 */
    bool begun, stuck; /* something has been printed; the old contents could not be removed */
} output;

/* Open before a long run, so that a bad path is found at once. The file keeps what it holds until
 * the first print, so a run that fails destroys no earlier result. With a NULL path, as when
 * --output was not given, the functions below do nothing. */
output output_open(vs_runtime *runtime, const char *path);

void output_print(output *output, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* A chunk_visitor whose context is an output. It writes one "%.17g" a line. */
void output_each_double(const void *values, int64_t first, int64_t count, void *output);

/* The same for a field over a whole root. */
void output_doubles(output *output, vs_field *field, vs_region *root);

/* Reports any write that failed. */
void output_close(output *output);

#endif
