/* The settings report, trace, graph and stats: recording a run, and writing it out at the end. */
#ifndef VS_REPORT_REPORT_H
#define VS_REPORT_REPORT_H

#include "base/settings.h"
#include "report/recording.h"

/* Both are collective, and raise on every rank if a file cannot be written. */

/* Starts recording, if the settings ask for any of the four. */
void vs__report_start(vs_recording *recording, vs_exec *exec, const vs_settings *settings);

/* Once the workers have stopped. `counts` has each vs_counter. */
void vs__report_write(vs_recording *recording, const vs_settings *settings, const int64_t *counts);

#endif
