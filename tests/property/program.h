/* A random program: the steps that a seed stands for, and running them. */
#ifndef PROPERTY_PROGRAM_H
#define PROPERTY_PROGRAM_H

#include "world.h"

enum { MOST_STEPS = 96, STEP_PARTS = 7, MOST_ROUNDS = 50 };

/* What shrinking has taken out of a program. */
typedef struct cuts {
    bool removed[MOST_STEPS];
    unsigned dropped[MOST_STEPS]; /* one bit for each of a step's parts */
    int rounds;                   /* no loop has more */
} cuts;

typedef struct trial {
    uint64_t seed;
    bool with[FEATURE_COUNT];
    cuts cuts;
    bool printing;
} trial;

typedef struct totals {
    int64_t runs, tasks, launches, replayed;
} totals;

/* Runs the program under each analysis, with replay and without. Returns whether all was right. */
bool try_program(const trial *trial, totals *totals);

#endif
