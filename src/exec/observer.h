/* A way to watch the task graph being built and run, for reports and for tests. */
#ifndef VS_EXEC_OBSERVER_H
#define VS_EXEC_OBSERVER_H

#include "analysis/analysis.h"

typedef enum vs_step_kind {
    VS_STEP_TASK,
    VS_STEP_FOLD, /* reduction buffers into a field */
    VS_STEP_DROP, /* reduction buffers that a write has made needless */
    VS_STEP_SEND,
    VS_STEP_RECEIVE,
    VS_STEP_GATE,    /* waits for a launch's input futures */
    VS_STEP_COMBINE, /* makes a launch's future */
    VS_STEP_TRIM,    /* gives pages back */
    VS_STEP_UNMAP,   /* frees a destroyed field */
} vs_step_kind;

/* Points of a field that a step touches, and how. */
typedef struct vs_touch {
    vs_field *field;
    vs_area area; /* its points may be NULL */
    int mode;
} vs_touch;

/* Good only during the call. */
typedef struct vs_step_notice {
    uint64_t id; /* ascending, on this rank; there may be gaps */
    vs_step_kind kind;
    uint64_t launch; /* from 0, the same on every rank; other calls that order things count too */
    int64_t piece;   /* of a task */
    const char *name, *file; /* of the launch */
    int line;
    bool replayed;
    int peer; /* of a send or a receive, with the bytes that it carries */
    int64_t bytes;
    const vs_touch *touches;
    size_t touch_count;
    const uint64_t *predecessors; /* finished ones too */
    size_t predecessor_count;
} vs_step_notice;

/* Any function may be NULL. Times are vs__now's. */
typedef struct vs_observer {
    void *context;
    /* On the launching thread, in order of id, before the step can run. It may raise. */
    void (*planned)(void *context, const vs_step_notice *step);
    /* On the launching thread: the time that a launch spent being checked, analysed and wired. */
    void (*launched)(void *context, uint64_t launch, int64_t start, int64_t end);
    /* On the worker that ran the step. For a message, the time that it took to start it. */
    void (*ran)(void *context, uint64_t id, int worker, int64_t start, int64_t end);
} vs_observer;

/* Call it before the first launch. While `planned` is set, no history is shed, so that every
 * predecessor is reported, and memory grows with the number of launches. */
void vs__observe(vs_runtime *runtime, const vs_observer *observer);

#endif
