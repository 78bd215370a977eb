#include "child.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const char sample_tag[] = "sample,", answer_tag[] = "answer,";

/* ---- In the child ---- */

static const bench_entry *measured;

static bool is_first_rank(void) {
    static const char *const variables[] = {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK"};
    for (size_t i = 0; i < sizeof variables / sizeof *variables; i++) {
        const char *rank = getenv(variables[i]);
        if (rank != NULL) return strcmp(rank, "0") == 0;
    }
    return true;
}

void bench_record_as(const char *name, const char *system, double value, const char *unit) {
    if (is_first_rank()) printf("%s%s,%s,%.9g,%s\n", sample_tag, name, system, value, unit);
}

void bench_record(double value) {
    bench_record_as(measured->name, measured->system, value, measured->unit);
}

void bench_answer(double answer, double tolerance) {
    if (is_first_rank()) printf("%s%.17g,%g\n", answer_tag, answer, tolerance);
}

void child_measure(const bench_entry *entry) {
    /* A line written at once would wake the parent in the middle of the next timing. */
    static char buffer[1 << 16];
    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    measured = entry;
    entry->measure(entry->context);
    fflush(stdout);
}

/* ---- In the parent ---- */

bool child_can_run(const bench_entry *entry) { return entry->ranks <= 1 || ON_RANKS[0] != '\0'; }

static _Noreturn void become_child(const bench_entry *entry) {
    char program[PATH_MAX] = "", which[2 * LABEL_SIZE], ranks[16];
    if (readlink("/proc/self/exe", program, sizeof program - 1) < 0)
        bench_fail("cannot find this program: %s", strerror(errno));
    snprintf(which, sizeof which, "%s,%s", entry->name, entry->system);
    snprintf(ranks, sizeof ranks, "%d", entry->ranks);

    char *settings = strdup(entry->environment);
    for (char *setting; (setting = strsep(&settings, " ")) != NULL;)
        if (setting[0] != '\0') putenv(setting);

    char *quick = bench_quick() ? "--quick" : NULL;
    if (entry->ranks <= 1)
        execl(program, program, "--run", which, quick, NULL);
    else if (entry->ranks <= bench_cores())
        execl(ON_RANKS, ON_RANKS, "--bind", ranks, program, "--run", which, quick, NULL);
    else
        execl(ON_RANKS, ON_RANKS, ranks, program, "--run", which, quick, NULL);
    bench_fail("cannot start %s: %s", which, strerror(errno));
}

static const char *next_column(char **line) {
    const char *column = strsep(line, ",\n");
    return column != NULL ? column : "";
}

static void read_sample(char *line, results *table) {
    const char *name = next_column(&line);
    const char *system = next_column(&line);
    double value = strtod(next_column(&line), NULL);
    results_add(table, name, system, value, next_column(&line));
}

static bool read_answer(char *line, const bench_entry *entry, results *table) {
    double answer = strtod(next_column(&line), NULL);
    if (results_agree(table, answer, strtod(next_column(&line), NULL))) return true;
    fprintf(stderr, "%s: %s answers %.17g, but the first answer was %.17g\n", entry->name,
            entry->system, answer, table->answer);
    return false;
}

static bool read_report(FILE *report, const bench_entry *entry, results *table) {
    bool agrees = true;
    for (char line[512]; fgets(line, sizeof line, report) != NULL;) {
        if (strncmp(line, sample_tag, strlen(sample_tag)) == 0)
            read_sample(line + strlen(sample_tag), table);
        else if (strncmp(line, answer_tag, strlen(answer_tag)) == 0)
            agrees &= read_answer(line + strlen(answer_tag), entry, table);
        else
            fputs(line, stderr);
    }
    return agrees;
}

child child_start(bench_entry *entry) {
    int ends[2];
    fflush(stdout);
    pid_t process = pipe(ends) == 0 ? fork() : -1;
    if (process < 0) bench_fail("cannot start a process: %s", strerror(errno));
    if (process == 0) {
        dup2(ends[1], STDOUT_FILENO);
        close(ends[0]);
        close(ends[1]);
        become_child(entry);
    }
    close(ends[1]);
    FILE *report = fdopen(ends[0], "r");
    if (report == NULL) bench_fail("cannot read from a process: %s", strerror(errno));
    return (child){entry, process, report};
}

bool child_finish(child started, results *table) {
    const bench_entry *entry = started.entry;
    bool agrees = read_report(started.report, entry, table);
    fclose(started.report);

    int status = 0;
    if (waitpid(started.process, &status, 0) == started.process && status == 0) return agrees;
    fprintf(stderr, "%s: %s failed (%s)\n", entry->name, entry->system,
            WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "non-zero exit status");
    return false;
}
