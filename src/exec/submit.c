/* Turning a plan's steps into nodes of the graph. */
#include "exec/record.h"

#include "base/clock.h"
#include "exec/brief.h"

/* Fewer steps than this cost the launching thread less to release than to hand out. */
enum { STEPS_PER_SHARE = 128 };

static const struct {
    vs_node_function run;
    vs_urgency urgency;
} kinds[] = {
    [VS_STEP_TASK] = {vs__run_task, VS_ORDINARY},
    [VS_STEP_FOLD] = {vs__run_local_step, VS_ORDINARY},
    [VS_STEP_DROP] = {vs__run_local_step, VS_ORDINARY},
    [VS_STEP_SEND] = {vs__run_send, VS_HURRIED},
    [VS_STEP_RECEIVE] = {vs__run_receive, VS_HURRIED},
    [VS_STEP_GATE] = {vs__run_local_step, VS_JUNCTION},
    [VS_STEP_JOIN] = {vs__run_local_step, VS_JUNCTION},
    [VS_STEP_COMBINE] = {vs__run_combine, VS_HURRIED},
    [VS_STEP_TRIM] = {vs__run_local_step, VS_ORDINARY},
    [VS_STEP_UNMAP] = {vs__run_local_step, VS_HURRIED},
};

static bool run_observed(vs_worker *worker, vs_node *node) {
    const vs_observer *observer = &((const vs_record *)node->context)->exec->observer;
    uint64_t id = node->id;
    int64_t start = vs__now();
    bool finished = kinds[((const vs_step *)node->job)->kind].run(worker, node);
    observer->ran(observer->context, id, worker->index, start, vs__now());
    return finished;
}

/* Fills in a step's node, and returns how many predecessors its wiring gives it. */
static inline uint32_t fill_node(vs_node *node, vs_record *record, size_t index, vs_wired wired) {
    const vs_plan *plan = record->plan;
    const vs_step *step = &plan->steps.items[index];
    node->run = record->exec->observer.ran ? run_observed : kinds[step->kind].run;
    node->context = record;
    node->job = step;
    node->id = record->first + index;
    node->urgency = kinds[step->kind].urgency & 3U;
    if (wired == VS_UNWIRED) return 0;
    const vs_wiring *wiring = &plan->wiring[index];
    node->wired = plan->successors.items + wiring->first_successor;
    node->wired_count = wiring->successor_count & VS_MOST_WIRED;
    return wiring->within + (wired == VS_WIRED ? wiring->carried : 0);
}

static inline void release_node(vs_worker *worker, vs_node *node, uint32_t predecessors,
                                bool at_once) {
    if (!vs__node_release(node, predecessors)) return;
    if (node->urgency == VS_JUNCTION)
        vs__worker_run(worker, node); /* so that the steps after it need not wait */
    else if (at_once || node->urgency == VS_HURRIED)
        vs__worker_hurry(worker, node);
    else
        vs__worker_queue(worker, node);
}

/* A run of a replayed launch's steps, for a worker to release. */
typedef struct share {
    vs_node node;
    size_t first, last;
} share;

static bool release_share(vs_worker *worker, vs_node *node) {
    vs_record *record = node->context;
    /* Once its last step is released, the record, and the share in it, may go. */
    for (size_t index = ((share *)node)->first, last = ((share *)node)->last; index < last;
         index++) {
        vs_node *step = vs__window_node(&worker->sched->window, record->first + index);
        release_node(worker, step, fill_node(step, record, index, VS_WIRED), false);
    }
    return false;
}

static void hand_out(vs_record *record, size_t first, share *shares, size_t count) {
    size_t steps = record->plan->steps.count - first;
    for (size_t i = 0; i < count; i++) {
        shares[i] = (share){.node = {.run = release_share, .context = record},
                            .first = first + steps * i / count,
                            .last = first + steps * (i + 1) / count};
        vs__sched_urge(&record->exec->sched, &shares[i].node);
    }
}

static inline uint32_t follow(const vs_window *window, vs_node *node, uint64_t id,
                              vs_edge **spare) {
    if (id < window->oldest || !vs__node_follow(node, vs__window_node(window, id), *spare))
        return 0;
    ++*spare;
    return 1;
}

static void release_steps(vs_record *record, size_t count, const vs_edges *edges, vs_wired wired,
                          vs_edge *spare) {
    vs_exec *exec = record->exec;
    const vs_window *window = &exec->sched.window;
    const vs_shape *shape = record->plan->shape;
    bool at_once = shape->here.count == 1 && vs__is_brief(shape);
    for (size_t index = 0; index < count; index++) {
        vs_node *node = vs__window_node(window, record->first + index);
        uint32_t predecessors = fill_node(node, record, index, wired);
        if (edges)
            for (size_t i = vs__edges_start(edges, index); i < edges->ends.items[index]; i++)
                predecessors += follow(window, node, edges->ids.items[i], &spare);
        if (vs__takes_inputs(shape, &record->plan->steps.items[index]))
            for (uint32_t i = 0; i < shape->input_count; i++)
                predecessors += follow(window, node, record->values.inputs[i]->step, &spare);
        release_node(exec->sched.workers, node, predecessors, at_once);
    }
}

vs_future *vs__exec_submit(vs_exec *exec, vs_plan *plan, uint64_t launch, const vs_values *values,
                           const vs_edges *edges, vs_wired wired) {
    vs_window *window = &exec->sched.window;
    size_t steps = plan->steps.count, shares = 0;
    if (steps == 0) {
        if (values->release) values->release(values->context);
        return NULL;
    }
    if (wired == VS_WIRED && !edges && plan->shape->here.count > 1 && exec->sched.count > 1)
        shares = VS_LEAST((steps - plan->gate) / STEPS_PER_SHARE, (size_t)exec->sched.count);
    size_t share_bytes = shares * sizeof(share);
    size_t edge_bytes =
        ((edges ? edges->ids.count : 0) + plan->shape->input_count) * sizeof(vs_edge);
    char *spare;
    vs__window_prepare(exec->forest->heap, window, steps);
    vs_record *record =
        vs__record_create(exec, plan, launch, values, share_bytes + edge_bytes, &spare);
    window->next += steps;
    exec->forest->work += (int64_t)steps;
    /* The gate may have edges from the inputs, which only this thread can add. */
    size_t kept = shares ? plan->gate + 1 : steps;
    release_steps(record, kept, edges, wired, (vs_edge *)(void *)(spare + share_bytes));
    if (shares) hand_out(record, kept, (share *)(void *)spare, shares);
    return record->future;
}
