/* The workers that run the graph. Worker 0 is the launching thread, which works while it waits.
 *
 * A worker runs, in this order: what it readied that is hurried; urgent nodes; the successors of
 * what it just ran, newest first, while their data is in its cache; nodes that were ready when
 * released, oldest first; and what it can take from others. */
#ifndef VS_SCHED_SCHED_H
#define VS_SCHED_SCHED_H

#include "sched/deque.h"
#include "sched/window.h"

#include <pthread.h>

typedef struct vs_sched vs_sched;

struct vs_worker {
    vs_sched *sched;
    int index;
    void *local;             /* for the layer above */
    vs_node *next, *hurried; /* ready, and hidden from other workers */
    vs_node *last_hurried;
    vs_node *reserved;         /* not ready yet, and this worker's when it is */
    _Atomic uint64_t progress; /* nodes finished here */
    uint64_t victim;
    pthread_t thread;
    vs_deque successors, released;
};

/* Gives the outside world a turn. True if it wants another soon. */
typedef bool (*vs_poll_function)(void *context, vs_worker *worker);

struct vs_sched {
    vs_worker *workers;
    int count, started;
    vs_poll_function poll;                           /* or NULL */
    void (*watch)(void *context, vs_worker *worker); /* called now and then by idle workers */
    void *context;
    _Atomic bool stopping, shuffled;
    _Atomic int sleepers;
    _Atomic(vs_node *) awaited; /* by the launching thread, while it sleeps */
    _Atomic(vs_node *) spilled; /* a list of what did not fit in a deque; changed under the lock */
    vs_window window;
    vs_deque *urgent; /* the launching thread's */

    _Alignas(VS_CACHE_LINE) pthread_mutex_t lock;
    pthread_cond_t wake;
    int wakeups; /* sent and not yet taken */
    vs_node *last_spilled;
    uint64_t dice;
};

/* Starting is apart from creating so that `local` and `poll` can be set in between. */
void vs__sched_create(vs_heap *heap, vs_sched *sched, int workers);
void vs__sched_start(vs_heap *heap, vs_sched *sched);
void vs__sched_stop(vs_sched *sched);

/* From now on, ready nodes run in a random order. */
void vs__sched_shuffle(vs_sched *sched);

/* These three ready a node: behind the worker's other work, ahead of it, or as hurried. */
void vs__worker_queue(vs_worker *worker, vs_node *node);
void vs__worker_push(vs_worker *worker, vs_node *node);
static inline void vs__worker_hurry(vs_worker *worker, vs_node *node) {
    node->next = NULL;
    *(worker->hurried ? &worker->last_hurried->next : &worker->hurried) = node;
    worker->last_hurried = node;
}

/* Runs a ready node on the spot. */
void vs__worker_run(vs_worker *worker, vs_node *node);

/* From the launching thread: the next worker to look runs this node first. */
void vs__sched_urge(vs_sched *sched, vs_node *node);

/* Readies the node's successors. The node may be freed as soon as it is seen to be finished. */
void vs__node_finish(vs_worker *worker, vs_node *node);

/* How long a thread has found nothing to do. All zeros to begin with. */
typedef struct vs_idle {
    unsigned spins;
    int64_t since, elapsed; /* elapsed stays 0 while it only spins */
} vs_idle;

/* Runs one node, or idles briefly: at most until `awaited` finishes, if that is not NULL. */
void vs__worker_turn(vs_worker *worker, vs_idle *idle, vs_node *awaited);

/* Runs one node if there is any to be had. */
bool vs__worker_try(vs_worker *worker);

/* Before the launching thread goes back to the program: leaves nothing hidden from the others. */
void vs__worker_hand_over(vs_worker *worker);
static inline void vs__worker_leave(vs_worker *worker) {
    if (worker->hurried || worker->next || worker->reserved) vs__worker_hand_over(worker);
}

/* Nodes finished by all workers. */
uint64_t vs__sched_progress(vs_sched *sched);

#endif
