/* For tests that run the examples as a user would, in a scratch folder. */
#ifndef TESTS_COMMON_SHELL_H
#define TESTS_COMMON_SHELL_H

#include "files.h"

/* Whether examples can be run on more than one rank. */
bool have_ranks(void);

typedef struct outcome {
    int status;
    const char *out, *err; /* valid until the next run */
} outcome;

/* Runs a command line that starts with an example's name, with `settings` as VIEWSHED_OPTIONS.
 * Without MPI there is one rank, whatever is asked for. */
outcome run_example(int ranks, const char *settings, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

void assert_succeeded(outcome run);

/* The run failed, and said `message` exactly once. */
void assert_refused(outcome run, const char *message);

/* The same two for a command on one rank of two workers. The first also expects some output. */
void assert_prints(const char *command, const char *text);
void assert_says_no(const char *command, const char *message);

/* The two commands print the same line that starts with `start`. */
void assert_same_line(const char *command, const char *other, const char *start);

/* A command gives the same bytes on one worker as on several, under each analysis, without replay,
 * in checking mode and on several ranks: in its output, and in the file "result" if it names it. */
void assert_same_everywhere(const char *command);

#endif
