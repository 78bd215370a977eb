/* A graph's nodes in a ring of pieces. Each task updates its own nodes in one field and reduces
 * into scattered ghosts, in both neighbouring pieces, in the other. */
#ifndef OVERHEAD_GHOSTS_H
#define OVERHEAD_GHOSTS_H

#include <stdint.h>

typedef struct ghosts_case {
    int64_t pieces;
    const char *settings;
} ghosts_case;

/* Wall time for each empty task. The context is a ghosts_case. */
void measure_ghosts(const void *context);

/* The same for the buffer work alone, in plain loops on one core. */
void measure_ghosts_floor(const void *context);

#endif
