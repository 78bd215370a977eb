#include "common/example.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { EXIT_USAGE = 2, PROBLEM_SIZE = 1024 };

static double started;

static double clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static _Noreturn void leave(vs_runtime *runtime, int status) {
    vs_stop(runtime);
    exit(status);
}

static void complain(const char *message) {
    fprintf(stderr, "%s: %s\n", program_invocation_short_name, message);
}

vs_runtime *example_start(int argc, char **argv, const char *summary, const flag *flags) {
    started = clock_seconds();
    vs_runtime *runtime = vs_start(NULL);
    if (!runtime) complain("out of memory");
    if (!runtime || vs_error(runtime) != VS_OK) leave(runtime, EXIT_FAILURE);

    const char *program = program_invocation_short_name;
    if (flags_want_help(argc, argv)) {
        if (vs_rank(runtime) == 0) flags_help(flags, program, summary, stdout);
        exit(example_stop(runtime));
    }
    char error[FLAGS_ERROR_SIZE];
    if (flags_parse(flags, argc, argv, error)) return runtime;
    if (vs_rank(runtime) == 0) fprintf(stderr, "%s: %s (see --help)\n", program, error);
    leave(runtime, EXIT_USAGE);
}

int example_stop(vs_runtime *runtime) {
    bool printed = fflush(stdout) == 0 && !ferror(stdout);
    if (!printed) complain("cannot write to the standard output");
    return vs_stop(runtime) == VS_OK && printed ? EXIT_SUCCESS : EXIT_FAILURE;
}

double example_seconds(void) { return clock_seconds() - started; }

void example_print(vs_runtime *runtime, const char *format, ...) {
    if (vs_rank(runtime) != 0) return;
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
}

void example_fail(vs_runtime *runtime, const char *format, ...) {
    char message[PROBLEM_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fflush(stdout);
    if (vs_rank(runtime) == 0 && vs_error(runtime) == VS_OK) complain(message);
    leave(runtime, EXIT_FAILURE);
}

/* Ranks with a problem import it into one element, where the lowest rank's stays. */
void example_check(vs_runtime *runtime, const char *problem) {
    char message[PROBLEM_SIZE] = "";
    if (problem) snprintf(message, sizeof message, "%s", problem);
    vs_region *slot = vs_region_create(runtime, "problem", vs_box1(0, 1));
    vs_field *first = vs_field_create_sized(slot, "message", sizeof message, 1);
    vs_import(first, vs_box1(0, message[0] != '\0'), message, NULL);
    vs_export(first, vs_box1(0, 1), message, NULL);
    vs_field_destroy(first);
    vs_region_destroy(slot);
    if (message[0] != '\0' || vs_error(runtime) != VS_OK) example_fail(runtime, "%s", message);
}

bool example_fits(vs_runtime *runtime, double bytes) {
    double memory = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    return bytes <= memory * vs_ranks(runtime);
}

void example_require_memory(vs_runtime *runtime, double bytes, const char *cause) {
    if (!example_fits(runtime, bytes))
        example_fail(runtime, "%s: the problem takes %.3g GB, more memory than there is", cause,
                     bytes / 1e9);
}

void *example_allocate(int64_t count, size_t size) {
    void *memory = calloc(count > 0 ? (size_t)count : 1, size);
    if (memory) return memory;
    fprintf(stderr, "%s: out of memory for %" PRId64 " elements of %zu bytes\n",
            program_invocation_short_name, count, size);
    _Exit(EXIT_FAILURE);
}
