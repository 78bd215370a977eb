/* Starting and stopping the workers, and waiting for them. */
#include "exec/record.h"
#include "exec/stall.h"

#include "base/clock.h"
#include "sched/sleep.h"

#include <stdlib.h>

#define SUSPICIOUS_WAIT (10 * VS_MILLISECOND)

static bool poll_net(void *context, vs_worker *worker) {
    /* The launching thread stays awake for messages that only it may start. */
    return vs__net_poll(((vs_exec *)context)->net, vs__caller(worker)) || worker->index == 0;
}

static void pause_for(vs_exec *exec, vs_node *awaited) {
    atomic_store_explicit(&exec->watch.waiting, true, memory_order_relaxed);
    vs__worker_turn(exec->sched.workers, &exec->idle, awaited);
    atomic_store_explicit(&exec->watch.waiting, false, memory_order_relaxed);
    if (exec->idle.elapsed > SUSPICIOUS_WAIT) vs__trail_stalled(exec->net);
}

static void pause_for_net(void *context, bool fresh) {
    vs_exec *exec = context;
    if (fresh) exec->idle = (vs_idle){0};
    pause_for(exec, NULL);
    vs__worker_leave(exec->sched.workers); /* any pause may be the wait's last */
}

static void work_until_finished(vs_exec *exec, vs_node *node) {
    for (exec->idle = (vs_idle){0}; !vs__node_finished(node);) pause_for(exec, node);
}

static void work_until(vs_exec *exec, uint64_t step) {
    if (step >= exec->sched.window.oldest)
        work_until_finished(exec, vs__window_node(&exec->sched.window, step));
}

void vs__exec_wait_for_node(vs_exec *exec, vs_node *node) {
    work_until_finished(exec, node);
    vs__worker_leave(exec->sched.workers);
}

void vs__exec_wait_for(vs_exec *exec, uint64_t step) {
    work_until(exec, step);
    vs__worker_leave(exec->sched.workers);
}

void vs__exec_poll(vs_exec *exec) {
    if (!vs__net_poll(exec->net, exec->net->launcher)) return;
    vs__worker_leave(exec->sched.workers);
    if (exec->net->world.workers_may_call) vs__wake_one(&exec->sched);
}

void vs__exec_drain(vs_exec *exec, uint64_t unfinished) {
    const vs_window *window = &exec->sched.window;
    for (vs__exec_retire(exec); vs__exec_unfinished(exec) > unfinished; vs__exec_retire(exec)) {
        /* Watching the steps one by one would take each one's cache line from whoever runs it. */
        work_until(exec, VS_LEAST(window->oldest + VS_CHUNK_NODES, window->next - unfinished) - 1);
        work_until(exec, window->oldest);
    }
    if (exec->sched.count) vs__worker_leave(exec->sched.workers);
}

void vs__exec_help(vs_exec *exec, uint64_t unfinished) {
    enum { STEPS_PER_LOOK = 32 };
    for (unsigned steps = 1;
         vs__exec_unfinished(exec) > unfinished && vs__worker_try(exec->sched.workers); steps++)
        if (steps % STEPS_PER_LOOK == 0) vs__exec_retire(exec);
    vs__worker_leave(exec->sched.workers);
}

void vs__exec_create(vs_exec *exec, vs_forest *forest, vs_net *net, int workers) {
    exec->forest = forest;
    exec->net = net;
    exec->watch.lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    vs__failures_create(&exec->failures);
    size_t bytes = (size_t)workers * sizeof(vs_workspace);
    exec->workspaces = memset(vs__allocate_aligned(forest->heap, bytes, VS_CACHE_LINE), 0, bytes);
    vs__sched_create(forest->heap, &exec->sched, workers);
    for (int i = 0; i < workers; i++) exec->sched.workers[i].local = &exec->workspaces[i];
    exec->sched.poll = net->transport ? poll_net : NULL;
    exec->sched.watch = vs__watch_for_stall;
    exec->sched.context = exec;
    net->pause = pause_for_net;
    net->pause_context = exec;
    net->launcher = vs__caller(exec->sched.workers);
    vs__sched_start(forest->heap, &exec->sched);
}

void vs__exec_destroy(vs_exec *exec) {
    vs__sched_stop(&exec->sched);
    vs__records_clear(exec);
    for (int i = 0; i < exec->sched.count; i++) {
        vs__pool_clear(&exec->workspaces[i].pool);
        free(exec->workspaces[i].memory);
    }
    vs__heap_clear(&exec->failures.heap);
}
