/* Progress on a terminal, and the closing report of start-up time and throughput.
 *
 *     meter meter = meter_begin(runtime);
 *     for (int64_t step = 1; step <= steps; step++) {
 *         launch_step();
 *         meter_step(&meter, (double)step / (double)steps);
 *     }
 *     meter_end(&meter, (double)cells, "cells");
 */
#ifndef EXAMPLES_METER_H
#define EXAMPLES_METER_H

#include <viewshed.h>

typedef struct meter {
    vs_runtime *runtime;
    int64_t steps;
    double begun, first_ended; /* as example_seconds gives them */
    bool on_terminal;
    int64_t next_look, look_every; /* in steps */
    double looked;
} meter;

meter meter_begin(vs_runtime *runtime);

/* Counts a step that has been launched; `done` is the share of the run so far, from 0 to 1.
 * Start-up lasts until the first step has finished, so the first call waits. */
void meter_step(meter *meter, double done);

/* Waits and reports the rate of the steps after the first, each being `work` of `unit`. A run of
 * one step is rated on that step, which is then no part of start-up. Exits if the runtime holds an
 * error. */
void meter_end(meter *meter, double work, const char *unit);

#endif
