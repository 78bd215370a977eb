/* For tests that write files and run the examples as a user would. Includes cmocka. */
#ifndef TESTS_SHELL_H
#define TESTS_SHELL_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* A group's set-up and tear-down: its tests run in a temporary folder. */
int enter_scratch(void **state);
int leave_scratch(void **state);

void write_bytes(const char *path, const void *bytes, size_t size);
void write_text(const char *path, const char *text);

/* The whole file, for the caller to free. */
char *read_text(const char *path);

/* Asserts that the file is `count` lines of one number each. The caller frees them. */
double *read_doubles(const char *path, int64_t count);

/* The path of a file of public data, until the next call. Skips the test if it is absent. */
const char *public_data(const char *name);

/* Whether examples can be run on more than one rank. */
bool have_ranks(void);

typedef struct outcome {
    int status;
    const char *out, *err; /* valid until the next run */
} outcome;

/* Runs a command line that starts with an example's name, with `settings` as VIEWSHED_OPTIONS. */
outcome run_example(int ranks, const char *settings, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

void assert_contains(const char *text, const char *part);
void assert_succeeded(outcome run);

/* The run failed, and said `message` exactly once. */
void assert_refused(outcome run, const char *message);

void assert_same_file(const char *path, const char *other);

#endif
