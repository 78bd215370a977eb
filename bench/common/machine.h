/* Facts about the machine that every process of a run must agree on. */
#ifndef BENCH_MACHINE_H
#define BENCH_MACHINE_H

/* Finds them, or in a child inherits them from the first process. */
void machine_survey(void);

#endif
