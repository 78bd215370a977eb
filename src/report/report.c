#include "report/report.h"

#include "base/clock.h"
#include "report/formats.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

enum { OUTPUTS = 3, COUNTERS = VS_COUNT_RUNTIME_BYTES + 1 };

typedef struct output {
    const char *key, *path;
    const vs_format *format;
} output;

static output output_of(const vs_settings *settings, int which) {
    const output outputs[OUTPUTS] = {{"report", settings->report, &vs__page_format},
                                     {"trace", settings->trace, &vs__trace_format},
                                     {"graph", settings->graph, &vs__graph_format}};
    return outputs[which];
}

/* Only rank 0 writes, so it tells the others its errno. */
static void agree_on_file(const vs_recording *recording, output to, int64_t error) {
    vs__net_allreduce(recording->exec->net, &error, sizeof error, vs__merge_maxima);
    if (error)
        vs__raise(recording->exec->forest->heap, VS_ERROR_FILE, "setting '%s': cannot write %s: %s",
                  to.key, to.path, strerror((int)error));
}

void vs__report_start(vs_recording *recording, vs_exec *exec, const vs_settings *settings) {
    bool detailed = settings->report || settings->trace || settings->graph;
    if (!detailed && !settings->stats) return;
    vs__recording_start(recording, exec, detailed);
    /* A path that cannot be written should not come to light only after the whole run. */
    for (int which = 0; which < OUTPUTS; which++) {
        output to = output_of(settings, which);
        if (!to.path) continue;
        FILE *file = exec->forest->rank == 0 ? fopen(to.path, "ae") : NULL;
        int error = exec->forest->rank == 0 && !file ? errno : 0;
        if (file) fclose(file);
        recording->unwritable = true;
        agree_on_file(recording, to, error);
        recording->unwritable = false;
    }
}

static int write_file(output to, const vs_letters *parts) {
    FILE *file = fopen(to.path, "we");
    if (!file) return errno;
    fputs(to.format->head, file);
    VS_EACH (const vs_letter, part, *parts) {
        if (part != parts->items) fputs(to.format->between, file);
        if (part->bytes.count) fwrite(part->bytes.items, 1, part->bytes.count, file);
    }
    fputs(to.format->tail, file);
    int error = ferror(file) ? errno : 0;
    return fclose(file) ? errno : error;
}

static void write_output(vs_recording *recording, output to) {
    const vs_forest *forest = recording->exec->forest;
    vs_letters parts = {0};
    to.format->write_part(recording, vs__letter_to(forest->heap, &parts, 0));
    vs__net_exchange(recording->exec->net, &parts);
    int error = forest->rank == 0 ? write_file(to, &parts) : 0;
    vs__letters_discard(forest->heap, &parts);
    agree_on_file(recording, to, error);
}

static double ratio(int64_t part, int64_t whole) {
    return whole ? (double)part / (double)whole : 0;
}

static void print_summary(const vs_recording *recording, const int64_t *counts, int64_t elapsed) {
    const vs_exec *exec = recording->exec;
    struct {
        int64_t counts[COUNTERS], workers, busy, launching;
    } all = {.workers = exec->sched.count, .launching = recording->launching};
    memcpy(all.counts, counts, sizeof all.counts);
    for (int worker = 0; worker < exec->sched.count; worker++) {
        all.busy += recording->lanes[worker].busy;
        all.counts[VS_COUNT_TASKS] += recording->lanes[worker].child_count;
    }
    vs__net_allreduce(exec->net, &all, sizeof all, vs__merge_sums);
    if (exec->forest->rank > 0) return;
    int64_t tasks = all.counts[VS_COUNT_TASKS];
    fprintf(
        stderr,
        "viewshed: ranks      %d, with %" PRId64 " workers in all\n"
        "viewshed: time       %.6f s\n"
        "viewshed: launches   %" PRId64 "\n"
        "viewshed: replayed   %.1f%% of them\n"
        "viewshed: tasks      %" PRId64 ", of %.3f us each with their folds and packing\n"
        "viewshed: busy       %.1f%% of the workers' time\n"
        "viewshed: launching  %.3f us a task, %.1f%% of the launching threads' time\n"
        "viewshed: data       %" PRId64 " bytes in %" PRId64 " messages\n"
        "viewshed: control    %" PRId64 " messages\n"
        "viewshed: analysis   %" PRId64 " visits, %" PRId64 " bytes held\n",
        exec->forest->ranks, all.workers, ratio(elapsed, VS_SECOND), counts[VS_COUNT_LAUNCHES],
        100 * ratio(all.counts[VS_COUNT_LAUNCHES_REPLAYED], all.counts[VS_COUNT_LAUNCHES]), tasks,
        ratio(all.busy, tasks * VS_MICROSECOND), 100 * ratio(all.busy, all.workers * elapsed),
        ratio(all.launching, tasks * VS_MICROSECOND),
        100 * ratio(all.launching, exec->forest->ranks * elapsed), all.counts[VS_COUNT_BYTES_SENT],
        all.counts[VS_COUNT_MESSAGES_SENT], all.counts[VS_COUNT_CONTROL_MESSAGES],
        all.counts[VS_COUNT_ANALYSIS_WORK], all.counts[VS_COUNT_RUNTIME_BYTES]);
}

void vs__report_write(vs_recording *recording, const vs_settings *settings, const int64_t *counts) {
    if (!recording->lanes || recording->unwritable) return;
    /* The ranks have just left a wait together, which lines their clocks up. */
    int64_t now = vs__now(), elapsed = now - recording->began;
    vs__net_allreduce(recording->exec->net, &elapsed, sizeof elapsed, vs__merge_maxima);
    recording->launches = counts[VS_COUNT_LAUNCHES];
    recording->replayed = counts[VS_COUNT_LAUNCHES_REPLAYED];
    vs__recording_stop(recording, now - elapsed);
    if (settings->stats) print_summary(recording, counts, elapsed);
    for (int which = 0; which < OUTPUTS; which++)
        if (output_of(settings, which).path) write_output(recording, output_of(settings, which));
}
