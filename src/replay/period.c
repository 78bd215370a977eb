#include "replay/period.h"

enum { MOST_EMPTY_SEARCHES = 3, FREE_GUESSES = 3, MOST_WRONG_GUESSES = 12 };

/* `back` is 0 for the last launch. */
static uint32_t recall(const vs_guesser *guesser, size_t back) {
    return guesser->history.items[(guesser->launches - 1 - back) % VS_HISTORY];
}

bool vs__guesser_expects(const vs_guesser *guesser, size_t period, const vs_shape *shape) {
    return period > 0 && period <= VS_LEAST(guesser->history.count, VS_LONGEST_PERIOD) &&
           recall(guesser, period - 1) >> 8 == (uint32_t)(shape->hash << 8) >> 8;
}

/* The period that explains the longest stretch of recent launches, by the Z algorithm over the
 * history read backwards. It finds the outer loop of nested ones, and loops with a repeated launch.
 * To replace a period that has worked, it must have been seen three times and not just twice. */
static size_t search(vs_heap *heap, const vs_guesser *guesser) {
    size_t count = guesser->history.count, repeats = guesser->last_good ? 2 : 1;
    size_t most = VS_LEAST(count / (repeats + 1), VS_LONGEST_PERIOD), best = 0;
    uint32_t *matched = vs__allocate_zeroed(heap, (most + 1) * sizeof *matched);
    for (size_t period = 1, start = 0, end = 0; period <= most; period++) {
        size_t length = period < end ? VS_LEAST(matched[period - start], end - period) : 0;
        while (period + length < count &&
               recall(guesser, length) == recall(guesser, period + length))
            length++;
        matched[period] = (uint32_t)length;
        if (period + length > end) start = period, end = period + length;
        if (length >= repeats * period && length > matched[best]) best = period;
    }
    vs__free(heap, matched, (most + 1) * sizeof *matched);
    return best;
}

size_t vs__guesser_guess(vs_heap *heap, vs_guesser *guesser, const vs_shape *shape, bool *resumed) {
    *resumed = false;
    if (guesser->effort > guesser->history.count << guesser->empty_searches) {
        size_t period = search(heap, guesser);
        guesser->effort = 0;
        guesser->empty_searches =
            period ? 0 : VS_LEAST(guesser->empty_searches + 1, MOST_EMPTY_SEARCHES);
        if (vs__guesser_expects(guesser, period, shape)) return period;
    }
    if (!shape->launched || guesser->launches < guesser->quiet_until) return 0;
    *resumed = guesser->wrong_guesses == 0 && shape->launched <= guesser->last_replayed &&
               shape->launched + guesser->last_good > guesser->last_replayed;
    if (*resumed) return guesser->last_good;
    if (guesser->wrong_guesses % 2 == 0 && vs__guesser_expects(guesser, guesser->last_good, shape))
        return guesser->last_good;
    /* Across a replay, the distance is that between two interruptions, which only a search trusts.
     */
    if (shape->launched <= guesser->last_replayed) return 0;
    size_t distance = guesser->launches + 1 - shape->launched;
    return vs__guesser_expects(guesser, distance, shape) ? distance : 0;
}

void vs__guesser_learn(vs_guesser *guesser, size_t period, bool right) {
    if (right) {
        guesser->last_good = period;
        guesser->wrong_guesses = 0;
        return;
    }
    if (++guesser->wrong_guesses <= FREE_GUESSES) return;
    guesser->quiet_until =
        guesser->launches +
        (1U << (VS_LEAST(guesser->wrong_guesses, MOST_WRONG_GUESSES) - FREE_GUESSES));
}
