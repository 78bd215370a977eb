/* What this process may use of the machine. */
#ifndef VS_BASE_MACHINE_H
#define VS_BASE_MACHINE_H

#include <stddef.h>

enum { VS_MAX_CPUS = 8192, VS_HUGE_PAGE = 2 << 20 };

/* Sets allowed[cpu] to 1 or 0, by the affinity mask. */
void vs__allowed_cpus(int *allowed);

/* How many CPUs' worth of time the process's control groups grant; VS_MAX_CPUS if unlimited. */
double vs__cpu_quota(void);

/* The data cache that one core has to itself. */
size_t vs__private_cache_bytes(void);

/* Memory and swap. */
double vs__machine_bytes(void);

/* madvise, on the whole pages of size `page` among these bytes. */
void vs__advise_inside(char *start, size_t bytes, size_t page, int advice);

#endif
