#include "common/meter.h"

#include "common/example.h"

#include <inttypes.h>
#include <math.h>
#include <unistd.h>

static const double REDRAW_SECONDS = 0.2;
static const char CLEAR_LINE[] = "\r\033[K";

meter meter_begin(vs_runtime *runtime) {
    vs_wait(runtime);
    double now = example_seconds();
    return (meter){.runtime = runtime,
                   .begun = now,
                   .on_terminal = vs_rank(runtime) == 0 && isatty(STDERR_FILENO),
                   .next_look = 1,
                   .look_every = 1,
                   .looked = now};
}

/* Launching runs far ahead of the tasks, so a lone process waits a few times a second to show
 * what has really finished. One rank of many cannot wait by itself, and shows what is launched. */
static void show_progress(meter *meter, double done) {
    if (vs_ranks(meter->runtime) == 1) vs_wait(meter->runtime);
    double now = example_seconds();
    if (now - meter->looked < REDRAW_SECONDS) meter->look_every *= 2;
    meter->looked = now;
    meter->next_look = meter->steps + meter->look_every;
    fprintf(stderr, "%sstep %" PRId64 ", %.0f%%", CLEAR_LINE, meter->steps,
            100 * fmin(fmax(done, 0), 1));
}

void meter_step(meter *meter, double done) {
    if (++meter->steps == 1) {
        vs_wait(meter->runtime);
        meter->first_ended = example_seconds();
    }
    if (meter->on_terminal && meter->steps >= meter->next_look) show_progress(meter, done);
}

static void print_rate(double rate, const char *unit) {
    static const char *const scales[] = {"", "thousand ", "million ", "billion ", "trillion "};
    size_t scale = 0;
    for (; rate >= 999.5 && scale + 1 < sizeof scales / sizeof *scales; scale++) rate /= 1000;
    fprintf(stderr, "throughput %.3g %s%s/s", rate, scales[scale], unit);
}

static const char *plural(int64_t count) { return count == 1 ? "" : "s"; }

void meter_end(meter *meter, double work, const char *unit) {
    vs_runtime *runtime = meter->runtime;
    vs_status status = vs_wait(runtime);
    double now = example_seconds();
    if (meter->on_terminal) fputs(CLEAR_LINE, stderr);
    if (status != VS_OK) example_fail(runtime, "the run failed");
    if (vs_rank(runtime) != 0) return;

    double started = meter->steps > 1 ? meter->first_ended : meter->begun;
    fflush(stdout);
    fprintf(stderr, "time %.3f s on %d rank%s of %d worker%s: start-up %.3f s", now,
            vs_ranks(runtime), plural(vs_ranks(runtime)), vs_workers(runtime),
            plural(vs_workers(runtime)), started);
    if (meter->steps > 0) {
        double step = (now - started) / (double)(meter->steps > 1 ? meter->steps - 1 : 1);
        fprintf(stderr, ", %" PRId64 " step%s of %.4g ms, ", meter->steps, plural(meter->steps),
                1e3 * step);
        print_rate(work / step, unit);
    }
    fputc('\n', stderr);
}
