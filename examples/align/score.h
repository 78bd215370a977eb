/* The Smith-Waterman recurrence with a linear gap penalty. The table is never stored: each row
 * and each column carries what its next cell needs, so memory is linear in the two lengths. */
#ifndef ALIGN_SCORE_H
#define ALIGN_SCORE_H

#include "align/sequence.h"

#include <viewshed.h>

typedef struct scoring {
    int32_t match, mismatch, gap; /* a reward and two penalties, none negative */
} scoring;

typedef struct row_state {
    int32_t left, diagonal; /* the scores beside the row's next cell, and above that one */
    int32_t best;
} row_state;

/* The state starts as zeros. */
typedef struct table {
    scoring scoring;
    const char *a, *b; /* the letters of the rows, and of the columns */
    row_state *rows;
    int32_t *above; /* each column's latest score */
} table;

void score_cells(const table *table, vs_box cells);

/* The score of the best local alignment, on every rank. Errors stay in the runtime. */
int32_t align(vs_runtime *runtime, sequence a, sequence b, scoring scoring);

#endif
