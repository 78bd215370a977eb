/* Time, in nanoseconds from an arbitrary start. */
#ifndef VS_BASE_CLOCK_H
#define VS_BASE_CLOCK_H

#include <stdint.h>
#include <time.h>

#define VS_MICROSECOND INT64_C(1000)
#define VS_MILLISECOND INT64_C(1000000)
#define VS_SECOND INT64_C(1000000000)

static inline int64_t vs__read_clock(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * VS_SECOND + now.tv_nsec;
}

static inline int64_t vs__now(void) { return vs__read_clock(CLOCK_MONOTONIC); }

/* Several times cheaper, but it moves only at the kernel's tick. */
static inline int64_t vs__now_roughly(void) { return vs__read_clock(CLOCK_MONOTONIC_COARSE); }

#endif
