/* The way into and out of every public call.
 *
 *     vs_region *vs_region_box(vs_region *parent, vs_box box) {
 *         vs_call call;
 *         VS_ENTER(call, VS_RUNTIME_OF(parent), VS_MAKES, NULL);
 *         vs__need(&call, parent, "the parent");
 *         ...
 *         return vs__leave(&call), region;
 *     }
 *
 * Between the two, anything may raise: the error turns sticky and the call returns the last
 * argument of VS_ENTER. Public calls may call each other; an inner call's error is sticky by the
 * time that it returns. */
#ifndef VS_LAUNCH_CALL_H
#define VS_LAUNCH_CALL_H

#include "regions/partition.h"

typedef enum vs_call_kind {
    VS_MAKES,    /* collective; does nothing once there is an error */
    VS_READS,    /* collective; works after an error, unless that broke the runtime */
    VS_LOOKS,    /* local; works after an error, unless that broke the runtime */
    VS_LAUNCHES, /* as VS_MAKES, but adds its own mark to the trail that ranks compare */
} vs_call_kind;

typedef struct vs_call {
    vs_guard guard;
    vs_runtime *runtime; /* not NULL once inside, even if every handle given was */
    vs_forest *forest;
    const char *name;
    vs_status status; /* why the call is returning early */
} vs_call;

#define VS_RUNTIME_OF(handle) ((handle) ? (handle)->forest->runtime : NULL)

#define VS_ENTER(call, runtime, kind, on_error) VS_ENTER_AS(__func__, call, runtime, kind, on_error)
#define VS_ENTER_AS(name, call, runtime, kind, on_error)                                           \
    do {                                                                                           \
        if (!vs__enter(&(call), runtime, kind, name)) return on_error;                             \
        if (_setjmp((call).guard.escape)) {                                                        \
            vs__unwind(&(call));                                                                   \
            return on_error;                                                                       \
        }                                                                                          \
        vs__entered(&(call), kind);                                                                \
    } while (0)

bool vs__enter(vs_call *call, vs_runtime *runtime, vs_call_kind kind, const char *name);
void vs__entered(vs_call *call, vs_call_kind kind);
void vs__unwind(vs_call *call);

static inline vs_status vs__leave(vs_call *call) {
    VS_END_TRY(call->forest->heap, &call->guard);
    return VS_OK;
}

/* Raises with the message "NAME-OF-THE-CALL: ...". Every rank must refuse alike. */
_Noreturn void vs__refuse(vs_call *call, vs_status status, const char *format, ...)
    VS_PRINTF(3, 4) VS_COLD;

/* Refuses NULL with "WHAT is NULL". */
static inline void vs__need(vs_call *call, const void *pointer, const char *what) {
    if (!pointer) vs__refuse(call, VS_ERROR_ARGUMENT, "%s is NULL", what);
}

/* Adds a number that every rank must agree on, such as a handle's id or a count, to the trail. */
void vs__note(vs_call *call, uint64_t word);
void vs__note_region(vs_call *call, const vs_region *region);

/* Makes every rank leave with the earliest of the failures that they pass, if there is one. Blocks.
 * It is how a rank reports bad input that only it can see. */
void vs__agree(vs_call *call, const vs_failure *failure);

/* Tells the caches that a handle is gone, so that they let go of what it held. */
void vs__handle_destroyed(vs_call *call, size_t bytes);

#endif
