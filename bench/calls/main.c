/* Every public call, at three sizes, on regular and scattered input, on one rank and on two.
 *
 * A case is CALL-INPUT-POINTS. A bulk call has a `plain` loop beside it, which runs on one core.
 * CASE-memory is how far the call raised the peak of resident memory, on the first rank. */
#include "bench.h"
#include "trial.h"

#include <stdio.h>

typedef struct size {
    const char *name;
    int64_t points;
    int samples;
} size;

enum { SMALL, USUAL, LARGE, SIZES };

static const size sizes[SIZES] = {{"10k", 10000, 21}, {"1m", 1000000, 5}, {"10m", 10000000, 3}};

typedef struct choice {
    const call *call;
    trial_function function;
    const size *size;
    bool scattered;
    char name[48];
    const char *system;
} choice;

static void measure(const void *context) {
    const choice *chosen = context;
    int64_t points = chosen->size->points;
    for (int sample = 0; sample < chosen->size->samples; sample++) {
        trial t = {
            .points = points, .items = points / POINTS_PER_ITEM, .scattered = chosen->scattered};
        run_trial(&t, chosen->call, chosen->function);
        bench_record(t.microseconds);
        /* Later samples find memory that the allocator has kept. */
        if (sample > 0 || bench_quick() || chosen->size == &sizes[SMALL]) continue;
        char name[64];
        snprintf(name, sizeof name, "%s-memory", chosen->name);
        bench_record_as(name, chosen->system, t.resident_bytes / (1 << 20), "MiB");
    }
}

static void add(choice chosen, const char *system, trial_function function, int ranks) {
    if (!function) return;
    chosen.system = system;
    chosen.function = function;
    bench_add(&(bench_entry){.name = chosen.name,
                             .system = system,
                             .measure = measure,
                             .context = &chosen,
                             .context_size = sizeof chosen,
                             .ranks = ranks,
                             .rounds = 1,
                             .full_only = chosen.size != &sizes[USUAL] || ranks > 1});
}

static void add_call(const call *next) {
    for (int input = REGULAR; input <= SCATTERED; input++) {
        for (int size = 0; (next->inputs & input) && size < SIZES; size++) {
            choice chosen = {.call = next, .size = &sizes[size], .scattered = input == SCATTERED};
            snprintf(chosen.name, sizeof chosen.name, "%s-%s-%s", next->name,
                     chosen.scattered ? "scattered" : "regular", sizes[size].name);
            add(chosen, "viewshed", next->viewshed, 1);
            add(chosen, "viewshed-2ranks", next->viewshed, 2);
            add(chosen, "plain", next->plain, 1);
        }
    }
}

int main(int argc, char **argv) {
    static const call *const lists[] = {set_calls, data_calls, task_calls, file_calls};
    bench_start(argc, argv);
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
        for (const call *next = lists[i]; next->name; next++) add_call(next);
    return bench_finish();
}
