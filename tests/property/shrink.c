/* Each attempt is a process of its own, so a crash or a hang shrinks like any other failure. */
#include "shrink.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { MOST_SECONDS = 40 };

typedef struct shrinker {
    options best;
    time_t deadline;
} shrinker;

static bool fails(const options *options, const char *ending) {
    char *command = command_for(options);
    char *line = NULL;
    if (asprintf(&line, "exec %s --patience %d %s", command, options->patience, ending) < 0)
        abort();
    int status = system(line);
    free(line);
    free(command);
    return status != 0;
}

static bool attempt(shrinker *shrinker, const options *smaller) {
    if (time(NULL) > shrinker->deadline || !fails(smaller, ">/dev/null 2>&1")) return false;
    shrinker->best = *smaller;
    return true;
}

static bool remove_steps(shrinker *shrinker, int length) {
    bool progress = false;
    for (int end = MOST_STEPS; end > 0; end -= length) {
        options smaller = shrinker->best;
        bool changed = false;
        for (int i = end - length; i < end; i++) {
            changed |= !smaller.trial.cuts.removed[i];
            smaller.trial.cuts.removed[i] = true;
        }
        progress |= changed && attempt(shrinker, &smaller);
    }
    return progress;
}

static void shorten_loops(shrinker *shrinker) {
    for (int enough = 1; enough < shrinker->best.trial.cuts.rounds; enough += 1 + enough / 3) {
        options smaller = shrinker->best;
        smaller.trial.cuts.rounds = enough;
        attempt(shrinker, &smaller);
    }
}

static void remove_features(shrinker *shrinker) {
    static const feature pervasive[] = {WITH_LARGE, WITH_SPAWN, WITH_FAILURES, WITH_FUTURES,
                                        WITH_SLOW,  WITH_PLACE, WITH_DESTROY};
    for (size_t i = 0; i < sizeof pervasive / sizeof *pervasive; i++) {
        options smaller = shrinker->best;
        smaller.trial.with[pervasive[i]] = false;
        if (shrinker->best.trial.with[pervasive[i]]) attempt(shrinker, &smaller);
    }
}

static void drop_parts(shrinker *shrinker) {
    for (int step = 0; step < MOST_STEPS; step++) {
        if (shrinker->best.trial.cuts.removed[step]) continue;
        options bare = shrinker->best;
        bare.trial.cuts.dropped[step] = (1U << STEP_PARTS) - 1;
        if (attempt(shrinker, &bare)) continue;
        for (unsigned part = 0; part < STEP_PARTS; part++) {
            options smaller = shrinker->best;
            smaller.trial.cuts.dropped[step] |= 1U << part;
            attempt(shrinker, &smaller);
        }
    }
}

bool shrink(options options) {
    shrinker shrinker = {options, time(NULL) + MOST_SECONDS};
    if (!attempt(&shrinker, &options)) return false;
    remove_features(&shrinker);
    shorten_loops(&shrinker);
    for (int length = MOST_STEPS / 3; length > 1; length /= 2) remove_steps(&shrinker, length);
    remove_steps(&shrinker, 1);
    drop_parts(&shrinker);
    while (remove_steps(&shrinker, 1)) shorten_loops(&shrinker);
    fputs("Shrunk to:\n", stderr);
    fails(&shrinker.best, "--print >&2");
    char *command = command_for(&shrinker.best);
    fprintf(stderr, "Run it with: %s --print\n", command);
    free(command);
    return true;
}
