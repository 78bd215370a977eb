/* Weak scaling, simulated: the real library and examples, one small piece to a rank, under SimGrid.
 */
#include "bench.h"
#include "figures.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    FEW_RANKS = 16,
    PAPER_RANKS = 512,
    MOST_RANKS = 4096,
    STENCIL_SIDE = 16,
    CIRCUIT_NODES = 200,
    HYDRO_SIDE = 8,
    TEXT_SIZE = 2048
};

static const double link_bytes_per_us = 1e4; /* as in cluster.xml */

/* With the step time in the paper, and how much larger a piece's border is there than here. */
typedef struct application {
    const char *name;
    int most_ranks;
    double paper_step_us, paper_border;
} application;

static const application applications[] = {
    {"stencil", MOST_RANKS, 33e3, 20000.0 / STENCIL_SIDE},
    {"circuit", MOST_RANKS, 39e3, 50000.0 / CIRCUIT_NODES},
    {"hydro", 1024, 78e3, 2720.0 / HYDRO_SIDE},
    {"upset", 256, 0, 0}, /* in its start, every rank hears from every other */
};

typedef struct system_settings {
    const char *name, *settings;
    int most_ranks;
} system_settings;

/* When every rank tracks everything, the simulation's time and memory grow as the square. */
static const system_settings systems[] = {
    {"raycast", "analysis=raycast", MOST_RANKS},
    {"raycast-noreplay", "analysis=raycast,replay=off", MOST_RANKS},
    {"warnock", "analysis=warnock", MOST_RANKS},
    {"painter", "analysis=painter", MOST_RANKS},
    {"raycast-replicated", "analysis=raycast,churn_limit=0", 64},
};

typedef struct simulation {
    const application *program;
    const system_settings *system;
    int ranks;
} simulation;

/* A square of zones for each rank, with a blast in one corner. */
static void write_deck(char *path, int ranks) {
    int across = 1 << ((int)log2(ranks) + 1) / 2, down = ranks / across, descriptor = mkstemp(path);
    if (descriptor < 0) bench_fail("cannot write a deck");
    dprintf(descriptor,
            "meshtype rect\nmeshparams %d %d %d %d\nbcx 0 %d\nbcy 0 %d\neinit 0.01\n"
            "subregion 0 0.25 0 0.25\neinitsub 10\ndtinit 1e-4\ncstop %d\n",
            across * HYDRO_SIDE, down * HYDRO_SIDE, across, down, across, down, STEPS);
    close(descriptor);
}

static void describe_problem(const simulation *run, char *deck, char *flags) {
    if (strcmp(run->program->name, "stencil") == 0) {
        snprintf(flags, TEXT_SIZE, "--piece-size %d --steps %d", STENCIL_SIDE, STEPS);
    } else if (strcmp(run->program->name, "circuit") == 0) {
        snprintf(flags, TEXT_SIZE, "--nodes %d --wires %d --steps %d --check charge", CIRCUIT_NODES,
                 4 * CIRCUIT_NODES, STEPS);
    } else if (strcmp(run->program->name, "hydro") == 0) {
        write_deck(deck, run->ranks);
        snprintf(flags, TEXT_SIZE, "%s", deck);
    }
}

/* Each example checks its own answer. */
static void simulate(const simulation *run, double *figures) {
    char deck[] = P_tmpdir "/viewshed-deck-XXXXXX", flags[TEXT_SIZE] = "", command[3 * TEXT_SIZE],
         line[TEXT_SIZE] = "";
    describe_problem(run, deck, flags);
    snprintf(command, sizeof command,
             "cd '" MODULES "' && VIEWSHED_OPTIONS=workers=1,%s '" SMPIRUN
             "' -np %d -platform '" PLATFORM "'"
             " --log=root.thres:error --cfg=smpi/simulate-computation:no --cfg=network/model:CM02"
             " --cfg=network/crosstraffic:no --cfg=smpi/test:0 --cfg=smpi/iprobe:0 "
             "--cfg=smpi/iprobe-cpu-usage:0"
             " --cfg=smpi/send-is-detached-thresh:0"
             " --cfg=smpi/grow-injected-times:no --cfg=contexts/stack-size:512 ./%s.so %s --pieces "
             "%d 2>&1",
             run->system->settings, run->ranks, run->program->name, flags, run->ranks);
    FILE *output = popen(command, "r"); /* NOLINT(cert-env33-c): smpirun is a shell script anyway */
    if (!output) bench_fail("cannot run " SMPIRUN);
    figures[FAILED] = 1;
    while (fgets(line, sizeof line, output)) {
        char *next = strstr(line, FIGURES_LABEL);
        if (next) next += strlen(FIGURES_LABEL);
        for (int i = 0; next && i < FIGURES; i++) figures[i] = strtod(next, &next);
    }
    int status = pclose(output);
    unlink(deck);
    if (status != 0 || figures[FAILED] != 0) bench_fail("the simulation failed: %s", line);
}

static void record(const simulation *run, const char *what, double value, const char *unit) {
    char name[TEXT_SIZE];
    snprintf(name, sizeof name, "%s-%d-%s", run->program->name, run->ranks, what);
    bench_record_as(name, run->system->name, value, unit);
}

/* One less the efficiency at the paper's sizes, if none of the runtime's or the network's time is
 * hidden. Among many simulated ranks each finds the host's caches cold at every turn, as a real one
 * would not, so the counted work is priced at what it costs among a few. */
static double projected_loss(const simulation *run, const double *figures) {
    double few[FIGURES];
    memcpy(few, figures, sizeof few);
    if (run->ranks > FEW_RANKS) simulate(&(simulation){run->program, run->system, FEW_RANKS}, few);
    double cpu_us = few[CPU_US] * (figures[STEADY_WORK] + figures[MESSAGES]) /
                    (few[STEADY_WORK] + few[MESSAGES]);
    double extra_us = cpu_us + figures[NETWORK_US] +
                      figures[SENT_BYTES] * run->program->paper_border / link_bytes_per_us;
    return 100 * extra_us / (run->program->paper_step_us + extra_us);
}

static void measure(const void *context) {
    const simulation *run = context;
    double figures[FIGURES] = {0};
    simulate(run, figures);
    record(run, "first", figures[FIRST_WORK], "visits");
    record(run, "steady", figures[STEADY_WORK], "visits");
    record(run, "cpu", figures[CPU_US], "us");
    record(run, "memory", figures[KEPT_BYTES] / 1024, "KiB");
    record(run, "messages", figures[MESSAGES], "messages");
    if (run->program->paper_step_us == 0) return;
    record(run, "loss", projected_loss(run, figures), "%");
}

static void add(simulation run) {
    char name[TEXT_SIZE];
    if (run.ranks > run.system->most_ranks) return;
    snprintf(name, sizeof name, "%s-%d", run.program->name, run.ranks);
    /* A quick run has time for the other analyses at the larger size in one application only. */
    bool large = run.ranks == PAPER_RANKS &&
                 (run.program == applications || strstr(run.system->name, "raycast"));
    bool quick = run.program->most_ranks == MOST_RANKS && (run.ranks == FEW_RANKS || large);
    bench_add(&(bench_entry){.name = name,
                             .system = run.system->name,
                             .measure = measure,
                             .context = &run,
                             .context_size = sizeof run,
                             .rounds = 1,
                             .paired = true,
                             .full_only = !quick});
}

static void add_size(const application *program, int ranks) {
    for (size_t system = 0; system < sizeof systems / sizeof *systems; system++)
        add((simulation){program, &systems[system], ranks});
}

int main(int argc, char **argv) {
    static const int sizes[] = {1, FEW_RANKS, 64, PAPER_RANKS};
    bench_start(argc, argv);
    for (size_t i = 0; i < sizeof applications / sizeof *applications; i++) {
        const application *program = &applications[i];
        for (size_t size = 0; size < sizeof sizes / sizeof *sizes; size++)
            if (sizes[size] < program->most_ranks) add_size(program, sizes[size]);
        add_size(program, program->most_ranks);
    }
    return bench_finish();
}
