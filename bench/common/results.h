/* The samples of one case, gathered into rows and printed. */
#ifndef BENCH_RESULTS_H
#define BENCH_RESULTS_H

#include <stdbool.h>
#include <stddef.h>

enum { LABEL_SIZE = 64 };

typedef struct result_row {
    char name[LABEL_SIZE], system[LABEL_SIZE], unit[LABEL_SIZE];
    double *samples;
    size_t count;
} result_row;

typedef struct results {
    result_row *rows;
    size_t count;
    bool answered;
    double answer; /* the first that any system gave */
} results;

void results_add(results *table, const char *name, const char *system, double value,
                 const char *unit);

/* Whether this answer is the case's first, or agrees with the first. */
bool results_agree(results *table, double answer, double tolerance);

void results_print_heading(bool csv);
void results_print(results *table, bool csv);
void results_free(results *table);

/* Makes room for one more element at the end of an array of `count`. */
void *grow_by_one(void *array, size_t count, size_t size);

#endif
