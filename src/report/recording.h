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

typedef struct vs_noted_step {
    uint64_t id, launch;
    vs_step_kind kind;
    uint32_t site;
    int64_t piece, bytes;                 /* a message's piece is its peer */
    size_t touches_end, predecessors_end; /* they start where the last step's end */
    int64_t chain;                        /* of its own launch's tasks, up to it */
    int worker;
    int64_t start, end, finish; /* a message finishes after the step that started it has ended */
} vs_noted_step;

typedef struct vs_timing {
    uint64_t id;
    int64_t start, end; /* start is 0 for a finish */
} vs_timing;

/* What only one worker writes. */
typedef struct vs_lane {
    _Alignas(VS_CACHE_LINE) vs_heap heap;
    VS_VECTOR(vs_timing) timings;
    int64_t busy;
} vs_lane;

typedef struct vs_recording {
    vs_exec *exec;
    bool detailed;   /* or else only the totals, in constant memory */
    bool unwritable; /* which has been reported already */
    int64_t began, launching;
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

/* Once the workers have stopped: gives each step its times, from `origin`, and frees the lanes. */
void vs__recording_stop(vs_recording *recording, int64_t origin);
void vs__recording_discard(vs_recording *recording);

static inline size_t vs__first_predecessor(const vs_recording *recording, size_t step) {
    return step ? recording->steps.items[step - 1].predecessors_end : 0;
}

/* The predecessor that finished last, or -1. */
int64_t vs__waited_for(const vs_recording *recording, size_t step);

/* What orders two steps. `field` is NULL if it is a future. */
typedef struct vs_reason {
    const vs_field *field;
    vs_set *points;
    int64_t earlier_mode, later_mode;
} vs_reason;
vs_reason vs__reason(const vs_recording *recording, size_t earlier, size_t later);

/* "reads point 7 of field 'x', which that step wrote". */
void vs__reason_text(vs_reason reason, char *text, size_t size);

/* A task's name, or else what the step is. */
const char *vs__step_name(const vs_recording *recording, const vs_noted_step *step);

#endif
