/* What every application's cases share. Each has a folder, in which cases.c runs the example's own
 * code and with_X.c is the peer in X. */
#ifndef APPS_APPS_H
#define APPS_APPS_H

#include "bench.h"
#include "steps.h"

/* Threads, or ranks of one thread, on every side. */
enum { APPS_THREADS = 2 };

/* The environment of an OpenMP peer. */
#define APPS_OPENMP "OMP_NUM_THREADS=2 OMP_PROC_BIND=close OMP_WAIT_POLICY=active"

/* A case, to which systems are then added. Its set-up is long, so --quick gives it one round. */
bench_entry apps_entry(const char *name, const void *context, size_t size, bool full_only);

/* A runtime with this many workers on each rank. */
vs_runtime *apps_start(int workers);

/* For a case whose systems must all give the same bits. */
void apps_answer_bits(uint64_t fingerprint);

void add_cg_cases(void);
void add_cholesky_cases(void);
void add_circuit_cases(void);
void add_hydro_cases(void);
void add_pagerank_cases(void);
void add_stencil_cases(void);

#endif
