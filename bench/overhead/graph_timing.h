/* What is measured of a graph. Each of these is a `measure` whose context is a graph_case, and
 * checks every run's answer. */
#ifndef OVERHEAD_GRAPH_TIMING_H
#define OVERHEAD_GRAPH_TIMING_H

#include "graph.h"

typedef struct graph_case {
    graph_pattern pattern;
    int width;
    double work_us;
    const graph_system *system;
    graph_options options;
} graph_case;

/* Wall time for each task, launch included. */
void measure_task_time(const void *context);

/* The shortest task that keeps 80% of the cores times the bare kernel's rate. */
void measure_metg(const void *context);

/* The time that Viewshed's launching thread spends on each task, running none. */
void measure_launch_time(const void *context);

#endif
