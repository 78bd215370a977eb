#include "exec/brief.h"

#include "base/clock.h"
#include "exec/steps.h"

enum { TASKS_PER_SAMPLE = 31, BRIEF_NANOSECONDS = 220, LONG_NANOSECONDS = 2000 };

/* Brief samples count double: tasks that are being passed between cores look longer than they are.
 * The score is written only when it changes, so its cache line stays shared. */
static void note_time(vs_pace *pace, int64_t nanoseconds) {
    int score = atomic_load_explicit(&pace->score, memory_order_relaxed);
    int change = nanoseconds < BRIEF_NANOSECONDS  ? 2
                 : nanoseconds < LONG_NANOSECONDS ? -1
                                                  : -VS_BRIEF_SCORE;
    int next = VS_MOST(0, VS_LEAST(score + change, 2 * VS_BRIEF_SCORE));
    if (next != score) atomic_store_explicit(&pace->score, next, memory_order_relaxed);
}

/* A function that may have turned slow is holding up the launching thread: time the next task. */
static void watch_the_clock(vs_workspace *workspace) {
    int64_t tick = vs__now_roughly();
    if (tick != workspace->last_tick) workspace->until_sample = 0;
    workspace->last_tick = tick;
}

bool vs__run_paced(vs_task *task) {
    vs_workspace *workspace = vs__workspace(task->worker);
    bool sampled = workspace->until_sample == 0,
         watched = task->worker->index == 0 && vs__is_brief(task->shape);
    workspace->until_sample = sampled ? TASKS_PER_SAMPLE - 1 : workspace->until_sample - 1;
    if (!sampled && !watched) return vs__task_run(task);
    int64_t start = sampled ? vs__now() : 0;
    bool succeeded = vs__task_run(task);
    int64_t elapsed = task->sequel ? LONG_NANOSECONDS : sampled ? vs__now() - start : 0;
    if (sampled || task->sequel) note_time(task->shape->pace, elapsed);
    if (watched && elapsed >= LONG_NANOSECONDS) workspace->until_sample = 0;
    if (watched) watch_the_clock(workspace);
    return succeeded;
}

bool vs__exec_catch_up(vs_exec *exec, size_t steps) {
    if (vs__exec_unfinished(exec) > exec->brief_steps) {
        exec->brief_steps += steps;
        return false;
    }
    vs__exec_drain(exec, 0);
    return true;
}

/* Relaxed, with no exchange: the graph is empty, so no other thread is looking at any node. */
static void pass_over_node(vs_window *window, const vs_plan *plan, size_t step) {
    if (plan->wiring) {
        const uint32_t *distance = plan->successors.items + plan->wiring[step].first_successor;
        for (uint32_t i = 0; i < plan->wiring[step].successor_count; i++) {
            _Atomic int32_t *waiting =
                &vs__window_node(window, window->next + distance[i])->waiting;
            atomic_store_explicit(waiting, atomic_load_explicit(waiting, memory_order_relaxed) - 1,
                                  memory_order_relaxed);
        }
    }
    vs__window_skip(window, 1);
    vs__window_retire(window);
}

void vs__exec_run_now(vs_exec *exec, vs_plan *plan, uint64_t launch, const vs_values *values,
                      bool numbered) {
    _Alignas(max_align_t) char arguments[VS_MOST_BRIEF_ARGUMENTS];
    vs_buffer no_buffers;
    vs_record record; /* only what a task without futures or buffers looks at */
    record.exec = exec;
    record.plan = plan;
    record.launch = launch;
    record.values = *values;
    record.values.arguments = arguments;
    record.buffers = &no_buffers;
    record.results = arguments;
    record.failure = NULL;
    if (values->argument_size) memcpy(arguments, values->arguments, values->argument_size);
    if (numbered) vs__window_prepare(exec->forest->heap, &exec->sched.window, plan->steps.count);
    for (size_t step = 0; step < plan->steps.count; step++) {
        vs_node node = {.context = &record, .job = &plan->steps.items[step]};
        if (plan->steps.items[step].kind == VS_STEP_TASK &&
            !vs__run_task(exec->sched.workers, &node))
            vs__exec_wait_for_node(exec, &node);
        if (numbered) pass_over_node(&exec->sched.window, plan, step);
    }
    exec->forest->work += (int64_t)plan->steps.count;
    if (values->release) values->release(values->context);
}
