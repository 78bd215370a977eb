/* What a program may ask of a runtime. */
#include "launch/runtime.h"

#include "base/machine.h"

#include <inttypes.h>

/* A core's own cache should hold this many pieces: a few for each of several time steps. */
enum { PIECES_PER_CACHE = 4 };

int vs_rank(const vs_runtime *runtime) { return runtime ? runtime->forest.rank : 0; }
int vs_ranks(const vs_runtime *runtime) { return runtime ? runtime->forest.ranks : 1; }
int vs_workers(const vs_runtime *runtime) { return runtime ? runtime->exec.sched.count : 0; }

int64_t vs_cache_pieces(vs_runtime *runtime, int64_t bytes) {
    vs_call call;
    VS_ENTER(call, runtime, VS_MAKES, 0);
    vs__need(&call, runtime, "the runtime");
    if (bytes < 0)
        vs__refuse(&call, VS_ERROR_ARGUMENT, "the size, %" PRId64 ", is negative", bytes);
    int64_t each = (int64_t)vs__private_cache_bytes() / PIECES_PER_CACHE;
    int64_t pieces = VS_LEAST(bytes / each + (bytes % each != 0 || bytes == 0), VS_MAX_PIECES);
    vs__net_allreduce(&runtime->net, &pieces, sizeof pieces, vs__merge_maxima);
    return vs__leave(&call), pieces;
}

/* Relaxed: a wait has ordered whatever the caller may rely on. */
static int64_t sum_over_workers(const vs_exec *exec, size_t offset) {
    int64_t sum = 0;
    for (int i = 0; i < exec->sched.count; i++)
        sum +=
            atomic_load_explicit((_Atomic int64_t *)(void *)((char *)&exec->workspaces[i] + offset),
                                 memory_order_relaxed);
    return sum;
}

int64_t vs_count(const vs_runtime *runtime, vs_counter counter) {
    if (!runtime) return 0;
    const vs_exec *exec = &runtime->exec;
    switch (counter) {
    case VS_COUNT_TASKS: return runtime->tasks;
    case VS_COUNT_LAUNCHES: return (int64_t)runtime->launches;
    case VS_COUNT_LAUNCHES_REPLAYED: return runtime->replayed;
    case VS_COUNT_BYTES_SENT: return sum_over_workers(exec, offsetof(vs_workspace, bytes_sent));
    case VS_COUNT_BYTES_RECEIVED:
        return sum_over_workers(exec, offsetof(vs_workspace, bytes_received));
    case VS_COUNT_MESSAGES_SENT:
        return sum_over_workers(exec, offsetof(vs_workspace, messages_sent));
    case VS_COUNT_CONTROL_MESSAGES:
        return atomic_load_explicit(&((vs_runtime *)runtime)->net.control_messages,
                                    memory_order_relaxed);
    case VS_COUNT_ANALYSIS_WORK: return runtime->forest.work;
    case VS_COUNT_RUNTIME_BYTES: return (int64_t)runtime->heap.bytes;
    }
    return 0;
}
