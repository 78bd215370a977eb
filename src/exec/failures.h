/* Failures, and the points of each field that they have spoiled.
 *
 * A step looks here just before it runs, when all that it depends on has finished. So a failure
 * reaches exactly the tasks that need its data, whatever the analysis, the replay and the ranks. */
#ifndef VS_EXEC_FAILURES_H
#define VS_EXEC_FAILURES_H

#include "regions/region.h"

#include <pthread.h>

/* Any thread may use it. Until the first failure it costs one relaxed load a step. */
typedef struct vs_failures {
    _Atomic bool any;
    pthread_mutex_t lock; /* over the rest, and over each field's `poison` */
    vs_heap heap;
    vs_geometry geometry;
    VS_VECTOR(const vs_failure *) log;
    const vs_failure *earliest;
    const vs_failure *total; /* has spoiled everything */
} vs_failures;

void vs__failures_create(vs_failures *failures);

/* Relaxed: the graph's edges order a failure before the steps that it concerns. */
static inline bool vs__any_failure(vs_failures *failures) {
    return atomic_load_explicit(&failures->any, memory_order_relaxed);
}

/* A copy that lasts as long as the runtime. */
const vs_failure *vs__failure_log(vs_failures *failures, const vs_failure *failure);

const vs_failure *vs__failure_earliest(vs_failures *failures);

/* Sets *holder to the earlier of it and `failure`, under the lock. */
void vs__failure_merge(vs_failures *failures, const vs_failure **holder, const vs_failure *failure);

/* No body runs from now on. `cause` lasts as long as the runtime. */
void vs__failures_halt(vs_failures *failures, const vs_failure *cause);

/* The earliest failure that has spoiled any of these points. With no field, only a halt. */
const vs_failure *vs__poison_find(vs_failures *failures, const vs_field *field,
                                  const vs_set *points);

/* Spoils the points, or with NULL makes them good again. */
void vs__poison_set(vs_failures *failures, vs_field *field, const vs_set *points,
                    const vs_failure *failure);

/* What is spoiled among the points, for another rank: a block from malloc that holds its own size,
 * as a size_t, and has `spare` more bytes after that many. NULL if there is no memory. */
void *vs__poison_write(vs_failures *failures, const vs_field *field, const vs_set *points,
                       size_t spare);
void vs__poison_read(vs_failures *failures, vs_field *field, const void *block);

#endif
