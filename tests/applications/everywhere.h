/* The examples check their own answers, so a test runs them and sees that they say so. */
#ifndef TESTS_APPLICATIONS_EVERYWHERE_H
#define TESTS_APPLICATIONS_EVERYWHERE_H

#include "shell/shell.h"

/* Runs a command on two workers, and expects `text` in its output. */
void assert_prints(const char *command, const char *text);

/* Each of these expects the same bytes as one worker prints. The first tries several workers, each
 * analysis, no replay and check=on, and the second tries several ranks under each analysis. */
void assert_same_on_threads(const char *command);
void assert_same_on_ranks(const char *command);

/* The two commands print the same line that starts with `start`. */
void assert_same_line(const char *command, const char *other, const char *start);

void assert_says_no(const char *command, const char *message);

#endif
