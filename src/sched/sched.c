#include "sched/sleep.h"

#include "base/map.h"

enum { RESERVED = 1 << 30, CONTEXT_LINES = 4 };

/* Relaxed: it is set before the first node exists. */
static bool shuffled(vs_sched *sched) {
    return atomic_load_explicit(&sched->shuffled, memory_order_relaxed);
}

void vs__sched_shuffle(vs_sched *sched) {
    atomic_store_explicit(&sched->shuffled, true, memory_order_relaxed);
}

/* When shuffling, every node comes this way, and joins the list at a random end. */
static void spill(vs_sched *sched, vs_node *node) {
    pthread_mutex_lock(&sched->lock);
    vs_node *first = atomic_load_explicit(&sched->spilled, memory_order_relaxed);
    bool in_front =
        !first || (shuffled(sched) && (sched->dice = vs__mix(sched->dice, node->id + 1)) & 1);
    node->next = in_front ? first : NULL;
    if (in_front)
        atomic_store_explicit(&sched->spilled, node, memory_order_seq_cst);
    else
        sched->last_spilled->next = node;
    if (!node->next) sched->last_spilled = node;
    pthread_mutex_unlock(&sched->lock);
}

/* Refills the worker's empty queue. Relaxed: the lock orders the list. */
static vs_node *take_spilled(vs_worker *worker) {
    vs_sched *sched = worker->sched;
    if (!atomic_load_explicit(&sched->spilled, memory_order_relaxed)) return NULL;
    pthread_mutex_lock(&sched->lock);
    vs_node *node = atomic_load_explicit(&sched->spilled, memory_order_relaxed);
    for (int room = shuffled(sched) ? 1 : VS_DEQUE_SLOTS / 2; node && room > 0; room--) {
        vs_node *next = node->next;
        vs__deque_push(&worker->released, node);
        node = next;
    }
    atomic_store_explicit(&sched->spilled, node, memory_order_relaxed);
    pthread_mutex_unlock(&sched->lock);
    return vs__deque_take(&worker->released, NULL);
}

static void publish(vs_sched *sched, vs_deque *deque, vs_node *node) {
    if (shuffled(sched) || !vs__deque_push(deque, node)) spill(sched, node);
    vs__wake_one(sched);
}

void vs__worker_queue(vs_worker *worker, vs_node *node) {
    publish(worker->sched, &worker->released, node);
}

void vs__worker_push(vs_worker *worker, vs_node *node) {
    publish(worker->sched, &worker->successors, node);
}

void vs__sched_urge(vs_sched *sched, vs_node *node) { publish(sched, sched->urgent, node); }

static void make_ready(vs_worker *worker, vs_node *node) {
    if (node->urgency != VS_ORDINARY)
        vs__worker_hurry(worker, node);
    else if (worker->next || shuffled(worker->sched))
        vs__worker_push(worker, node);
    else
        worker->next = node; /* out of the deque, since the worker is about to run it anyway */
}

/* A worker with nothing else to do reserves a successor that is still waiting, and watches its
 * count. That passes the node on in one hop between cores, where a push and a steal take several.
 */
static void notify_or_reserve(vs_worker *worker, vs_node *node) {
    /* Trying the likeliest count first fetches the line once, for writing. */
    for (int32_t seen = 2; seen > 1 && seen < RESERVED;)
        if (atomic_compare_exchange_weak_explicit(&node->waiting, &seen, seen - 1 + RESERVED,
                                                  memory_order_acq_rel, memory_order_relaxed)) {
            worker->reserved = node;
            for (size_t line = 0; line < CONTEXT_LINES; line++)
                __builtin_prefetch((char *)node->context + line * VS_CACHE_LINE);
            return;
        }
    if (vs__node_count_down(node)) make_ready(worker, node);
}

static void give_up_reserved(vs_worker *worker) {
    vs_node *node = worker->reserved;
    if (!node) return;
    worker->reserved = NULL;
    if (atomic_fetch_sub_explicit(&node->waiting, RESERVED, memory_order_acq_rel) == RESERVED)
        vs__worker_push(worker, node);
}

typedef enum passing { TO_RUN_NEXT, TO_RESERVE, TO_QUEUE } passing;

static inline void notify(vs_worker *worker, vs_node *node, passing how) {
    if (how == TO_RESERVE && !worker->next && !worker->reserved)
        notify_or_reserve(worker, node);
    else if (!vs__node_count_down(node))
        return;
    else if (how == TO_QUEUE && node->urgency == VS_ORDINARY)
        vs__worker_queue(worker, node);
    else
        make_ready(worker, node);
}

static bool running_dry(vs_worker *worker) {
    return worker->sched->count > 1 && vs__deque_empty(&worker->successors) &&
           vs__deque_empty(&worker->released);
}

void vs__node_finish(vs_worker *worker, vs_node *node) {
    vs_sched *sched = worker->sched;
    passing how = node->urgency == VS_JUNCTION ? TO_QUEUE
                  : running_dry(worker)        ? TO_RESERVE
                                               : TO_RUN_NEXT;
    for (unsigned i = 0; i < node->wired_count; i++)
        notify(worker, vs__window_node(&sched->window, node->id + node->wired[i]), how);
    vs_edge *edge = atomic_exchange_explicit(&node->edges, VS_FINISHED, memory_order_seq_cst);
    while (edge) {
        vs_edge copy = *edge; /* gone once its successor can start */
        notify(worker, copy.successor, how);
        edge = copy.next;
    }
    if (atomic_load_explicit(&sched->awaited, memory_order_seq_cst) == node) vs__wake_all(sched);
    /* Relaxed, and no exchange: only this worker writes it, and it is only a sign of life. */
    uint64_t progress = atomic_load_explicit(&worker->progress, memory_order_relaxed);
    atomic_store_explicit(&worker->progress, progress + 1, memory_order_relaxed);
}

static vs_node *steal(vs_worker *thief) {
    vs_sched *sched = thief->sched;
    vs_node *node = take_spilled(thief);
    for (int tries = 0; !node && tries < sched->count; tries++) {
        vs_worker *victim = &sched->workers[thief->victim++ % (uint64_t)sched->count];
        if (victim == thief) continue;
        node = vs__deque_take(&victim->released, &thief->released);
        if (!node) node = vs__deque_take(&victim->successors, NULL);
    }
    if (node && !vs__deque_empty(&thief->released)) vs__wake_one(sched);
    return node;
}

static vs_node *find_work(vs_worker *worker) {
    vs_node *node = worker->hurried;
    if (node) {
        worker->hurried = node->next;
        return node;
    }
    /* Acquire: the count's last change has seen all that the node's predecessors did. */
    if ((node = worker->reserved) &&
        atomic_load_explicit(&node->waiting, memory_order_acquire) == RESERVED) {
        worker->reserved = NULL;
        return node;
    }
    if ((node = vs__deque_take(worker->sched->urgent, NULL))) return node;
    if ((node = worker->next)) {
        worker->next = NULL;
        return node;
    }
    if ((node = vs__deque_pop(&worker->successors))) return node;
    if ((node = vs__deque_take(&worker->released, NULL))) return node;
    return steal(worker);
}

void vs__worker_run(vs_worker *worker, vs_node *node) {
    give_up_reserved(worker);
    if (node->run(worker, node)) vs__node_finish(worker, node);
}

void vs__worker_turn(vs_worker *worker, vs_idle *idle, vs_node *awaited) {
    vs_sched *sched = worker->sched;
    bool polling = sched->poll && !worker->hurried && sched->poll(sched->context, worker);
    if (awaited && vs__node_finished(awaited)) return;
    vs_node *node = find_work(worker);
    if (!node) {
        if (idle->elapsed > 0) give_up_reserved(worker); /* it may be about to lose its core */
        vs__idle(worker, idle, awaited, polling);
        return;
    }
    *idle = (vs_idle){0};
    vs__worker_run(worker, node);
}

bool vs__worker_try(vs_worker *worker) {
    vs_sched *sched = worker->sched;
    if (sched->poll && !worker->hurried) sched->poll(sched->context, worker);
    vs_node *node = find_work(worker);
    if (node) vs__worker_run(worker, node);
    return node;
}

void vs__worker_hand_over(vs_worker *worker) {
    while (worker->hurried) vs__worker_run(worker, find_work(worker));
    give_up_reserved(worker);
    if (worker->next) vs__worker_push(worker, worker->next);
    worker->next = NULL;
}

uint64_t vs__sched_progress(vs_sched *sched) {
    uint64_t progress = 0;
    for (int i = 0; i < sched->count; i++)
        progress += atomic_load_explicit(&sched->workers[i].progress, memory_order_relaxed);
    return progress;
}

static void *work(void *argument) {
    vs_worker *worker = argument;
    vs_idle idle = {0};
    /* Relaxed: the graph is empty by then, and the join orders the rest. */
    while (!atomic_load_explicit(&worker->sched->stopping, memory_order_relaxed))
        vs__worker_turn(worker, &idle, NULL);
    return NULL;
}

static void create_deque(vs_deque *deque) {
    atomic_init(&deque->front, 0);
    atomic_init(&deque->back, 0);
}

void vs__sched_create(vs_heap *heap, vs_sched *sched, int workers) {
    *sched = (vs_sched){.lock = PTHREAD_MUTEX_INITIALIZER, .wake = PTHREAD_COND_INITIALIZER};
    vs__window_create(heap, &sched->window);
    sched->urgent = vs__allocate_aligned(heap, sizeof(vs_deque), VS_CACHE_LINE);
    create_deque(sched->urgent);
    sched->workers = vs__allocate_aligned(heap, (size_t)workers * sizeof(vs_worker), VS_CACHE_LINE);
    for (int i = 0; i < workers; i++) {
        vs_worker *worker = &sched->workers[i];
        memset(worker, 0, offsetof(vs_worker, successors)); /* the slots stay untouched pages */
        worker->sched = sched;
        worker->index = i;
        worker->victim = (uint64_t)i;
        create_deque(&worker->successors);
        create_deque(&worker->released);
    }
    sched->count = workers;
}

void vs__sched_start(vs_heap *heap, vs_sched *sched) {
    while (sched->started < sched->count - 1) {
        vs_worker *worker = &sched->workers[sched->started + 1];
        int error = pthread_create(&worker->thread, NULL, work, worker);
        if (error)
            vs__raise(heap, VS_ERROR_MEMORY, "cannot start a thread for worker %d of %d: %s",
                      worker->index + 1, sched->count, strerror(error));
        sched->started++;
    }
}

void vs__sched_stop(vs_sched *sched) {
    if (sched->started == 0) return;
    atomic_store_explicit(&sched->stopping, true, memory_order_relaxed);
    vs__wake_all(sched);
    for (; sched->started > 0; sched->started--)
        pthread_join(sched->workers[sched->started].thread, NULL);
}
