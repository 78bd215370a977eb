#include "exec/steps.h"

#include "base/clock.h"

void vs__exec_observe(vs_exec *exec, const vs_observer *observer) {
    exec->observer = *observer;
    exec->paced = false; /* a task that runs at its launch has no node to watch */
}

void vs__step_finish(vs_worker *worker, vs_node *node) {
    const vs_observer *observer = &((const vs_record *)node->context)->exec->observer;
    if (observer->finished)
        observer->finished(observer->context, node->id, worker->index, vs__now());
    vs__node_finish(worker, node);
}

void vs__tell_observer(vs_exec *exec, const vs_plan *plan, uint64_t launch, const vs_values *values,
                       const vs_edges *edges, bool replayed) {
    vs_heap *heap = exec->forest->heap;
    const vs_shape *shape = plan->shape;
    vs_touches touches = {0};
    vs_ids ids = {0};
    for (size_t i = 0; i < plan->steps.count; i++) {
        const vs_step *step = &plan->steps.items[i];
        bool is_message = step->kind == VS_STEP_SEND || step->kind == VS_STEP_RECEIVE;
        vs__step_touches(heap, plan, step, &touches);
        ids.count = 0;
        for (size_t edge = vs__edges_start(edges, i); edge < edges->ends.items[i]; edge++)
            VS_PUSH(heap, ids, edges->ids.items[edge]);
        for (uint32_t input = 0; vs__takes_inputs(shape, step) && input < shape->input_count;
             input++)
            VS_PUSH(heap, ids, values->inputs[input]->step);
        vs_step_notice notice = {.id = exec->sched.window.next + i,
                                 .kind = step->kind,
                                 .launch = launch,
                                 .piece =
                                     step->kind == VS_STEP_TASK ? shape->here.items[step->task] : 0,
                                 .name = shape->name,
                                 .file = shape->file,
                                 .line = shape->line,
                                 .replayed = replayed,
                                 .peer = is_message ? plan->peers.items[step->peer].rank : 0,
                                 .bytes = is_message ? (int64_t)vs__message_bytes(plan, step) : 0,
                                 .touches = touches.items,
                                 .touch_count = touches.count,
                                 .predecessors = ids.items,
                                 .predecessor_count = vs__sort_unique(ids.items, ids.count)};
        exec->observer.planned(exec->observer.context, &notice);
    }
    VS_DISCARD(heap, touches);
    VS_DISCARD(heap, ids);
}
