/* What the operating system says of this process. */
#ifndef TESTS_COMMON_PROCESS_H
#define TESTS_COMMON_PROCESS_H

#include <stdbool.h>
#include <stdint.h>

#define MIB (INT64_C(1) << 20)

/* Sanitizers add memory and threads of their own, which spoils most of what is measured here. */
bool sanitized(void);

int64_t resident_bytes(void);
int64_t mapped_bytes(void);
int64_t thread_count(void);

/* The most that was resident since the last reset. */
int64_t peak_resident_bytes(void);
void reset_peak_resident_bytes(void);

int64_t cpu_microseconds(void);

/* Sends stderr to a file until the second call, which returns what was written, cut to 4 KiB. */
void capture_stderr(void);
const char *captured_stderr(void);

#endif
