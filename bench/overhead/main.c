/* What a task costs on one machine, beside OpenMP tasks and StarPU. */
#include "bench.h"
#include "ghosts.h"
#include "graph_timing.h"

#include <stdio.h>
#include <viewshed.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

enum { RING_WIDTH = 64, WIDE_TASKS_PER_CORE = 32, CROWD_PER_CORE = 4 };

typedef enum situation { EMPTY_TASKS, BUSY_TASKS, CROWDED_CORES, SITUATIONS } situation;

typedef struct contender {
    const char *name;
    const graph_system *system;
    const char *environment[SITUATIONS]; /* the best that was found; NULL leaves it out */
    const char *settings;
    int steps_per_wait;
} contender;

#define GOMP_BOUND "OMP_PROC_BIND=true OMP_WAIT_POLICY=active"
/* Not OMP_PROC_BIND: libgomp is loaded too, and would confine the process to one core. */
#define LIBOMP_FREE "LD_PRELOAD=" LIBOMP_PATH
#define LIBOMP_BOUND LIBOMP_FREE " KMP_AFFINITY=scatter OMP_WAIT_POLICY=active"
#define STARPU_QUIET "STARPU_SILENT=1 HWLOC_COMPONENTS=-gl,-opencl"

/* The OpenMP runtimes slow down as the unfinished graph grows. The "-taskwait" systems prevent that
 * by hand, with a barrier that gives up running ahead. */
static const contender contenders[] = {
    {"viewshed", &graph_viewshed, {"", "", ""}, NULL, 0},
    {"viewshed-noreplay", &graph_viewshed, {"", "", ""}, "replay=off", 0},
#if defined(HAVE_OPENMP) && !defined(__clang__)
    {"libgomp", &graph_openmp, {"", GOMP_BOUND, ""}, NULL, 0},
    {"libgomp-taskwait", &graph_openmp, {GOMP_BOUND, GOMP_BOUND, ""}, NULL, 2},
#endif
#ifdef HAVE_LIBOMP
    {"libomp", &graph_openmp, {LIBOMP_BOUND, LIBOMP_BOUND, LIBOMP_FREE}, NULL, 0},
    {"libomp-taskwait", &graph_openmp, {LIBOMP_BOUND, NULL, LIBOMP_FREE}, NULL, 2},
#endif
#ifdef HAVE_STARPU
    {"starpu", &graph_starpu, {STARPU_QUIET " STARPU_SCHED=eager", STARPU_QUIET, NULL}, NULL, 0},
#endif
};

static bool is_viewshed(const contender *who) { return who->system == &graph_viewshed; }

static situation situation_of(const bench_entry *entry, const graph_case *chosen) {
    if (chosen->options.workers > bench_cores()) return CROWDED_CORES;
    return entry->measure == measure_metg || chosen->work_us > 0 ? BUSY_TASKS : EMPTY_TASKS;
}

typedef enum lineup { EVERYONE, VIEWSHED_ONLY } lineup;

static void add_graph(bench_entry entry, graph_case chosen, lineup field) {
    entry.context = &chosen;
    entry.context_size = sizeof chosen;
    for (const contender *who = contenders; who < contenders + COUNT(contenders); who++) {
        chosen.system = who->system;
        chosen.options.settings = who->settings;
        chosen.options.steps_per_wait = who->steps_per_wait;
        entry.system = who->name;
        entry.environment = who->environment[situation_of(&entry, &chosen)];
        if (entry.environment != NULL && (field == EVERYONE || is_viewshed(who))) bench_add(&entry);
    }
}

static graph_case ring(int width, launch_style style, double work_us, int workers) {
    return (graph_case){.pattern = PATTERN_RING,
                        .width = width,
                        .work_us = work_us,
                        .options = {.workers = workers, .style = style}};
}

static void add_ring(const char *name, graph_case chosen, lineup field, bool full_only) {
    add_graph((bench_entry){.name = name, .measure = measure_task_time, .full_only = full_only},
              chosen, field);
}

static void add_rings(void) {
    int crowd = CROWD_PER_CORE * bench_cores();
    add_ring("ring", ring(RING_WIDTH, LAUNCH_SINGLE, 0, 0), EVERYONE, false);
    add_ring("ring-cells", ring(RING_WIDTH, LAUNCH_CELLS, 0, 0), VIEWSHED_ONLY, false);
    add_ring("ring-index", ring(RING_WIDTH, LAUNCH_INDEX, 0, 0), VIEWSHED_ONLY, false);
    add_ring("ring-7", ring(7, LAUNCH_SINGLE, 0, 0), EVERYONE, true);
    add_ring("ring-1000", ring(1000, LAUNCH_SINGLE, 0, 0), EVERYONE, true);
    add_ring("ring-crowded", ring(RING_WIDTH, LAUNCH_SINGLE, 0, crowd), EVERYONE, false);
    add_ring("ring-10us", ring(RING_WIDTH, LAUNCH_SINGLE, 10, 0), EVERYONE, true);
    add_ring("ring-10us-crowded", ring(RING_WIDTH, LAUNCH_SINGLE, 10, crowd), EVERYONE, true);
}

static void add_launch_time(const char *name, launch_style style) {
    int workers = bench_cores() > 1 ? 0 : 2; /* one of them holds the tasks back */
    add_graph((bench_entry){.name = name, .measure = measure_launch_time},
              ring(RING_WIDTH, style, 0, workers), VIEWSHED_ONLY);
}

static void add_ghosts(int pieces, bool full_only) {
    char name[32];
    snprintf(name, sizeof name, "ghosts-%d", pieces);
    ghosts_case chosen = {.pieces = pieces};
    bench_entry entry = {.name = name,
                         .measure = measure_ghosts,
                         .context = &chosen,
                         .context_size = sizeof chosen,
                         .full_only = full_only};
    for (const contender *who = contenders; who < contenders + COUNT(contenders); who++) {
        entry.system = who->name;
        chosen.settings = who->settings;
        if (is_viewshed(who)) bench_add(&entry);
    }
    entry.system = "floor";
    entry.measure = measure_ghosts_floor;
    bench_add(&entry);
}

static void add_metg(const char *pattern_name, graph_pattern pattern) {
    /* A partition is for launches that recur, so a random graph names its cells one by one. */
    graph_case chosen = {.pattern = pattern,
                         .options.style = pattern == PATTERN_RANDOM ? LAUNCH_CELLS : LAUNCH_INDEX};
    for (int narrow = 0; narrow < 2; narrow++) {
        char name[32];
        snprintf(name, sizeof name, "metg-%s%s", pattern_name, narrow ? "-narrow" : "");
        chosen.width = bench_cores() * (narrow ? 1 : WIDE_TASKS_PER_CORE);
        add_graph((bench_entry){.name = name, .measure = measure_metg}, chosen, EVERYONE);
    }
}

/* One sample a process, as a program pays for its first start. */
static void measure_start_stop(const void *context) {
    (void)context;
    double start = bench_now_us();
    if (vs_stop(vs_start(NULL)) != VS_OK) bench_fail("the runtime did not start");
    bench_record(bench_now_us() - start);
}

int main(int argc, char **argv) {
    bench_start(argc, argv);
    add_rings();
    add_ghosts(64, false);
    add_ghosts(512, true);
    add_ghosts(4096, false);
    add_launch_time("launch-single", LAUNCH_SINGLE);
    add_launch_time("launch-index", LAUNCH_INDEX);
    bench_add(&(bench_entry){
        .name = "start-stop", .system = "viewshed", .measure = measure_start_stop, .rounds = 15});
    add_metg("stencil", PATTERN_STENCIL);
    add_metg("fft", PATTERN_FFT);
    add_metg("tree", PATTERN_TREE);
    add_metg("alltoall", PATTERN_ALLTOALL);
    add_metg("random", PATTERN_RANDOM);
    return bench_finish();
}
