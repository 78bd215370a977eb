/* One run of a body on private copies. */
#ifndef VS_CHECK_TRIAL_H
#define VS_CHECK_TRIAL_H

#include "check/enclosure.h"
#include "exec/task.h"

/* The uses of one field share a copy, as they share its memory; each reducing use has its own. */
typedef struct vs_private {
    uint32_t use; /* the first */
    vs_set *points, *read_only;
    vs_enclosure *enclosure;
    vs_memory memory;
} vs_private;

/* Points that a child of the task may set. */
typedef struct vs_delegated {
    const vs_field *field;
    const vs_set *points;
} vs_delegated;

/* One worker's. All zeros but for the geometry's heap to begin with. */
typedef struct vs_checker {
    vs_heap heap;
    vs_geometry geometry;
    vs_enclosures enclosures;
    VS_VECTOR(vs_private) copies;
    VS_VECTOR(vs_memory) memory;       /* of each use */
    VS_VECTOR(vs_delegated) delegated; /* in the last trial */
    vs_bytes first, second, later;     /* the trials' outputs */
    vs_status first_status;
} vs_checker;

/* What unset points of a `write` use hold, in the first and the second trial. */
enum { VS_UNSET_FIRST = 0xC3, VS_UNSET_SECOND = 0x5D };

/* The first trial has one poison everywhere and the second another. To find what a result depends
 * on, a trial has the second poison only at some addresses. */
typedef struct vs_trial {
    bool second;
    const char *from, *to;
} vs_trial;

/* Makes the task's copies. */
void vs__trials_begin(vs_checker *checker, vs_task *task);

/* Runs the body, and fails the task if it strayed. `outputs` gets the points of each use that is
 * not `read`, packed, and then the result. */
void vs__trial_run(vs_checker *checker, vs_task *task, vs_trial trial, vs_bytes *outputs);

/* Drops the failure and the children that a trial left: only the last trial's may run. */
void vs__trial_forget(vs_task *task);

/* A use's part of the outputs. */
static inline size_t vs__output_bytes(const vs_task *task, uint32_t use) {
    const vs_declared_use *declared = &task->shape->uses[use];
    if (declared->privilege == VS_READ) return 0;
    return (size_t)vs__set_volume(task->points[use]) * declared->field->size;
}

/* The point that an address in or near a copy stands for. */
static inline vs_point_text vs__copy_point_text(const vs_task *task, const vs_private *copy,
                                                const char *address) {
    return vs__address_text(&copy->memory, task->shape->uses[copy->use].field->root->dims, address);
}

/* "use 1 (read, field 'x')". */
typedef struct vs_use_text {
    char text[VS_NAME_SIZE + 48];
} vs_use_text;
vs_use_text vs__use_text(const vs_shape *shape, uint32_t use);

/* Turns faults inside a checked body into its failure, while any runtime is checking. */
void vs__catch_faults(bool catching);

#endif
