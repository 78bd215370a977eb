/* The harness of every benchmark program.
 *
 *     int main(int argc, char **argv) {
 *         bench_start(argc, argv);
 *         bench_add(&(bench_entry){.name = "ring", .system = "viewshed", .measure = time_ring});
 *         return bench_finish();
 *     }
 *
 * Each entry is measured in a process of its own, so that no system's spinning threads disturb
 * another. That process is this program again, so main must add the same entries every time and
 * leave the set-up to `measure`. A case's systems take turns for several rounds, and the median of
 * all that they recorded is printed. `--help` lists the flags. */
#ifndef BENCH_H
#define BENCH_H

#include <stdbool.h>
#include <stddef.h>

typedef struct bench_entry {
    const char *name, *system; /* the case, and who runs it */
    const char *unit;          /* NULL means "us"; lower is better */

    /* Sets up, warms up, and calls bench_record once or more. */
    void (*measure)(const void *context);
    const void *context;
    size_t context_size; /* if not 0, the context is copied */

    int ranks;      /* above 1, run under the MPI launcher; left out if there is none */
    int rounds;     /* 0 means 3 with --quick and 5 without */
    bool full_only; /* left out by --quick, unless --case asks for it */
    bool paired;    /* it counts rather than times, so two of the case's systems may run at once */
    const char *environment; /* NULL, or "NAME=value NAME=value" */
} bench_entry;

/* Reads the flags, and exits on a bad one. */
void bench_start(int argc, char **argv);

/* Copies the entry and its strings. */
void bench_add(const bench_entry *entry);

/* Adds one system of a case: the entry, with these three filled in. */
void bench_add_system(bench_entry entry, const char *system, void (*measure)(const void *context),
                      const char *environment);

/* Replaces the plain output, heading included. It is given each case's rows in turn. */
struct results;
typedef void (*bench_printer)(const char *name, struct results *table);
void bench_print_with(bench_printer print);

/* Measures and prints. Returns the exit status, which is 1 if any entry failed. */
int bench_finish(void);

bool bench_quick(void);

/* ---- For `measure`. On several ranks, only what rank 0 records counts. ---- */

/* Monotonic time. */
double bench_now_us(void);

/* The CPUs that the benchmark was given, whatever this process is bound to. */
int bench_cores(void);

/* A fixed amount of arithmetic, the same in every process of a run, that takes about this long. */
void bench_work(double microseconds);

/* One sample for the entry's own row, or for another row that the same run yields. */
void bench_record(double value);
void bench_record_as(const char *name, const char *system, double value, const char *unit);

/* A number computed from the run's answer. The case fails unless all its systems give the same
 * one, to within a relative `tolerance`. */
void bench_answer(double answer, double tolerance);

/* Ends the process with a message; the entry then has no row. */
_Noreturn void bench_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Zeroed memory, aligned to a cache line, to be freed with free. Fails if there is none. */
void *bench_allocate(size_t count, size_t size);

/* The same on huge pages, where the system grants them. */
void *bench_allocate_huge(size_t count, size_t size);

/* Sorts the values. */
double bench_median(double *values, size_t count);

#endif
