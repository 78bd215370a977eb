/* Errors, and the guard that they unwind to.
 *
 * Code below the public API does not return statuses. It raises, and control goes back to the
 * guard that the public call set up. That is safe because checks come before changes, and because
 * all memory belongs to a heap that is freed whole. */
#ifndef VS_BASE_ERROR_H
#define VS_BASE_ERROR_H

#include "base/macros.h"

#include <setjmp.h>
#include <stdarg.h>
#include <viewshed.h>

/* After a raise a public call only reports and returns, so no clobbered argument is ever read. */
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wclobbered"
#endif

enum { VS_MESSAGE_SIZE = 492, VS_NAME_SIZE = 64 };

/* Plain bytes, so that ranks can send it. Failures are ordered by launch, then by piece. */
typedef struct vs_failure {
    uint64_t launch;
    int64_t piece;
    vs_status status;
    char message[VS_MESSAGE_SIZE];
} vs_failure;

typedef struct vs_guard {
    jmp_buf escape;
    struct vs_guard *outer;
    vs_failure failure;
} vs_guard;

void vs__describe(vs_failure *failure, vs_status status, const char *format, ...) VS_PRINTF(3, 4);
void vs__describe_list(vs_failure *failure, vs_status status, const char *format, va_list values)
    VS_PRINTF(3, 0);

/* Either may be NULL. */
static inline const vs_failure *vs__earlier(const vs_failure *a, const vs_failure *b) {
    if (!a || !b) return a ? a : b;
    return b->launch < a->launch || (b->launch == a->launch && b->piece < a->piece) ? b : a;
}

/* Replaces `earliest` by `other` if that is a failure and comes first. */
void vs__keep_earliest(vs_failure *earliest, const vs_failure *other);

#endif
