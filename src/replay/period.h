/* Guessing that launches repeat, and how often. A wrong guess costs time, never correctness. */
#ifndef VS_REPLAY_PERIOD_H
#define VS_REPLAY_PERIOD_H

#include "plan/plan.h"

enum { VS_LONGEST_PERIOD = 1 << 14, VS_HISTORY = 4 * VS_LONGEST_PERIOD };

/* All zeros to begin with. */
typedef struct vs_guesser {
    VS_VECTOR(uint32_t) history; /* a ring of each launch's shape and effect, hashed */
    uint64_t launches;
    size_t last_good;
    uint64_t effort; /* steps analysed since the last search, weighted, less steps replayed */
    unsigned empty_searches, wrong_guesses; /* in a row */
    uint64_t quiet_until;
    uint64_t last_replayed; /* how many launches there had been by then */
} vs_guesser;

static inline void vs__guesser_note(vs_heap *heap, vs_guesser *guesser, const vs_plan *plan) {
    uint32_t entry = (uint32_t)(plan->shape->hash << 8 | plan->effect >> 56);
    if (guesser->launches < VS_HISTORY)
        VS_PUSH(heap, guesser->history, entry);
    else
        guesser->history.items[guesser->launches % VS_HISTORY] = entry;
    plan->shape->launched = ++guesser->launches;
}

/* A search for a better period is paid for by analysis, and is not needed while nearly all is
 * replayed. */
static inline void vs__guesser_charge(vs_guesser *guesser, const vs_plan *plan, bool replayed) {
    enum { ANALYSIS_WEIGHT = 8 };
    uint64_t steps = plan->steps.count + 1;
    if (replayed) guesser->last_replayed = guesser->launches;
    guesser->effort = replayed ? guesser->effort - VS_LEAST(guesser->effort, steps)
                               : guesser->effort + ANALYSIS_WEIGHT * steps;
}

/* Whether the launch `period` before the next had this shape. */
bool vs__guesser_expects(const vs_guesser *guesser, size_t period, const vs_shape *shape);

/* A period to try from this launch on, or 0; and whether it is that of a loop just interrupted. */
size_t vs__guesser_guess(vs_heap *heap, vs_guesser *guesser, const vs_shape *shape, bool *resumed);

/* Says how a guess turned out. */
void vs__guesser_learn(vs_guesser *guesser, size_t period, bool right);

#endif
