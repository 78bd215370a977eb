/* What one rank's steps were, when they ran, and why they did not run sooner. */
#ifndef VS_REPORT_RECORDING_H
#define VS_REPORT_RECORDING_H

#include "exec/exec.h"

/* A place in the program that launches. */
typedef struct vs_site {
    const char *name, *file;
    int line;
    int64_t chain, chain_tasks; /* the longest run of its tasks that one launch put in series */
} vs_site;

typedef struct vs_noted_touch {
    vs_set *points; /* retained, as the field is */
    vs_field *field;
    int mode;
} vs_noted_touch;

enum { VS_SPAWNED = -1 };

typedef struct vs_noted_step {
    uint64_t id;
    int64_t launch; /* VS_SPAWNED for a child */
    vs_step_kind kind;
    uint32_t site;
    int64_t piece, bytes;                 /* a message's piece is its peer */
    size_t touches_end, predecessors_end; /* they start where the last step's end */
    int64_t chain;                        /* of its own launch's tasks, up to it */
    int worker;
    int64_t start, end, finish; /* a message finishes after the step that started it has ended */
    size_t launched_after; /* how many steps back is the last that the program waited for, or 0 */
} vs_noted_step;

typedef struct vs_timing {
    uint64_t id;
    int64_t start, end; /* start is 0 for a finish */
} vs_timing;

typedef struct vs_child_run {
    const char *name, *file;
    int line;
    int64_t piece, start, end;
} vs_child_run;

/* A time before a launch in which the program was launching nothing. */
typedef struct vs_pause {
    int64_t launch, start, end;
    int64_t last_step; /* to finish in it, or -1 */
} vs_pause;

/* What only one worker writes. */
typedef struct vs_lane {
    _Alignas(VS_CACHE_LINE) vs_heap heap;
    VS_VECTOR(vs_timing) timings;
    VS_VECTOR(vs_child_run) children;
    int64_t busy, child_count;
} vs_lane;

typedef struct vs_recording {
    vs_exec *exec;
    bool detailed;   /* or else only the totals, in constant memory */
    bool unwritable; /* which has been reported already */
    int64_t began, launching, last_launched;
    VS_VECTOR(vs_pause) pauses;
    int64_t launches, replayed;
    vs_lane *lanes;
    VS_VECTOR(vs_site) sites;
    vs_map site_numbers;
    VS_VECTOR(vs_noted_step) steps;
    VS_VECTOR(vs_noted_touch) touches;
    vs_ids predecessors;  /* as indices of steps */
    int64_t launch_tasks; /* so far, of the newest launch */
} vs_recording;

/* Becomes the observer. */
void vs__recording_start(vs_recording *recording, vs_exec *exec, bool detailed);

/* On the worker that ran a spawned task, if there are lanes. */
void vs__recording_note_child(vs_recording *recording, int worker, vs_child_run run);

/* Once the workers have stopped: gives each step its times, from `origin`, adds a step for each
 * child, and frees the lanes. */
void vs__recording_stop(vs_recording *recording, int64_t origin);
void vs__recording_discard(vs_recording *recording);

static inline size_t vs__first_predecessor(const vs_recording *recording, size_t step) {
    return step ? recording->steps.items[step - 1].predecessors_end : 0;
}

#endif
