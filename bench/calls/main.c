/* Every public call, at three sizes, on regular and scattered input, on one rank and on two.
 *
 * A case is CALL-INPUT, and its rows are CALL-INPUT-POINTS. A bulk call has a `plain` loop beside
 * it, which runs on one core. ROW-memory is how far the call raised the peak of resident memory, on
 * the first rank. */
#include "bench.h"
#include "report.h"
#include "trial.h"

#include <stdio.h>

typedef struct choice {
    const call *call;
    bool scattered, plain;
    char name[48];
    const char *system;
} choice;

/* Returns the answer. */
static double measure_size(const choice *chosen, const size *next) {
    double answer = 0;
    bool once = next == &sizes[LARGE] && chosen->scattered && chosen->call->traits & SLOW;
    for (int sample = 0; sample < (once ? 1 : next->samples); sample++) {
        trial t = {.points = next->points,
                   .items = next->points / POINTS_PER_ITEM,
                   .scattered = chosen->scattered,
                   .first = sample == 0};
        run_trial(&t, chosen->call, chosen->plain);
        bench_record_as(row_name(chosen->name, next, "").text, chosen->system, t.microseconds,
                        "us");
        if (!t.first) continue;
        answer = t.answer;
        if (next != &sizes[SMALL])
            bench_record_as(row_name(chosen->name, next, "-memory").text, chosen->system,
                            t.resident_bytes / (1 << 20), "MiB");
    }
    return answer;
}

static void measure(const void *context) {
    double answer = 0;
    for (int which = SMALL; which < SIZES; which++)
        if (which == USUAL || !bench_quick()) answer += measure_size(context, &sizes[which]);
    bench_answer(answer, 0);
}

static void add(choice chosen, const char *system, int ranks) {
    chosen.system = system;
    bench_add(&(bench_entry){.name = chosen.name,
                             .system = system,
                             .measure = measure,
                             .context = &chosen,
                             .context_size = sizeof chosen,
                             .ranks = ranks,
                             .rounds = 1,
                             .full_only = ranks > 1 && !(chosen.call->traits & CENTRAL)});
}

static void add_call(const call *next, bool scattered) {
    choice chosen = {.call = next, .scattered = scattered};
    snprintf(chosen.name, sizeof chosen.name, "%s-%s", next->name,
             scattered ? "scattered" : "regular");
    add(chosen, "viewshed", 1);
    if (!(next->traits & NO_RUNTIME)) add(chosen, "viewshed-2ranks", 2);
    chosen.plain = true;
    if (next->plain) add(chosen, "plain", 1);
}

int main(int argc, char **argv) {
    static const call *const lists[] = {set_calls,  data_calls,       task_calls,
                                        loop_calls, checkpoint_calls, reader_calls};
    bench_start(argc, argv);
    bench_print_with(print_case);
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) {
        for (const call *next = lists[i]; next->name; next++) {
            if (next->traits & REGULAR) add_call(next, false);
            if (next->traits & SCATTERED) add_call(next, true);
        }
    }
    return bench_finish();
}
