/* A graph of closures. A node runs once all its predecessors have finished. */
#ifndef VS_SCHED_NODE_H
#define VS_SCHED_NODE_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { VS_CACHE_LINE = 64, VS_MOST_WIRED = (1 << 30) - 1 };

typedef enum vs_urgency {
    VS_ORDINARY,
    VS_HURRIED,  /* short, and others wait for it: it runs where it becomes ready */
    VS_JUNCTION, /* the same, but it leaves no data in the cache, so its successors only queue */
} vs_urgency;

typedef struct vs_node vs_node;
typedef struct vs_worker vs_worker;

/* Belongs to the successor, and must last until that has started. */
typedef struct vs_edge {
    vs_node *successor;
    struct vs_edge *next;
} vs_edge;

/* Returns false if the node is not finished yet; whoever ends it then calls vs__node_finish. */
typedef bool (*vs_node_function)(vs_worker *worker, vs_node *node);

/* A node starts as all zeros, and may gain successors and lose predecessors from then on.
 *
 * Invariant: each finished predecessor takes one from `waiting`, and the release adds their number.
 * So it is never positive before the release, and whoever brings it back to zero readies the node.
 */
struct vs_node {
    _Atomic int32_t waiting;
    unsigned wired_count : 30;
    unsigned urgency : 2;
    const uint32_t *wired;    /* successors known in advance, as distances in the window */
    _Atomic(vs_edge *) edges; /* the other successors; VS_FINISHED at the end */
    vs_node_function run;
    void *context;
    const void *job;
    vs_node *next; /* in a list of ready nodes */
    uint64_t id;
};

extern vs_edge vs__finished_mark;
#define VS_FINISHED (&vs__finished_mark)

/* Acquire: whoever sees a node finished also sees what it wrote. */
static inline bool vs__node_finished(vs_node *node) {
    return atomic_load_explicit(&node->edges, memory_order_acquire) == VS_FINISHED;
}

/* Makes `node` wait for `predecessor`. False, with `edge` unused, if that has finished. */
static inline bool vs__node_follow(vs_node *node, vs_node *predecessor, vs_edge *edge) {
    edge->successor = node;
    edge->next = atomic_load_explicit(&predecessor->edges, memory_order_acquire);
    /* Release publishes the edge to the thread that finishes the predecessor. */
    while (edge->next != VS_FINISHED)
        if (atomic_compare_exchange_weak_explicit(&predecessor->edges, &edge->next, edge,
                                                  memory_order_acq_rel, memory_order_acquire))
            return true;
    return false;
}

/* Says how many predecessors the node has, once it is filled in. True if the caller must ready it.
 * Every change to `waiting` is acq_rel, so the last one has seen all that came before the others.
 */
static inline bool vs__node_release(vs_node *node, uint32_t predecessors) {
    if (predecessors == 0) return true;
    int32_t count = (int32_t)predecessors;
    return atomic_fetch_add_explicit(&node->waiting, count, memory_order_acq_rel) == -count;
}

/* Counts one predecessor as finished. True if the caller must ready the node. */
static inline bool vs__node_count_down(vs_node *node) {
    return atomic_fetch_sub_explicit(&node->waiting, 1, memory_order_acq_rel) == 1;
}

#endif
