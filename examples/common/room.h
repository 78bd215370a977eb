#ifndef EXAMPLES_ROOM_H
#define EXAMPLES_ROOM_H

#include "common/example.h"

/* Exits unless that many bytes fit. `flags` names what asked for them. */
static inline void example_require_memory(vs_runtime *runtime, double bytes, const char *flags) {
    if (!example_fits(runtime, bytes))
        example_fail(runtime, "%s: the problem takes %.3g GB, more memory than there is", flags,
                     bytes / 1e9);
}

#endif
