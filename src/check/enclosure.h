/* Guarded memory for one private copy: pages around some points are open, and a stray access
 * anywhere else near the field faults. */
#ifndef VS_CHECK_ENCLOSURE_H
#define VS_CHECK_ENCLOSURE_H

#include "memory/kernels.h"

typedef struct vs_enclosure {
    char *mapping, *start; /* spans are bytes from `start` */
    size_t bytes;
    vs_ranges spans;
    bool taken;
} vs_enclosure;

/* One worker's. Changing protections is slow, so they are kept for tasks with the same spans. */
typedef struct vs_enclosures {
    VS_VECTOR(vs_enclosure *) all;
    vs_ranges wanted;
    size_t open_bytes;
} vs_enclosures;

/* Lays the points out with a margin all round, and `guard_bytes` of closed addresses beyond. */
vs_enclosure *vs__enclosure_take(vs_heap *heap, vs_enclosures *enclosures, const vs_set *points,
                                 size_t size, size_t guard_bytes, vs_memory *memory);

/* Makes all of them available again, or unmaps them if they are too many or `unmap` is set. */
void vs__enclosures_return(vs_heap *heap, vs_enclosures *enclosures, bool unmap);

/* Calls `visit` on each stretch of open memory between the points, until it returns an address. */
typedef char *(*vs_gap_visitor)(char *gap, size_t bytes, int byte);
char *vs__visit_gaps(const vs_enclosure *enclosure, const vs_memory *memory, const vs_set *points,
                     vs_gap_visitor visit, int byte);

/* The point that an address stands for, which may be outside the root. */
vs_point_text vs__address_text(const vs_memory *memory, int dims, const char *address);

#endif
