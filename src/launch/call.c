#include "launch/runtime.h"

#include <stdio.h>

static pthread_mutex_t list_lock = PTHREAD_MUTEX_INITIALIZER;
static vs_runtime *running;
static _Thread_local const vs_runtime *recent;

void vs__enlist(vs_runtime *runtime) {
    pthread_mutex_lock(&list_lock);
    runtime->starter = pthread_self();
    runtime->next = running;
    recent = running = runtime;
    pthread_mutex_unlock(&list_lock);
}

void vs__delist(vs_runtime *runtime) {
    pthread_mutex_lock(&list_lock);
    vs_runtime **link = &running;
    while (*link != runtime) link = &(*link)->next;
    *link = runtime->next;
    pthread_mutex_unlock(&list_lock);
}

/* A NULL handle most likely came from a runtime of this thread's that has an error. If none has,
 * the mistake is charged to the one that the thread used last. */
VS_COLD static vs_runtime *runtime_to_blame(void) {
    vs_runtime *found = NULL;
    pthread_mutex_lock(&list_lock);
    for (vs_runtime *runtime = running; runtime; runtime = runtime->next) {
        bool mine = runtime == recent || pthread_equal(runtime->starter, pthread_self());
        if (!mine || (found && found->error.status)) continue;
        if (!found || runtime == recent || runtime->error.status) found = runtime;
    }
    pthread_mutex_unlock(&list_lock);
    return found;
}

bool vs__enter(vs_call *call, vs_runtime *runtime, vs_call_kind kind, const char *name) {
    if (vs__running_task)
        vs__task_abort(vs__running_task, VS_ERROR_ARGUMENT,
                       "it called %s from inside a task; a task may only spawn children", name);
    bool orphan = !runtime;
    if (orphan) runtime = runtime_to_blame();
    if (!runtime) {
        fprintf(stderr, "viewshed: %s: its handle is NULL, and no runtime is running\n", name);
        call->status = VS_ERROR_ARGUMENT;
        return false;
    }
    call->status = runtime->error.status;
    if (call->status && (kind == VS_MAKES || kind == VS_LAUNCHES || orphan || runtime->broken))
        return false;
    recent = call->runtime = runtime;
    call->forest = &runtime->forest;
    call->name = name;
    call->guard.outer = runtime->heap.guard;
    runtime->heap.guard = &call->guard;
    return true;
}

void vs__entered(vs_call *call, vs_call_kind kind) {
    vs_runtime *runtime = call->runtime;
    /* An outer call may hold borrowed sets. */
    if (!call->guard.outer) vs__shapes_tidy(&runtime->shapes, &runtime->forest);
    if (runtime->net.transport && (kind == VS_MAKES || kind == VS_READS))
        vs__trail_call(&runtime->net, call->name, NULL, 0, vs__hash_text(call->name));
}

void vs__record_error(vs_runtime *runtime, const vs_failure *failure) {
    /* Ranks that have diverged all report that, whatever one of them met before. */
    if (runtime->error.status && failure->status != VS_ERROR_DIVERGED) return;
    runtime->error = *failure;
    vs__trail_refusal(&runtime->net, runtime->error.message);
    if (runtime->handler)
        runtime->handler(failure->status, runtime->error.message, runtime->handler_context);
}

void vs__unwind(vs_call *call) {
    vs_runtime *runtime = call->runtime;
    const vs_failure *failure = &call->guard.failure;
    vs__leave(call);
    call->status = failure->status;
    if (runtime->heap.exhausted && runtime->net.transport)
        vs__transport_abort(runtime->net.transport, failure->message);
    bool diverged = atomic_load_explicit(&runtime->net.abandoned, memory_order_relaxed);
    if (!runtime->broken) vs__record_error(runtime, failure);
    runtime->broken |= runtime->heap.exhausted || diverged;
    if (diverged) vs__failures_halt(&runtime->exec.failures, &runtime->error);
    /* No later call will wait, and tasks may be using the caller's memory. */
    if (runtime->broken) vs__exec_drain(&runtime->exec, 0);
    if (runtime->unclaimed.release) runtime->unclaimed.release(runtime->unclaimed.context);
    runtime->unclaimed.release = NULL;
}

void vs__refuse(vs_call *call, vs_status status, const char *format, ...) {
    vs_failure cause;
    va_list values;
    va_start(values, format);
    vs__describe_list(&cause, status, format, values);
    va_end(values);
    vs__raise(call->forest->heap, status, "%s: %s", call->name, cause.message);
}

void vs__note(vs_call *call, uint64_t word) { vs__trail_note(&call->runtime->net, word); }

void vs__note_region(vs_call *call, const vs_region *region) {
    vs__note(call, vs__mix(region->root->id, region->points ? region->points->hash : 0));
}

static void merge_failures(void *lower, const void *higher, size_t size) {
    (void)size;
    vs__keep_earliest(lower, higher);
}

void vs__agree(vs_call *call, const vs_failure *failure) {
    vs_failure earliest = failure && failure->status ? *failure : (vs_failure){0};
    vs__net_allreduce(&call->runtime->net, &earliest, sizeof earliest, merge_failures);
    if (earliest.status) vs__raise_failure(call->forest->heap, &earliest);
}

void vs__handle_destroyed(vs_call *call, size_t bytes) { call->runtime->shapes.new_bytes += bytes; }

vs_status vs_error(const vs_runtime *runtime) {
    return runtime ? runtime->error.status : VS_ERROR_ARGUMENT;
}

const char *vs_error_message(const vs_runtime *runtime) {
    return runtime ? runtime->error.message : "the runtime is NULL";
}

void vs_on_error(vs_runtime *runtime, vs_error_handler handler, void *context) {
    if (!runtime) return;
    runtime->handler = handler;
    runtime->handler_context = context;
}
