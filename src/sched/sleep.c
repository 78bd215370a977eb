#include "sched/sleep.h"

#include "base/clock.h"

#include <sched.h>

enum { SPINS_PER_LOOK = 32 };

/* Yielding soon is what keeps more workers than cores from collapsing. */
#define SPIN_TIME (10 * VS_MICROSECOND)
#define YIELD_TIME VS_MILLISECOND
#define POLLING_YIELD_TIME (20 * VS_MILLISECOND)
#define POLLING_NAP (50 * VS_MICROSECOND)
#define WATCHER_NAP (250 * VS_MILLISECOND)

void vs__wake_sleeper(vs_sched *sched) {
    pthread_mutex_lock(&sched->lock);
    /* The waker takes the sleeper off the count, so one sleeper costs one system call. */
    bool any = atomic_load_explicit(&sched->sleepers, memory_order_relaxed) > 0;
    if (any) atomic_fetch_sub_explicit(&sched->sleepers, 1, memory_order_relaxed);
    sched->wakeups += any;
    pthread_mutex_unlock(&sched->lock);
    if (any) pthread_cond_signal(&sched->wake);
}

void vs__wake_all(vs_sched *sched) {
    pthread_mutex_lock(&sched->lock);
    pthread_cond_broadcast(&sched->wake);
    pthread_mutex_unlock(&sched->lock);
}

static bool work_visible(vs_sched *sched) {
    for (int i = 0; i < sched->count; i++)
        if (!vs__deque_empty(&sched->workers[i].successors) ||
            !vs__deque_empty(&sched->workers[i].released))
            return true;
    return !vs__deque_empty(sched->urgent) ||
           atomic_load_explicit(&sched->spilled, memory_order_seq_cst);
}

/* Seq_cst pairs with the exchange in vs__node_finish, as `sleepers` does with a push. */
static bool wait_is_over(vs_sched *sched, vs_node *awaited) {
    return atomic_load_explicit(&sched->stopping, memory_order_relaxed) ||
           (awaited && atomic_load_explicit(&awaited->edges, memory_order_seq_cst) == VS_FINISHED);
}

/* True if it was woken for work. A `nap` of 0 has no end. */
static bool sleep_until_needed(vs_sched *sched, vs_node *awaited, int64_t nap) {
    int64_t end = vs__now() + nap;
    struct timespec deadline = {end / VS_SECOND, end % VS_SECOND};
    pthread_mutex_lock(&sched->lock);
    if (awaited) atomic_store_explicit(&sched->awaited, awaited, memory_order_seq_cst);
    atomic_fetch_add_explicit(&sched->sleepers, 1, memory_order_seq_cst);
    bool over = work_visible(sched);
    while (!over && sched->wakeups == 0 && !wait_is_over(sched, awaited))
        over = nap ? pthread_cond_clockwait(&sched->wake, &sched->lock, CLOCK_MONOTONIC, &deadline)
                   : pthread_cond_wait(&sched->wake, &sched->lock);
    bool woken = sched->wakeups > 0;
    if (woken)
        sched->wakeups--;
    else
        atomic_fetch_sub_explicit(&sched->sleepers, 1, memory_order_relaxed);
    if (awaited) atomic_store_explicit(&sched->awaited, NULL, memory_order_relaxed);
    pthread_mutex_unlock(&sched->lock);
    return woken;
}

static void relax(void) {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

void vs__idle(vs_worker *worker, vs_idle *idle, vs_node *awaited, bool polling) {
    if (!idle->elapsed && ++idle->spins % SPINS_PER_LOOK) {
        if (!polling) relax();
        return;
    }
    int64_t now = vs__now();
    if (!idle->since) idle->since = now;
    bool spinning = !idle->elapsed;
    if (now - idle->since >= SPIN_TIME) idle->elapsed = now - idle->since;
    if (spinning) return;
    if (idle->elapsed < (polling ? POLLING_YIELD_TIME : YIELD_TIME)) {
        sched_yield();
        return;
    }
    worker->sched->watch(worker->sched->context, worker);
    int64_t nap = polling ? POLLING_NAP : worker->index <= 1 ? WATCHER_NAP : 0;
    if (!sleep_until_needed(worker->sched, awaited, nap)) return;
    *idle = (vs_idle){0};
    /* The launching thread may go back to the program instead of doing that work. */
    if (worker->index == 0) vs__wake_one(worker->sched);
}
