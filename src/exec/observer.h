/* A way to watch the task graph being built and run, for reports and for tests. */
#ifndef VS_EXEC_OBSERVER_H
#define VS_EXEC_OBSERVER_H

#include "plan/dependence.h"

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
    /* On the worker that ends a message or a future, which may be long after it ran. */
    void (*finished)(void *context, uint64_t id, int worker, int64_t time);
} vs_observer;

#endif
