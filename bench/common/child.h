/* Measuring one entry in a process of its own, which reports in lines on its standard output. */
#ifndef BENCH_CHILD_H
#define BENCH_CHILD_H

#include "bench.h"
#include "results.h"

bool child_can_run(const bench_entry *entry);

/* Runs this program with `--run CASE,SYSTEM`, and gathers what it records or says why not. */
bool child_run(const bench_entry *entry, results *table);

/* The other side: measures the entry in this process. */
void child_measure(const bench_entry *entry);

#endif
