/* Carrying out plans: each step becomes a node of the graph. For the launching thread. */
#ifndef VS_EXEC_EXEC_H
#define VS_EXEC_EXEC_H

#include "exec/failures.h"
#include "exec/observer.h"
#include "exec/task.h"
#include "net/gossip.h"

typedef struct vs_exec vs_exec;

/* What differs between launches of one shape. */
typedef struct vs_values {
    const void *arguments;
    size_t argument_size;
    vs_future *const *inputs;
    void *context;
    void (*release)(void *context);
} vs_values;

/* The numbers of a launch's first messages to and from a peer. */
typedef struct vs_sequences {
    uint64_t sent, received;
} vs_sequences;

/* One launch of a plan, with all that its steps need, in one block. It is freed when its steps have
 * finished and so have all that use its buffers. */
typedef struct vs_record {
    vs_exec *exec;
    vs_plan *plan;
    uint64_t launch, first; /* its number, and its first step's id */
    vs_values values;       /* its own copies */
    vs_buffer *buffers;
    struct vs_record **sources;
    vs_sequences *sequences; /* for each peer */
    vs_future *future;
    char *results; /* of each task here */
    vs_ticket ticket;
    const vs_failure *failure; /* the earliest to reach one of its tasks */

    struct vs_record *next;
    size_t bytes, references;
    int64_t unclaimed; /* points of its buffers that no plan uses up yet */
} vs_record;

struct vs_exec {
    vs_forest *forest;
    vs_net *net;
    vs_observer observer;
    int64_t stall; /* how long a wait may see no progress before it says so */
    bool paced;    /* tasks are timed, so that brief ones can run at their launch */
    vs_workspace *workspaces;
    vs_sched sched;
    _Alignas(VS_CACHE_LINE) vs_failures failures;

    _Alignas(VS_CACHE_LINE) vs_record *oldest, *newest; /* with steps not yet retired */
    vs_map holders;   /* launch number to record, while unclaimed */
    vs_map sequences; /* rank to the next numbers */
    vs_idle idle;
    uint64_t brief_steps; /* the newest steps that are all brief tasks */
    struct {
        _Atomic bool waiting; /* the launching thread is */
        pthread_mutex_t lock; /* over the rest */
        uint64_t progress;
        int64_t since;
        bool told;
    } watch;
};

void vs__exec_create(vs_exec *exec, vs_forest *forest, vs_net *net, int workers);

/* Stops the workers, once every step has finished, and frees what is not on the heap. */
void vs__exec_destroy(vs_exec *exec);

/* Finds the buffers that a draft's parts name, and adds up its volumes. */
void vs__exec_resolve(vs_exec *exec, vs_plan *draft, uint64_t launch);

/* Which of a plan's edges come from its wiring. */
typedef enum vs_wired {
    VS_UNWIRED,
    VS_WIRED_WITHIN, /* in a trace's first period, nothing before it is wired */
    VS_WIRED,
} vs_wired;

/* Starts a launch. `edges`, which may be NULL, are its steps' other predecessors. Returns one
 * reference to its future, if it has one. If it raises, nothing has started. */
vs_future *vs__exec_submit(vs_exec *exec, vs_plan *plan, uint64_t launch, const vs_values *values,
                           const vs_edges *edges, vs_wired wired);

/* Frees what finished launches held. */
void vs__exec_retire(vs_exec *exec);

/* Numbers messages from 0 again. Every rank does so at one launch, once all have drained. */
void vs__exec_forget_peers(vs_exec *exec);

/* Runs tasks until only so many steps are unfinished, or none is ready. It never waits. */
void vs__exec_help(vs_exec *exec, uint64_t unfinished);

/* Gives messages a turn, before the launching thread goes back to the program. */
void vs__exec_poll(vs_exec *exec);

/* Call it before the first launch. While `planned` is set, no history is shed, so that every
 * predecessor is reported, and memory grows with the number of launches. */
void vs__exec_observe(vs_exec *exec, const vs_observer *observer);

/* Before the plan is submitted. */
void vs__tell_observer(vs_exec *exec, const vs_plan *plan, uint64_t launch, const vs_values *values,
                       const vs_edges *edges, bool replayed);

static inline bool vs__exec_finished(const vs_exec *exec, uint64_t step) {
    const vs_window *window = &exec->sched.window;
    return step < window->oldest || vs__node_finished(vs__window_node(window, step));
}

/* These run tasks while they wait, and raise if ranks diverge. */
void vs__exec_wait_for(vs_exec *exec, uint64_t step);
void vs__exec_wait_for_node(vs_exec *exec, vs_node *node);
void vs__exec_drain(vs_exec *exec, uint64_t unfinished);

static inline uint64_t vs__exec_unfinished(const vs_exec *exec) {
    return exec->sched.window.next - exec->sched.window.oldest;
}

void vs__future_release(vs_future *future);

#endif
