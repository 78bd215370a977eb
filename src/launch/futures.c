/* The launching program's side of futures. */
#include "launch/runtime.h"

void vs__future_take(vs_call *call, vs_future *future, void *value) {
    vs__exec_wait_for(&call->runtime->exec, future->step);
    const vs_failure *failure = future->failure;
    if (value && !failure) memcpy(value, future->value, future->size);
    vs__future_release(future);
    if (failure) vs__raise_failure(call->forest->heap, failure);
}

vs_status vs_future_wait(vs_future *future, void *value, size_t size) {
    vs_call call;
    VS_ENTER(call, VS_RUNTIME_OF(future), VS_READS, call.status);
    if (!future)
        vs__refuse(&call, VS_ERROR_ARGUMENT,
                   "the future is NULL; a launch has one only with vs_returns");
    vs__need(&call, value, "the place for the value");
    if (size != future->size)
        vs__refuse(&call, VS_ERROR_ARGUMENT,
                   "the future's value is %zu bytes, but the size given is %zu", future->size,
                   size);
    future->references++; /* the program keeps its own */
    vs__future_take(&call, future, value);
    return vs__leave(&call);
}

void vs_future_destroy(vs_future *future) {
    if (future && vs__running_task)
        vs__task_abort(vs__running_task, VS_ERROR_ARGUMENT,
                       "it called vs_future_destroy from inside a task");
    vs__future_release(future);
}
