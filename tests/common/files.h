/* For tests that write and read files. */
#ifndef TESTS_COMMON_FILES_H
#define TESTS_COMMON_FILES_H

#include "assertions.h"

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

void assert_same_file(const char *path, const char *other);

#endif
