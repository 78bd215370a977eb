/* A runtime: one of each layer. */
#ifndef VS_LAUNCH_RUNTIME_H
#define VS_LAUNCH_RUNTIME_H

#include "launch/launch.h"
#include "launch/shapes.h"
#include "replay/replay.h"
#include "report/report.h"

/* A destroyed field, and the step that unmaps it. */
typedef struct vs_doomed {
    vs_field *field;
    uint64_t step;
} vs_doomed;

struct vs_runtime {
    vs_exec exec;
    vs_heap heap;
    vs_settings settings;
    vs_forest forest;
    vs_net net;
    vs_shapes shapes;
    vs_coherence coherence;
    vs_dependences dependences;
    vs_replay replay;
    vs_recording recording;

    vs_failure error; /* the sticky one */
    bool broken;      /* the error left the analysis unusable */
    vs_error_handler handler;
    void *handler_context;

    uint64_t launches;
    uint64_t widest; /* the most steps in a recent launch */
    int64_t tasks, replayed;
    vs_launch_extras unclaimed; /* of a launch that has not started yet */
    size_t leases;
    vs_map fields; /* id to field, until its memory is unmapped */
    VS_VECTOR(vs_doomed) doomed;
    size_t doomed_bytes;
    vs_operators operators;
    struct vs_recent_schedules *schedules; /* of wavefront loops */

    pthread_t starter;
    vs_runtime *next; /* in the list of those running */
};

static inline vs_net *vs__net(vs_runtime *runtime) { return &runtime->net; }

/* `communicator` points to an MPI_Comm, or is NULL. */
vs_runtime *vs__start(const void *communicator, const char *settings);

/* Makes an error sticky, unless one is already, and tells the handler. */
void vs__record_error(vs_runtime *runtime, const vs_failure *failure);

/* The list of running runtimes, in which a call with only NULL handles looks for its own. */
void vs__enlist(vs_runtime *runtime);
void vs__delist(vs_runtime *runtime);

/* Before a launch on several ranks: sees that each tracks the points that it needs to, and not many
 * more. It may block. */
void vs__track(vs_runtime *runtime, const vs_shape *shape);

/* Refuses a launch that interferes with the program's own access to a field. */
void vs__check_leases(vs_call *call, const vs_shape *shape);

/* Launches a call that is not a launch of tasks, on one region of a field. */
vs_future *vs__launch_for(vs_call *call, vs_purpose purpose, vs_field *field, vs_region *region,
                          vs_clause_kind privilege);

#endif
