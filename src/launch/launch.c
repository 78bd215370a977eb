/* The one way that a launch goes: shape, then replay or analysis, then the graph. */
#include "launch/runtime.h"

#include "base/clock.h"
#include "exec/brief.h"

enum { LAUNCHES_PER_LOOK = 16, LEAD_PER_WORKER = 512, LEAD_IN_LAUNCHES = 16, WIDTH_MEMORY = 64 };

static void verify(vs_runtime *runtime, vs_analysis *analysis, const vs_field *field) {
    const char *broken = analysis->algorithm->verify(analysis);
    if (broken)
        vs__raise(&runtime->heap, VS_ERROR_CHECK, "the analysis of field '%s' is at fault: %s",
                  field->name, broken);
}

VS_COLD static void verify_fields(vs_runtime *runtime, const vs_shape *shape) {
    for (uint32_t i = 0; i < shape->use_count; i++) {
        const vs_field *field = shape->uses[i].field;
        verify(runtime, field->dependences, field);
        if (field->copies) verify(runtime, field->copies->history, field);
    }
}

static vs_future *analyse(vs_runtime *runtime, vs_shape *shape, uint64_t launch,
                          const vs_values *values) {
    vs_exec *exec = &runtime->exec;
    vs_replay *replay = &runtime->replay;
    if (runtime->settings.replay) vs__replay_consider(replay, shape);
    vs__replay_set_horizon(replay);
    vs__coherence_plan(&runtime->coherence, shape, launch);
    vs__exec_resolve(exec, &runtime->coherence.draft, launch);
    vs_plan *plan = vs__plan_finish(&runtime->forest.geometry, &runtime->coherence.draft);
    uint64_t first = exec->sched.window.next;
    const vs_edges *edges = &runtime->dependences.edges;
    /* Tasks that run now, after all earlier ones, leave nothing for later ones to wait for. */
    bool now = vs__exec_can_run_now(exec, plan, values), recording = replay->state == VS_RECORDING;
    if (!now || recording) vs__dependences_find(&runtime->dependences, plan, first);
    if (exec->observer.planned) vs__tell_observer(exec, plan, launch, values, edges, false);
    vs_future *future = NULL;
    if (now)
        vs__exec_run_now(exec, plan, launch, values, recording);
    else
        future = vs__exec_submit(exec, plan, launch, values, edges, VS_UNWIRED);
    runtime->unclaimed.release = NULL;
    if (runtime->settings.replay) vs__replay_record(replay, plan, launch, first);
    vs__plan_release(&runtime->heap, plan);
    if (runtime->settings.verify) verify_fields(runtime, shape);
    return future;
}

static vs_future *replay(vs_runtime *runtime, const vs_plan *plan, uint64_t launch,
                         const vs_values *values) {
    if (runtime->exec.observer.planned)
        vs__tell_observer(&runtime->exec, plan, launch, values,
                          vs__replay_all_edges(&runtime->replay), true);
    vs_future *future = vs__replay_submit(&runtime->replay, launch, values);
    runtime->unclaimed.release = NULL;
    runtime->replayed++;
    return future;
}

/* Enough unfinished steps to keep the workers fed and to span several time steps. With more than
 * that, the graph itself only falls out of cache. */
static uint64_t useful_lead(vs_runtime *runtime, uint64_t steps) {
    runtime->widest = VS_MOST(steps, runtime->widest - runtime->widest / WIDTH_MEMORY);
    uint64_t loop =
        runtime->replay.state == VS_REPLAYING ? vs__trace_steps(&runtime->replay.trace) : 0;
    return VS_MOST(LEAD_PER_WORKER * (uint64_t)runtime->exec.sched.count,
                   LEAD_IN_LAUNCHES * VS_MOST(runtime->widest, loop / 2));
}

/* Between launches, never inside one: a rank that waited with a launch half planned could be owing
 * a message to the rank that it waits for. */
static void keep_up(vs_runtime *runtime, uint64_t steps) {
    vs_exec *exec = &runtime->exec;
    bool now_and_then = runtime->launches % LAUNCHES_PER_LOOK == 0;
    vs__worker_leave(exec->sched.workers);
    if (runtime->net.transport && (now_and_then || exec->sched.count > 1)) vs__exec_poll(exec);
    if (!exec->oldest) return;
    uint64_t window = (uint64_t)runtime->settings.window, lead = useful_lead(runtime, steps);
    if (!now_and_then && steps < LAUNCHES_PER_LOOK && vs__exec_unfinished(exec) <= window) return;
    vs__exec_retire(exec);
    if (vs__exec_unfinished(exec) > window)
        vs__exec_drain(exec, window / 2);
    else if (vs__exec_unfinished(exec) > lead)
        vs__exec_help(exec, lead / 2);
}

VS_COLD static void refuse_abandoned(vs_runtime *runtime, const vs_shape *shape) {
    for (uint32_t i = 0; i < shape->use_count; i++)
        if (shape->uses[i].field->abandoned && shape->purpose != VS_TO_DESTROY)
            vs__raise_failure(&runtime->heap, &runtime->error);
}

vs_future *vs__launch(vs_call *call, const vs_launch_info *info, const vs_launch_extras *extras) {
    static const vs_launch_extras no_extras;
    vs_runtime *runtime = call->runtime;
    const vs_observer *observer = &runtime->exec.observer;
    int64_t start = observer->launched ? vs__now() : 0;
    if (extras) runtime->unclaimed = *extras;
    vs_values values;
    vs_shape *shape = vs__shape_find(call, info, extras ? extras : &no_extras, &values);
    if (runtime->net.transport)
        vs__trail_call(&runtime->net, shape->name, shape->file, shape->line, shape->mark);
    if (!shape->points) vs__shape_prepare(call, shape);
    if (runtime->leases) vs__check_leases(call, shape);
    if (runtime->error.status) refuse_abandoned(runtime, shape);
    if (runtime->net.transport) vs__track(runtime, shape);

    uint64_t launch = runtime->launches++, first = runtime->exec.sched.window.next;
    runtime->tasks += shape->purpose == VS_TO_RUN ? (int64_t)shape->here.count : 0;
    vs_future *future = shape == vs__replay_expected(&runtime->replay)
                            ? replay(runtime, vs__replay_plan(&runtime->replay), launch, &values)
                            : analyse(runtime, shape, launch, &values);
    if (observer->launched) observer->launched(observer->context, launch, start, vs__now());
    keep_up(runtime, runtime->exec.sched.window.next - first);
    return future;
}

void vs__abandon(vs_field *field) {
    if (field) field->abandoned = true;
}

/* A launch that an earlier error has dropped leaves its fields short of the sequential answer. */
VS_COLD static vs_future *drop(vs_runtime *runtime, const vs_launch_info *info) {
    if (!runtime || !info || info->size != sizeof *info || !info->clauses ||
        info->clause_count > VS_MAX_CLAUSES)
        return NULL;
    for (int i = 0; i < info->clause_count; i++) {
        const vs_clause *clause = &info->clauses[i];
        if (vs__changes(clause) && VS_RUNTIME_OF(clause->as.use.field) == runtime)
            vs__abandon(clause->as.use.field);
    }
    return NULL;
}

vs_future *vs_launch(vs_runtime *runtime, const vs_launch_info *launch) {
    if (!vs__running_task && runtime && runtime->error.status) return drop(runtime, launch);
    vs_call call;
    VS_ENTER(call, runtime, VS_LAUNCHES, NULL);
    vs__need(&call, runtime, "the runtime");
    vs_future *future = vs__launch(&call, launch, NULL);
    return vs__leave(&call), future;
}
