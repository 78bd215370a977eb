/* Turning a plan's steps into nodes of the graph. */
#include "exec/record.h"

#include "base/clock.h"
#include "exec/brief.h"

/* Fewer steps than this cost the launching thread less to release than to hand out. */
enum { STEPS_PER_SHARE = 128 };

static const vs_node_function runners[] = {
    [VS_STEP_TASK] = vs__run_task,        [VS_STEP_FOLD] = vs__run_local_step,
    [VS_STEP_DROP] = vs__run_local_step,  [VS_STEP_SEND] = vs__run_send,
    [VS_STEP_RECEIVE] = vs__run_receive,  [VS_STEP_GATE] = vs__run_local_step,
    [VS_STEP_COMBINE] = vs__run_combine,  [VS_STEP_TRIM] = vs__run_local_step,
    [VS_STEP_UNMAP] = vs__run_local_step,
};

static const unsigned hurried_kinds = 1 << VS_STEP_SEND | 1 << VS_STEP_RECEIVE | 1 << VS_STEP_GATE |
                                      1 << VS_STEP_COMBINE | 1 << VS_STEP_UNMAP;

static bool run_observed(vs_worker *worker, vs_node *node) {
    const vs_observer *observer = &((const vs_record *)node->context)->exec->observer;
    uint64_t id = node->id;
    int64_t start = vs__now();
    bool finished = runners[((const vs_step *)node->job)->kind](worker, node);
    observer->ran(observer->context, id, worker->index, start, vs__now());
    return finished;
}

static vs_node_function runner_of(const vs_record *record, const vs_step *step) {
    return record->exec->observer.ran ? run_observed : runners[step->kind];
}

static bool run_leading(vs_worker *worker, vs_node *node) {
    const vs_record *record = node->context;
    uint32_t companions = record->plan->wiring[node->id - record->first].companions;
    for (const uint32_t *distance = node->wired + node->wired_count; companions > 0; companions--) {
        vs_node *companion = vs__window_node(&worker->sched->window, node->id + *distance++);
        if (vs__node_count_down(companion)) vs__worker_queue(worker, companion);
    }
    return runner_of(record, node->job)(worker, node);
}

/* Fills in a step's node, and returns how many predecessors its wiring gives it. */
static inline uint32_t fill_node(vs_node *node, vs_record *record, size_t index, vs_wired wired) {
    const vs_plan *plan = record->plan;
    const vs_step *step = &plan->steps.items[index];
    node->run = runner_of(record, step);
    node->context = record;
    node->job = step;
    node->id = record->first + index;
    node->hurried = hurried_kinds >> step->kind & 1;
    if (wired == VS_UNWIRED) return 0;
    const vs_wiring *wiring = &plan->wiring[index];
    node->wired = plan->successors.items + wiring->first_successor;
    node->wired_count = (wiring->successor_count - wiring->companions) & INT32_MAX;
    if (wiring->companions) node->run = run_leading;
    return wiring->within + (wired == VS_WIRED ? wiring->carried : 0);
}

static inline void release_node(vs_worker *worker, vs_node *node, uint32_t predecessors,
                                bool at_once) {
    if (!vs__node_release(node, predecessors)) return;
    if (at_once || node->hurried)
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

static void hand_out(vs_record *record, share *shares, size_t count) {
    size_t steps = record->plan->steps.count - 1;
    for (size_t i = 0; i < count; i++) {
        shares[i] = (share){.node = {.run = release_share, .context = record},
                            .first = 1 + steps * i / count,
                            .last = 1 + steps * (i + 1) / count};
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

/* Steps of one launch that have the same many predecessors wait for them through one node, so an
 * all-to-all costs edges in proportion to its tasks, not to their square. */
typedef struct join {
    vs_node *node;
    size_t end, shared; /* where the ids that it stands for end, and how many they are */
} join;

static bool run_join(vs_worker *worker, vs_node *node) {
    (void)worker, (void)node;
    return true;
}

/* How many of the newest predecessors of a step are those that end at `end` too, up to `most`. */
static size_t shared_with(const vs_edges *edges, size_t step, size_t end, size_t most) {
    size_t own_end = edges->ends.items[step], shared = 0;
    most = VS_LEAST(most, own_end - vs__edges_start(edges, step));
    while (shared < most &&
           edges->ids.items[own_end - 1 - shared] == edges->ids.items[end - 1 - shared])
        shared++;
    return shared;
}

/* The node fits in the room of the edges that it saves. */
static join make_join(vs_exec *exec, const vs_edges *edges, size_t step, vs_edge **spare) {
    size_t end = edges->ends.items[step], count = end - vs__edges_start(edges, step);
    if (count < VS_MANY_PREDECESSORS || step + 1 == edges->ends.count) return (join){0};
    join made = {(vs_node *)(void *)*spare, end, shared_with(edges, step + 1, end, count)};
    if (made.shared < VS_MANY_PREDECESSORS) return (join){0};
    *made.node = (vs_node){.hurried = true, .run = run_join};
    *spare += sizeof(vs_node) / sizeof(vs_edge);
    uint32_t predecessors = 0;
    for (size_t i = end - made.shared; i < end; i++)
        predecessors += follow(&exec->sched.window, made.node, edges->ids.items[i], spare);
    if (vs__node_release(made.node, predecessors)) vs__node_finish(exec->sched.workers, made.node);
    return made;
}

static uint32_t follow_edges(vs_exec *exec, vs_node *node, const vs_edges *edges, size_t step,
                             join *open, vs_edge **spare) {
    if (!open->node || shared_with(edges, step, open->end, open->shared) < open->shared)
        *open = make_join(exec, edges, step, spare);
    uint32_t predecessors = open->node && vs__node_follow(node, open->node, *spare);
    *spare += predecessors;
    for (size_t i = vs__edges_start(edges, step); i < edges->ends.items[step] - open->shared; i++)
        predecessors += follow(&exec->sched.window, node, edges->ids.items[i], spare);
    return predecessors;
}

static void release_steps(vs_record *record, size_t count, const vs_edges *edges, vs_wired wired,
                          vs_edge *spare) {
    vs_exec *exec = record->exec;
    const vs_window *window = &exec->sched.window;
    const vs_shape *shape = record->plan->shape;
    bool at_once = shape->here.count == 1 && vs__is_brief(shape);
    join open = {0};
    for (size_t index = 0; index < count; index++) {
        vs_node *node = vs__window_node(window, record->first + index);
        uint32_t predecessors = fill_node(node, record, index, wired);
        if (edges) predecessors += follow_edges(exec, node, edges, index, &open, &spare);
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
        shares = VS_LEAST(steps / STEPS_PER_SHARE, (size_t)exec->sched.count);
    size_t share_bytes = shares * sizeof(share);
    size_t edge_bytes =
        ((edges ? edges->ids.count : 0) + plan->shape->input_count) * sizeof(vs_edge);
    char *spare;
    vs__window_prepare(exec->forest->heap, window, steps);
    vs_record *record =
        vs__record_create(exec, plan, launch, values, share_bytes + edge_bytes, &spare);
    window->next += steps;
    exec->forest->work += (int64_t)steps;
    /* A gate, which alone has edges from the inputs, is the first step. */
    release_steps(record, shares ? 1 : steps, edges, wired,
                  (vs_edge *)(void *)(spare + share_bytes));
    if (shares) hand_out(record, (share *)(void *)spare, shares);
    return record->future;
}
