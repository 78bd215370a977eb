/* The sizes at which a call is timed, and the table that compares them. */
#ifndef BENCH_CALLS_REPORT_H
#define BENCH_CALLS_REPORT_H

#include "results.h"

#include <stdint.h>

typedef struct size {
    const char *name;
    int64_t points;
    int samples;
} size;

enum { SMALL, USUAL, LARGE, SIZES };
extern const size sizes[SIZES];

typedef struct label {
    char text[LABEL_SIZE];
} label;

label row_name(const char *name, const size *of, const char *suffix);

/* A line for each system: its times, their growth, their ratios to the plain loop's, its memory. */
void print_case(const char *name, results *table);

#endif
