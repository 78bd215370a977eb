#include "bench.h"

#include "child.h"
#include "machine.h"
#include "results.h"

#include <errno.h>
#include <fnmatch.h>
#include <getopt.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { CACHE_LINE = 64, HUGE_PAGE = 2 << 20, QUICK_ROUNDS = 3, FULL_ROUNDS = 5, MAX_ROUNDS = 1000 };

static const char usage[] =
    "  --quick            the main cases only, briefly\n"
    "  --csv              rows of case,system,value,unit\n"
    "  --case PATTERNS    only these cases, such as 'ring,metg-*'\n"
    "  --system PATTERNS  only these systems\n"
    "  --rounds N         turns that each system gets\n"
    "  --list             name the cases and systems, and measure nothing\n"
    "  --run CASE,SYSTEM  measure one in this very process, for a profiler or a debugger\n";

static struct {
    bool quick, csv, list;
    const char *cases, *systems, *run;
    int rounds;
    bench_printer print;
    bench_entry *entries;
    size_t count;
} suite;

/* ---- Tools for a measurement ---- */

bool bench_quick(void) { return suite.quick; }

void bench_fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s: ", program_invocation_short_name);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    _Exit(EXIT_FAILURE); /* without flushing the samples of a run that went wrong */
}

static void *allocate(size_t count, size_t size, size_t alignment) {
    size_t bytes = 0;
    void *memory = NULL;
    if (__builtin_mul_overflow(count, size, &bytes) || posix_memalign(&memory, alignment, bytes))
        bench_fail("out of memory for %zu elements of %zu bytes", count, size);
    if (alignment == HUGE_PAGE) madvise(memory, bytes, MADV_HUGEPAGE);
    return memset(memory, 0, bytes);
}

void *bench_allocate(size_t count, size_t size) { return allocate(count, size, CACHE_LINE); }

void *bench_allocate_huge(size_t count, size_t size) { return allocate(count, size, HUGE_PAGE); }

/* ---- Flags and entries ---- */

static int parse_rounds(const char *text) {
    char *end = NULL;
    long rounds = strtol(text, &end, 10);
    if (*end != '\0' || rounds < 1 || rounds > MAX_ROUNDS)
        bench_fail("--rounds takes a number from 1 to %d, not '%s'", MAX_ROUNDS, text);
    return (int)rounds;
}

void bench_start(int argc, char **argv) {
    static const struct option flags[] = {
        {"quick", no_argument, NULL, 'q'},
        {"csv", no_argument, NULL, 'v'},
        {"case", required_argument, NULL, 'c'},
        {"system", required_argument, NULL, 's'},
        {"rounds", required_argument, NULL, 'n'},
        {"list", no_argument, NULL, 'l'},
        {"run", required_argument, NULL, 'r'},
        {"help", no_argument, NULL, 'h'},
        {NULL, 0, NULL, 0},
    };
    for (int flag; (flag = getopt_long(argc, argv, "", flags, NULL)) != -1;) {
        switch (flag) {
        case 'q': suite.quick = true; break;
        case 'v': suite.csv = true; break;
        case 'c': suite.cases = optarg; break;
        case 's': suite.systems = optarg; break;
        case 'n': suite.rounds = parse_rounds(optarg); break;
        case 'l': suite.list = true; break;
        case 'r': suite.run = optarg; break;
        case 'h': printf("Usage: %s [FLAG...]\n%s", argv[0], usage); exit(EXIT_SUCCESS);
        default: bench_fail("--help lists the flags");
        }
    }
    if (optind < argc) bench_fail("unexpected '%s'; --help lists the flags", argv[optind]);
    machine_survey();
}

static void *copy_of(const void *bytes, size_t size) {
    return memcpy(bench_allocate(1, size), bytes, size);
}

static char *copy_of_text(const char *text) { return copy_of(text, strlen(text) + 1); }

/* Whether the name fits one of some shell patterns with commas between. NULL fits all. */
static bool matches(const char *patterns, const char *name) {
    if (patterns == NULL) return true;
    char *copy = copy_of_text(patterns), *rest = copy;
    bool found = false;
    while (rest != NULL && !found) found = fnmatch(strsep(&rest, ","), name, 0) == 0;
    free(copy);
    return found;
}

static bool is_wanted(const bench_entry *entry) {
    if (suite.run != NULL) {
        char which[2 * LABEL_SIZE];
        snprintf(which, sizeof which, "%s,%s", entry->name, entry->system);
        return strcmp(which, suite.run) == 0;
    }
    if (entry->full_only && suite.quick && suite.cases == NULL) return false;
    return matches(suite.cases, entry->name) && matches(suite.systems, entry->system) &&
           child_can_run(entry);
}

void bench_add(const bench_entry *entry) {
    if (!is_wanted(entry)) return;
    bench_entry kept = *entry;
    kept.name = copy_of_text(entry->name);
    kept.system = copy_of_text(entry->system);
    kept.unit = copy_of_text(entry->unit != NULL ? entry->unit : "us");
    kept.environment = copy_of_text(entry->environment != NULL ? entry->environment : "");
    if (entry->context_size > 0) kept.context = copy_of(entry->context, entry->context_size);
    if (suite.rounds > 0) kept.rounds = suite.rounds;
    if (kept.rounds == 0) kept.rounds = suite.quick ? QUICK_ROUNDS : FULL_ROUNDS;
    suite.entries = grow_by_one(suite.entries, suite.count, sizeof kept);
    suite.entries[suite.count++] = kept;
}

void bench_add_system(bench_entry entry, const char *system, void (*measure)(const void *context),
                      const char *environment) {
    entry.system = system;
    entry.measure = measure;
    entry.environment = environment;
    bench_add(&entry);
}

/* ---- Running ---- */

static void finish(child *running, results *table, bool *failed) {
    if (running->entry != NULL && !child_finish(*running, table)) {
        running->entry->rounds = 0;
        *failed = true;
    }
    running->entry = NULL;
}

/* Gives a turn to each of the case's systems that has rounds left. Returns whether any had. */
static bool run_round(const char *name, results *table, bool *failed) {
    bool ran = false;
    child earlier = {.entry = NULL};
    for (bench_entry *entry = suite.entries; entry < suite.entries + suite.count; entry++) {
        if (entry->rounds <= 0 || strcmp(entry->name, name) != 0) continue;
        ran = true;
        entry->rounds--;
        if (!entry->paired || bench_cores() < 2) finish(&earlier, table, failed);
        child later = child_start(entry);
        finish(&earlier, table, failed);
        earlier = later;
    }
    finish(&earlier, table, failed);
    return ran;
}

void bench_print_with(bench_printer print) { suite.print = suite.csv ? NULL : print; }

static bool run_all(void) {
    bool failed = false;
    if (suite.print == NULL) results_print_heading(suite.csv);
    for (size_t i = 0; i < suite.count; i++) {
        results table = {.count = 0};
        while (run_round(suite.entries[i].name, &table, &failed)) continue;
        if (suite.print == NULL)
            results_print(&table, suite.csv);
        else if (table.count > 0)
            suite.print(suite.entries[i].name, &table);
        results_free(&table);
    }
    return !failed;
}

int bench_finish(void) {
    if (suite.count == 0) bench_fail("no case to run in this build; --list names them");
    if (suite.run != NULL) {
        child_measure(&suite.entries[0]);
    } else if (suite.list) {
        for (size_t i = 0; i < suite.count; i++)
            printf("%s,%s\n", suite.entries[i].name, suite.entries[i].system);
    } else if (!run_all()) {
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
