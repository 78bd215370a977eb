/* Starting, waiting for and stopping a runtime. */
#include "launch/runtime.h"

#include "base/clock.h"
#include "base/machine.h"
#include "check/check.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* Every rank gets the same error, so one says it. */
static void print_error(vs_status status, const char *message, void *context) {
    (void)status;
    if (vs_rank(context) == 0) fprintf(stderr, "viewshed: %s\n", message);
}

static int share_of_cpus(vs_runtime *runtime) {
    int allowed[VS_MAX_CPUS], sharers = 1;
    double share = 0;
    vs__allowed_cpus(allowed);
    if (runtime->net.transport)
        share = vs__transport_share_cpus(runtime->net.transport, allowed, &sharers);
    else
        for (int cpu = 0; cpu < VS_MAX_CPUS; cpu++) share += allowed[cpu];
    double quota = vs__cpu_quota() / sharers;
    /* Thirds that add up to a little under a whole number still count as it. */
    return (int)VS_MOST(1, VS_LEAST(VS_LEAST(share, quota) + 1e-6, VS_MAX_WORKERS));
}

static void read_settings(vs_runtime *runtime, const void *text) {
    vs__settings_read(&runtime->heap, &runtime->settings, text);
}

static void open_net(vs_runtime *runtime, const void *communicator) {
    vs__net_open(&runtime->net, &runtime->heap, &runtime->settings, communicator);
}

static void start_layers(vs_runtime *runtime, const void *unused) {
    (void)unused;
    vs_settings *settings = &runtime->settings;
    const vs_world *world = &runtime->net.world;
    runtime->forest.rank = world->rank;
    runtime->forest.ranks = world->ranks;
    int workers = settings->workers ? (int)settings->workers : share_of_cpus(runtime);
    if (!world->may_start_threads) workers = 1;
    settings->window = VS_LEAST(settings->window, (int64_t)vs__net_tags(&runtime->net) / 2);
    runtime->exec.stall = settings->stall * VS_SECOND;
    runtime->exec.paced = !settings->verify && !settings->check;
    vs__exec_create(&runtime->exec, &runtime->forest, &runtime->net, workers);

    if (settings->check) vs__check_start(&runtime->exec);

    /* Ranks must agree on whatever decides their messages. */
    vs__trail_call(
        &runtime->net, "vs_start", NULL, 0,
        vs__mix(vs__mix((uint64_t)settings->fold_limit, (uint64_t)settings->forget_after),
                (uint64_t)settings->churn_limit << 4 |
                    (uint64_t)(settings->stats | !settings->report << 1 | !settings->trace << 2 |
                               !settings->graph << 3)));
    if (runtime->error.status) vs__trail_refusal(&runtime->net, runtime->error.message);
    if (settings->workers > workers)
        vs__raise(&runtime->heap, VS_ERROR_SETTING,
                  "setting 'workers' is %" PRId64 ", but MPI was started with MPI_THREAD_SINGLE, "
                  "which allows no other thread",
                  settings->workers);
}

static void start_report(vs_runtime *runtime, const void *unused) {
    (void)unused;
    vs__report_start(&runtime->recording, &runtime->exec, &runtime->settings);
}

static void write_report(vs_runtime *runtime, const void *unused) {
    (void)unused;
    int64_t counts[VS_COUNT_RUNTIME_BYTES + 1];
    for (int i = 0; i <= VS_COUNT_RUNTIME_BYTES; i++) counts[i] = vs_count(runtime, (vs_counter)i);
    vs__report_write(&runtime->recording, &runtime->settings, counts);
}

/* A rank with a bad setting still joins the others, so that they do not wait for it. */
static void attempt(vs_runtime *runtime, void (*stage)(vs_runtime *, const void *),
                    const void *argument) {
    vs_guard guard;
    if (runtime->broken) return;
    if (VS_TRY(&runtime->heap, &guard)) {
        stage(runtime, argument);
    } else {
        bool no_memory = guard.failure.status == VS_ERROR_MEMORY;
        runtime->broken = no_memory || guard.failure.status == VS_ERROR_DIVERGED;
        if (no_memory && runtime->net.transport)
            vs__transport_abort(runtime->net.transport, guard.failure.message);
        vs__record_error(runtime, &guard.failure);
    }
    VS_END_TRY(&runtime->heap, &guard);
}

vs_runtime *vs__start(const void *communicator, const char *settings) {
    if (vs__running_task)
        vs__task_abort(vs__running_task, VS_ERROR_ARGUMENT,
                       "it called vs_start from inside a task");
    vs_runtime *runtime = aligned_alloc(_Alignof(vs_runtime), sizeof *runtime);
    if (!runtime) {
        fputs("viewshed: out of memory for a runtime\n", stderr);
        return NULL;
    }
    *runtime = (vs_runtime){.forest = {.runtime = runtime,
                                       .heap = &runtime->heap,
                                       .geometry.heap = &runtime->heap,
                                       .ranks = 1},
                            .coherence = {.forest = &runtime->forest,
                                          .net = &runtime->net,
                                          .settings = &runtime->settings,
                                          .operators = &runtime->operators},
                            .dependences = {.forest = &runtime->forest},
                            .replay = {.coherence = &runtime->coherence,
                                       .dependences = &runtime->dependences,
                                       .exec = &runtime->exec},
                            .handler = print_error,
                            .handler_context = runtime};
    vs__enlist(runtime);
    attempt(runtime, read_settings, settings);
    attempt(runtime, open_net, communicator);
    attempt(runtime, start_layers, NULL);
    if (!runtime->error.status) attempt(runtime, start_report, NULL);
    return runtime;
}

vs_runtime *vs_start(const char *settings) { return vs__start(NULL, settings); }

static vs_status wait_for_everything(vs_runtime *runtime, const char *name) {
    vs_call call;
    VS_ENTER_AS(name, call, runtime, VS_READS, runtime ? runtime->error.status : call.status);
    vs__need(&call, runtime, "the runtime");
    vs__exec_drain(&runtime->exec, 0);
    vs_failures *failures = &runtime->exec.failures;
    const vs_failure *failure = vs__any_failure(failures) ? vs__failure_earliest(failures) : NULL;
    if (failure || runtime->net.transport) vs__agree(&call, failure);
    while (vs__net_busy(&runtime->net)) vs__net_poll(&runtime->net, runtime->net.launcher);
    return vs__leave(&call), runtime->error.status;
}

vs_status vs_wait(vs_runtime *runtime) { return wait_for_everything(runtime, __func__); }

vs_status vs_stop(vs_runtime *runtime) {
    if (!runtime) return VS_ERROR_ARGUMENT;
    wait_for_everything(runtime, __func__);
    /* An error may have ended that wait early on a rank with work left. */
    vs__exec_drain(&runtime->exec, 0);
    vs__sched_stop(&runtime->exec.sched);
    attempt(runtime, write_report, NULL);
    vs__recording_discard(&runtime->recording);
    vs__net_close(&runtime->net);
    vs__check_stop(&runtime->exec);
    vs__exec_destroy(&runtime->exec);
    vs_field *field;
    for (size_t at = 0; (field = vs__map_next(&runtime->fields, &at));)
        vs__storage_unmap(field->storage);
    vs_status status = runtime->error.status;
    vs__delist(runtime);
    vs__heap_clear(&runtime->heap);
    free(runtime);
    return status;
}
