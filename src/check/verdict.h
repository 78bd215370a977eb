/* Comparing a task's trials, and naming what it did wrong. */
#ifndef VS_CHECK_VERDICT_H
#define VS_CHECK_VERDICT_H

#include "check/trial.h"

/* Runs the body twice or more, and ends the task if its outputs depend on what it was not given.
 * Returns the outputs of the last run. */
const vs_bytes *vs__run_trials(vs_checker *checker, vs_task *task);

#endif
