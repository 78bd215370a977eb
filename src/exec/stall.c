#include "exec/stall.h"

#include "base/clock.h"

#include <inttypes.h>
#include <stdio.h>

static void say(vs_exec *exec, const char *what, const char *name, const char *file, int64_t line) {
    char site[VS_MESSAGE_SIZE] = "";
    if (file) snprintf(site, sizeof site, " (%s:%" PRId64 ")", file, line);
    fprintf(stderr,
            "viewshed: rank %d has seen no progress for %" PRId64
            " s, and is still waiting for %s%s%s\n",
            exec->forest->rank, exec->stall / VS_SECOND, what, name, site);
    exec->watch.told = true;
}

static bool name_running_task(vs_exec *exec, vs_workspace *workspace) {
    const char *name = atomic_load_explicit(&workspace->running_name, memory_order_relaxed);
    if (!name) return false;
    char what[64];
    snprintf(what, sizeof what, "piece %" PRId64 " of task ",
             atomic_load_explicit(&workspace->running_piece, memory_order_relaxed));
    say(exec, what, name, atomic_load_explicit(&workspace->running_file, memory_order_relaxed),
        atomic_load_explicit(&workspace->running_line, memory_order_relaxed));
    return true;
}

/* With no task running, the oldest unfinished step is waiting for another rank. */
static void name_oldest_step(vs_exec *exec) {
    const vs_window *window = &exec->sched.window;
    for (const vs_record *record = exec->oldest; record; record = record->next)
        for (size_t i = 0; i < record->plan->steps.count; i++) {
            uint64_t id = record->first + i;
            if (id < window->oldest || vs__node_finished(vs__window_node(window, id))) continue;
            const vs_step *step = &record->plan->steps.items[i];
            const vs_shape *shape = record->plan->shape;
            char what[VS_NAME_SIZE + 64] = "task ";
            if (step->kind == VS_STEP_COMBINE)
                snprintf(what, sizeof what, "other ranks' results of task ");
            if (step->kind == VS_STEP_SEND || step->kind == VS_STEP_RECEIVE)
                snprintf(what, sizeof what, "a message of field '%s' %s rank %d, for task ",
                         step->field->name, step->kind == VS_STEP_SEND ? "to" : "from",
                         record->plan->peers.items[step->peer].rank);
            say(exec, what, shape->name, shape->file, shape->line);
            return;
        }
    const vs_trail *trail = &exec->net->trail;
    const vs_mark *mark = trail->log.count ? &VS_LAST(trail->log) : NULL;
    if (mark && mark->name)
        say(exec, "the other ranks to reach ", mark->name, mark->file, mark->line);
}

void vs__watch_for_stall(void *context, vs_worker *worker) {
    vs_exec *exec = context;
    if (pthread_mutex_trylock(&exec->watch.lock)) return;
    uint64_t progress = vs__sched_progress(&exec->sched);
    int64_t now = vs__now();
    bool waiting = atomic_load_explicit(&exec->watch.waiting, memory_order_relaxed);
    if (progress != exec->watch.progress || !exec->watch.since || !waiting) {
        exec->watch.progress = progress;
        exec->watch.since = now;
    } else if (!exec->watch.told && now - exec->watch.since >= exec->stall) {
        int busy = 0;
        while (busy < exec->sched.count && !name_running_task(exec, &exec->workspaces[busy]))
            busy++;
        if (busy == exec->sched.count && worker->index == 0) name_oldest_step(exec);
    }
    pthread_mutex_unlock(&exec->watch.lock);
}
