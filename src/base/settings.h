/* The settings string. docs/settings.md says what each key does. */
#ifndef VS_BASE_SETTINGS_H
#define VS_BASE_SETTINGS_H

#include "base/heap.h"

enum { VS_RAYCAST, VS_WARNOCK, VS_PAINTER };
enum { VS_OFF, VS_ON, VS_AUTO };
enum { VS_MAX_WORKERS = 4096 };

typedef struct vs_settings {
    int64_t workers; /* 0: this rank's share of the CPUs */
    int64_t analysis, window, replay, mpi, fold_limit, forget_after, churn_limit;
    int64_t check, verify, stats, stall, delay;
    const char *report, *trace, *graph; /* paths, or NULL */
} vs_settings;

/* The defaults, then `text`, then the environment. On a bad setting it raises, and leaves usable
 * values behind. */
void vs__settings_read(vs_heap *heap, vs_settings *settings, const char *text);

#endif
