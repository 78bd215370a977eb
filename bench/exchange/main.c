/* What communication costs on two ranks of one worker, beside hand-written MPI. */
#include "bench.h"
#include "exchange.h"

enum { DOUBLES_PER_MIB = (1 << 20) / sizeof(double) };

typedef struct comparison {
    const char *name;
    void (*viewshed)(const void *), (*mpi)(const void *);
    exchange_case sizes;
    bool full_only;
} comparison;

static const comparison comparisons[] = {
    {"halo-1ms", viewshed_halo, mpi_halo, {.steps = 40, .work_us = 1000}, false},
    {"halo-50us", viewshed_halo, mpi_halo, {.steps = 800, .work_us = 50}, false},
    {"halo-15us", viewshed_halo, mpi_halo, {.steps = 2400, .work_us = 15}, true},
    {"halo-5us", viewshed_halo, mpi_halo, {.steps = 6000, .work_us = 5}, false},
    {"halo-1us", viewshed_halo, mpi_halo, {.steps = 20000, .work_us = 1}, true},
    {"allreduce", viewshed_allreduce, mpi_allreduce, {.steps = 20000}, false},
    {"bulk", viewshed_bulk, mpi_bulk, {.steps = 4, .length = 64 * DOUBLES_PER_MIB}, false},
    {"bulk-3mib", viewshed_bulk, mpi_bulk, {.steps = 100, .length = 3 * DOUBLES_PER_MIB}, true},
};

static void add(const comparison *chosen, const char *system, const char *settings,
                bool full_only) {
    exchange_case context = chosen->sizes;
    context.settings = settings;
    context.plan = (timing_plan){context.steps, bench_quick() ? 5 : 11, context.steps};
    bench_add(&(bench_entry){.name = chosen->name,
                             .system = system,
                             .measure = settings != NULL ? chosen->viewshed : chosen->mpi,
                             .context = &context,
                             .context_size = sizeof context,
                             .ranks = RANKS,
                             .rounds = bench_quick() ? 5 : 7,
                             .full_only = full_only || chosen->full_only});
}

int main(int argc, char **argv) {
    bench_start(argc, argv);
    for (size_t i = 0; i < sizeof comparisons / sizeof *comparisons; i++) {
        add(&comparisons[i], "viewshed", "workers=1", false);
        add(&comparisons[i], "viewshed-noreplay", "workers=1,replay=off", true);
        add(&comparisons[i], "mpi", NULL, false);
    }
    return bench_finish();
}
