/* Index launches by which a blocking call does its own work where the data is.
 *
 * Arguments are never sent, so the tasks may read this rank's memory through a context, and hand
 * their findings back to this rank in parcels. They must not touch the runtime's heap or sets. */
#ifndef VS_DERIVE_JOB_H
#define VS_DERIVE_JOB_H

#include "launch/launch.h"

typedef struct vs_parcel {
    vs_block block;
    struct vs_parcel *next;
    int64_t piece; /* of the task that made it */
    size_t size;
    int64_t words[];
} vs_parcel;

typedef VS_VECTOR(vs_parcel *) vs_parcels;

/* One task of a job. */
typedef struct vs_stint {
    vs_task *task;
    const void *context;
    vs_heap heap; /* emptied when the task ends; raising on it fails the call, on every rank */
    vs_parcel *parcels, **last;
} vs_stint;

typedef void (*vs_work)(vs_stint *stint);

/* Launches and waits. If `parcels` is not NULL it gets those of this rank's tasks, by ascending
 * piece and then in the order made. Of several failures, the lowest piece's is raised. */
void vs__job_run(vs_call *call, vs_work work, const void *context, const vs_clause *uses,
                 int use_count, vs_parcels *parcels);

/* The same for one use, but the tasks run even on data that a failure has reached. */
void vs__job_run_regardless(vs_call *call, vs_work work, const void *context, vs_clause use,
                            vs_purpose purpose);

/* For a task: room for `size` bytes that outlast it. */
void *vs__parcel_add(vs_stint *stint, size_t size);

void vs__parcels_discard(vs_heap *heap, vs_parcels *parcels);

#endif
