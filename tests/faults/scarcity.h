/* Stands between the library and malloc, mmap and pthread_create, by the linker's --wrap. */
#ifndef FAULTS_SCARCITY_H
#define FAULTS_SCARCITY_H

#include <stdbool.h>
#include <stdint.h>

/* Grants so many more requests, then refuses one or, if `for_good`, all. */
void refuse_after(int64_t granted, bool for_good);

/* Stops refusing. Returns whether anything was refused. */
bool stop_refusing(void);

typedef struct holdings {
    int64_t blocks, mapped_bytes, threads;
} holdings;

/* What was granted and not yet given back. */
holdings held(void);

#endif
