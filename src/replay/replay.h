/* Reusing the plans of launches that repeat.
 *
 * When two periods in a row give the same plans, and use up as many buffer points as they make,
 * none older than a period, then every later period will give those plans too. At each point, the
 * owner and the valid copies follow from the period's own last write or fold, or else have stopped
 * changing; and what is pending was all made in the last period. So the second period becomes a
 * trace, and launches that match it skip the analysis.
 *
 * The analyses then stand still at the start of a period. When a launch differs, they are brought
 * up to date with only what can still be seen: the last periods, and the unfinished steps.
 *
 * Each rank decides alone, since a replayed plan is the one that the analysis would have made. */
#ifndef VS_REPLAY_REPLAY_H
#define VS_REPLAY_REPLAY_H

#include "coherence/coherence.h"
#include "exec/exec.h"
#include "replay/period.h"
#include "replay/trace.h"

typedef enum vs_replay_state { VS_WATCHING, VS_RECORDING, VS_REPLAYING } vs_replay_state;

typedef struct vs_replay {
    vs_coherence *coherence;
    vs_dependences *dependences;
    vs_exec *exec;
    vs_replay_state state;
    vs_guesser guesser;
    vs_trace trace;
    size_t period;
    uint64_t round;        /* whole periods so far, in this state */
    size_t at, offset;     /* the next launch, and its first step, within the period */
    bool resumed;          /* the recording is of a loop that was interrupted */
    bool alike;            /* this round's plans are the last round's so far */
    uint64_t kept_from;    /* while recording, the first step whose edges must not be shed */
    uint64_t first_launch; /* of the replay */
    vs_edges edges;
} vs_replay;

/* Lets the dependence analysis shed what neither the graph, a recording nor an observer needs. */
static inline void vs__replay_set_horizon(vs_replay *replay) {
    uint64_t oldest = replay->exec->sched.window.oldest;
    if (replay->exec->observer.planned) return;
    replay->dependences->horizon =
        replay->state == VS_RECORDING ? VS_LEAST(oldest, replay->kept_from) : oldest;
}

/* Ends any replay or recording, and leaves the analyses as if nothing had been skipped. */
void vs__replay_stop(vs_replay *replay);

/* While replaying: the next plan of the trace. */
static inline vs_plan *vs__replay_plan(const vs_replay *replay) {
    return replay->trace.plans.items[replay->at];
}

/* The shape that the next launch needs if it is to be replayed, or NULL. */
static inline vs_shape *vs__replay_expected(const vs_replay *replay) {
    return replay->state == VS_REPLAYING ? vs__replay_plan(replay)->shape : NULL;
}

/* For that plan: all its edges, for an observer; and starting it. */
const vs_edges *vs__replay_all_edges(vs_replay *replay);
vs_future *vs__replay_submit(vs_replay *replay, uint64_t launch, const vs_values *values);

/* Before and after any other launch is analysed. */
void vs__replay_consider(vs_replay *replay, const vs_shape *shape);
void vs__replay_record(vs_replay *replay, vs_plan *plan, uint64_t launch, uint64_t first);

#endif
