/* Checking mode: does each task do what it declared?
 *
 * A body runs twice, on private copies of its regions with different poison around them. Changed
 * poison shows a stray write, and outputs that differ show a stray read. */
#ifndef VS_CHECK_CHECK_H
#define VS_CHECK_CHECK_H

#include "exec/exec.h"

/* Before the first launch, and after the workers have stopped. */
void vs__check_start(vs_exec *exec);
void vs__check_stop(vs_exec *exec);

/* Says that a child of the running task may set these points, so the task need not. They last as
 * long as its children. Without checking mode it does nothing. */
void vs__check_delegate(vs_task *task, const vs_field *field, const vs_set *points);

#endif
