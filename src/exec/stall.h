/* Saying, once, what a wait that sees no progress is waiting for. */
#ifndef VS_EXEC_STALL_H
#define VS_EXEC_STALL_H

#include "exec/exec.h"

/* For any worker that has been idle for a while, since the launching thread may be the one that is
 * in a stuck task. The context is the vs_exec. */
void vs__watch_for_stall(void *context, vs_worker *worker);

#endif
