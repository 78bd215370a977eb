/* How an example starts, speaks and ends. Every rank calls these alike, and what they print
 * appears once. Results go to stdout, which is the same on every run; timings go to stderr. */
#ifndef EXAMPLES_EXAMPLE_H
#define EXAMPLES_EXAMPLE_H

#include "common/flags.h"

#include <viewshed.h>

/* Starts the runtime and reads the flags. Exits after --help, a bad flag or a bad setting. */
vs_runtime *example_start(int argc, char **argv, const char *summary, const flag *flags);

/* Stops the runtime and returns the program's exit status. */
int example_stop(vs_runtime *runtime);

/* Seconds since example_start was called. */
double example_seconds(void);

void example_print(vs_runtime *runtime, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Exits with a message, for a problem that every rank sees. If the runtime holds an error, that
 * has been reported and is the cause, so this message is left out. */
_Noreturn void example_fail(vs_runtime *runtime, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* For a problem that only some ranks may see, such as a file that will not open. Each passes its
 * own message, or NULL or "" for none. If any has one, or the runtime holds an error, all exit. */
void example_check(vs_runtime *runtime, const char *problem);

/* Whether `bytes`, shared out among the ranks, could fit in this machine's memory. Local. */
bool example_fits(vs_runtime *runtime, double bytes);

/* Exits unless they could. `cause` names the flags or the file that asked for them. */
void example_require_memory(vs_runtime *runtime, double bytes, const char *cause);

/* Zeroed memory for `count` elements. Running out ends the process, and with it the job. Local. */
void *example_allocate(int64_t count, size_t size);

#endif
