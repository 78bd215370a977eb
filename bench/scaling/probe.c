/* Runs an unchanged example on a simulated rank, and takes its figures. The linker routes the calls
 * named in CMakeLists.txt through here. */
#include "base/clock.h"
#include "common/example.h"
#include "common/meter.h"
#include "figures.h"
#include "net/transport.h"
#include "sched/sleep.h"

#include <mpi.h>
#include <stdio.h>

#define WRAP(result, name, ...)                                                                    \
    result __real_##name(__VA_ARGS__);                                                             \
    result __wrap_##name(__VA_ARGS__);                                                             \
    result __wrap_##name(__VA_ARGS__)

static double figures[FIGURES], when_warm[FIGURES], reserved_bytes;

/* All ranks share one thread, and another runs whenever this one calls MPI. */
static int64_t cpu_time, resumed;
static int64_t cpu_at_nap;
static bool timing; /* the steps now running are the measured ones */
static bool news;   /* a message has started or ended since the last nap */
static int64_t read_cpu(void) { return timing ? vs__read_clock(CLOCK_THREAD_CPUTIME_ID) : 0; }
static void leave_cpu(void) { cpu_time += read_cpu() - resumed; }
static void take_cpu(void) { resumed = read_cpu(); }

WRAP(void, vs__transport_start, vs_transport *transport, vs_transfer *transfer) {
    leave_cpu();
    __real_vs__transport_start(transport, transfer);
    news = true;
    take_cpu();
}

WRAP(vs_transfer *, vs__transport_collect, vs_transport *transport) {
    leave_cpu();
    vs_transfer *ended = __real_vs__transport_collect(transport);
    news |= ended != NULL;
    take_cpu();
    return ended;
}

WRAP(bool, vs__transport_probe, vs_transport *transport, int *peer, int tag, size_t *bytes) {
    leave_cpu();
    bool found = __real_vs__transport_probe(transport, peer, tag, bytes);
    take_cpu();
    return found;
}

/* An idle rank lets simulated time pass, not real time. Outside the steps whose simulated time is
 * measured it sleeps long, since every look at its messages costs the simulator. */
static void nap(void) {
    leave_cpu();
    if (!news) cpu_time = cpu_at_nap; /* a look that found nothing is waiting, not work */
    cpu_at_nap = cpu_time;
    news = false;
    smpi_usleep(timing ? 6 : 100);
    take_cpu();
}

WRAP(void, vs__idle, vs_worker *worker, vs_idle *idle, vs_node *awaited, bool polling) {
    (void)worker, (void)idle, (void)awaited, (void)polling;
    nap();
}

WRAP(int, sched_yield, void) { return nap(), 0; }

WRAP(vs_runtime *, example_start, int argc, char **argv, const char *summary, const flag *flags) {
    vs_runtime *runtime = __real_example_start(argc, argv, summary, flags);
    reserved_bytes = (double)vs_count(runtime, VS_COUNT_RUNTIME_BYTES);
    return runtime;
}

static void read_counts(vs_runtime *runtime, double *counts) {
    leave_cpu();
    counts[STEADY_WORK] = (double)vs_count(runtime, VS_COUNT_ANALYSIS_WORK);
    counts[CPU_US] = (double)cpu_time / VS_MICROSECOND;
    counts[MESSAGES] = (double)(vs_count(runtime, VS_COUNT_MESSAGES_SENT) +
                                vs_count(runtime, VS_COUNT_CONTROL_MESSAGES));
    counts[SENT_BYTES] = (double)vs_count(runtime, VS_COUNT_BYTES_SENT);
    cpu_at_nap = cpu_time;
    counts[NETWORK_US] = MPI_Wtime() * 1e6;
    take_cpu();
}

WRAP(void, meter_step, meter *progress, double done) {
    __real_meter_step(progress, done);
    if (progress->steps == 1)
        figures[FIRST_WORK] = (double)vs_count(progress->runtime, VS_COUNT_ANALYSIS_WORK);
    if (progress->steps != WARM_STEPS) return;
    vs_wait(progress->runtime);
    timing = true;
    take_cpu();
    vs_wait(progress->runtime); /* so that no rank is still in a long sleep */
    read_counts(progress->runtime, when_warm);
}

WRAP(void, meter_end, meter *progress, double work, const char *unit) {
    __real_meter_end(progress, work, unit);
    read_counts(progress->runtime, figures);
    timing = false;
    for (int i = STEADY_WORK; i < FIGURES; i++)
        figures[i] = (figures[i] - when_warm[i]) / (double)(progress->steps - WARM_STEPS);
    figures[KEPT_BYTES] =
        (double)vs_count(progress->runtime, VS_COUNT_RUNTIME_BYTES) - reserved_bytes;
}

int example_main(int argc, char **argv);

__attribute__((visibility("default"))) int main(int argc, char **argv) {
    int rank;
    double busiest[FIGURES];
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    figures[FAILED] = example_main(argc, argv);
    MPI_Reduce(figures, busiest, FIGURES, MPI_DOUBLE, MPI_MAX, 0, MPI_COMM_WORLD);
    for (int i = 0; rank == 0 && i < FIGURES; i++)
        printf("%s %.17g%s", i ? "" : FIGURES_LABEL, busiest[i], i == FIGURES - 1 ? "\n" : "");
    MPI_Finalize();
    return 0;
}
