/* One timing of one call. Each gets a new runtime and a trimmed heap, so that nothing it needs has
 * been remembered, and its memory is as fresh at one size as at another. */
#ifndef BENCH_CALLS_TRIAL_H
#define BENCH_CALLS_TRIAL_H

#include <stdio.h>
#include <viewshed.h>

enum { PIECES = 64, ROW = 1000, POINTS_PER_ITEM = 100, MOST_ARRAYS = 16 };

typedef struct trial {
    int64_t points;
    int64_t items; /* pieces or tasks, for the calls whose cost follows those */
    bool scattered;
    bool first;          /* of its size: only this one's answer and memory count */
    vs_runtime *runtime; /* NULL for a plain loop */
    vs_region *root;

    double started, microseconds, resident_bytes;
    double answer; /* on which all systems must agree */
    void *arrays[MOST_ARRAYS];
    int array_count;
} trial;

typedef void (*trial_function)(trial *t);

enum {
    REGULAR = 1,
    SCATTERED = 2,
    EITHER = REGULAR | SCATTERED,
    GRID = 4,    /* the root is 2-D, in rows of ROW points */
    CENTRAL = 8, /* even --quick runs it on two ranks */
    SLOW = 16,   /* scattered, it takes seconds at the largest size, and so gets one sample there */
    NO_RUNTIME = 32, /* so ranks mean nothing to it */
};

typedef struct call {
    const char *name;
    int traits;
    trial_function viewshed, plain; /* the plain loop that does the same work, for a bulk call */
} call;

/* Each list ends with a call that has no name. */
extern const call set_calls[], data_calls[], task_calls[], loop_calls[], checkpoint_calls[],
    reader_calls[];

void run_trial(trial *t, const call *chosen, bool plain);

/* What lies between these is timed. Both wait for all tasks, on all ranks. */
void start(trial *t);
void stop(trial *t);

/* Zeroed and touched, and freed after the trial. */
void *array_of(trial *t, int64_t count, size_t size);

/* Untouched, as a plain loop would get the memory for its result. Free it. */
void *fresh(int64_t count, size_t size);

/* ---- Inputs, as arrays with a value for each point. `salt` tells apart two of a kind. ---- */

int64_t *colours(trial *t, uint64_t salt); /* below PIECES: at random, or in blocks */
int64_t *pointers(trial *t);               /* to a random point, or to the next */
vs_range *ranges(trial *t);                /* those points, with their successors if scattered */
double *reals(trial *t);

/* Lists a random half: of single points, or of stretches of ROW. */
int64_t *chosen_points(trial *t, uint64_t salt, int64_t *count);

/* This rank's share of the root, and the number of its first point. */
vs_box own_share(const trial *t, int64_t *first);

vs_field *field_of(trial *t, vs_type type, size_t size, const void *values);
vs_partition *colouring(trial *t, uint64_t salt);

/* Depends on which value is at which point. */
void answer_with(trial *t, const double *values, int64_t step);

/* Stops, and answers with a field of doubles. */
void finish_field(trial *t, vs_field *field);

/* ---- Files ---- */

typedef struct path {
    char text[256];
} path;

/* The same on all ranks, if it is `shared`. */
path scratch_path(bool shared);
FILE *open_file(const path *where, const char *mode);

#endif
