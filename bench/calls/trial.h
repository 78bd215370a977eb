/* One timing of one call. Each gets a new runtime, so nothing that it needs has been remembered. */
#ifndef BENCH_CALLS_TRIAL_H
#define BENCH_CALLS_TRIAL_H

#include <viewshed.h>

enum { PIECES = 64, ROW = 1000, POINTS_PER_ITEM = 100, MOST_ARRAYS = 16 };

typedef struct trial {
    int64_t points;
    int64_t items; /* pieces or tasks, for the calls whose cost follows those */
    bool scattered;
    vs_runtime *runtime; /* NULL for a plain loop */
    vs_region *root;

    double started, microseconds, resident_bytes;
    void *arrays[MOST_ARRAYS];
    int array_count;
} trial;

typedef void (*trial_function)(trial *t);

enum { REGULAR = 1, SCATTERED = 2, EITHER = REGULAR | SCATTERED };

typedef struct call {
    const char *name;
    int inputs;
    trial_function viewshed, plain; /* the plain loop that does the same work, for a bulk call */
    bool grid;                      /* the root is 2-D, in rows of ROW points */
} call;

/* Each list ends with a call that has no name. */
extern const call set_calls[], data_calls[], task_calls[], file_calls[];

void run_trial(trial *t, const call *chosen, trial_function function);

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

/* Whether a point is among a random half: of single points, or of stretches of ROW. */
bool is_chosen(const trial *t, uint64_t salt, int64_t point);

/* This rank's share of the root, and the number of its first point. */
vs_box own_share(const trial *t, int64_t *first);

vs_field *field_of(trial *t, vs_type type, size_t size, const void *values);
vs_partition *colouring(trial *t, uint64_t salt);

#endif
