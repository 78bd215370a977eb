/* cmocka, with the headers that it needs first, and assertions on text and on a runtime's end. */
#ifndef TESTS_COMMON_ASSERTIONS_H
#define TESTS_COMMON_ASSERTIONS_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <viewshed.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

void assert_contains(const char *text, const char *part);

/* Only the first rank reports. A failure ends the job: the others would go on out of step. */
void prepare_ranks(void);

/* A runtime that prints no error. */
vs_runtime *start_quietly(const char *settings);

/* Stops a runtime that has to end in this error, with `part` in its message. */
void stop_with(vs_runtime *runtime, vs_status status, const char *part);

#endif
