/* Launches and futures, for the library's own features. All of these raise on an error. */
#ifndef VS_LAUNCH_LAUNCH_H
#define VS_LAUNCH_LAUNCH_H

#include "exec/exec.h"
#include "launch/call.h"

typedef struct vs_launch_extras {
    /* For vs__task_context. `release`, if not NULL, is called once, on the launching thread, when
     * the launch's tasks have ended or the launch has been refused. */
    void *context;
    void (*release)(void *context);
    /* The bodies run even on data that a failure has reached; the failure is still passed on. */
    bool regardless;
    bool trusted; /* checking mode leaves the bodies alone */
    vs_purpose purpose;
} vs_launch_extras;

/* As vs_launch, but it works after a sticky error too. `extras` may be NULL. */
vs_future *vs__launch(vs_call *call, const vs_launch_info *info, const vs_launch_extras *extras);

/* Waits for a future, and gives it up. Raises the failure that reached it, on every rank. `value`
 * may be NULL. */
void vs__future_take(vs_call *call, vs_future *future, void *value);

/* Says that an error kept a call from changing this field, so that reading it reports the error.
 * It accepts NULL, and needs no call. */
void vs__abandon(vs_field *field);

#endif
