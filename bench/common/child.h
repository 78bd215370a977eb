/* Measuring one entry in a process of its own, which reports in lines on its standard output. */
#ifndef BENCH_CHILD_H
#define BENCH_CHILD_H

#include "bench.h"
#include "results.h"

#include <stdio.h>
#include <sys/types.h>

bool child_can_run(const bench_entry *entry);

typedef struct child {
    bench_entry *entry;
    pid_t process;
    FILE *report;
} child;

/* Starts this program with `--run CASE,SYSTEM`. */
child child_start(bench_entry *entry);

/* Gathers what it records, or says why not. */
bool child_finish(child started, results *table);

/* The other side: measures the entry in this process. */
void child_measure(const bench_entry *entry);

#endif
