/* Reading a field of numbers or points inside a job's task, a batch of points at a time:
 *
 *     for (vs_scan *scan = vs__scan(stint, field); vs__scan_next(scan);) use(scan->values); */
#ifndef VS_DERIVE_SCAN_H
#define VS_DERIVE_SCAN_H

#include "derive/job.h"
#include "geometry/order.h"

enum { VS_BATCH = 1024, VS_LONGEST_STRETCH = INT32_MAX };

typedef struct vs_scan {
    size_t count;            /* of points in the batch */
    const int64_t *values;   /* an integer widened, or an element's words, for each */
    vs_range runs[VS_BATCH]; /* the points, as offsets in their root */
    size_t run_count;

    vs_stint *stint;
    const vs_field *field;
    vs_view view;
    vs_rows row;          /* `length` is what is left of it */
    const char *elements; /* the batch, as the field stores it */
    int64_t gathered[VS_BATCH * VS_MAX_DIMS], widened[VS_BATCH];
} vs_scan;

/* Over the task's first use, which is of `field`. */
vs_scan *vs__scan(vs_stint *stint, const vs_field *field);
bool vs__scan_next(vs_scan *scan);

/* How many of `count` values in a row lie in a range, from the first, which does. */
static inline int64_t vs__count_within(const int64_t *values, int64_t count, vs_range range) {
    enum { BLOCK = 32 };
    uint64_t lo = (uint64_t)range.lo, last = (uint64_t)range.hi - lo - 1;
    int64_t within = 1;
    while (within < count && (uint64_t)values[within] - lo <= last) {
        /* A run that has got this far is likely to go on, and whole blocks are vectorised. */
        for (within++; within % BLOCK == 0 && within + BLOCK <= count; within += BLOCK) {
            uint64_t signs = 0;
            for (int64_t i = within; i < within + BLOCK; i++)
                signs |= ((uint64_t)values[i] - lo) | (last - ((uint64_t)values[i] - lo));
            if (signs > INT64_MAX) break;
        }
    }
    return within;
}

/* Raises "field 'F' holds VALUE at point P, WHY" about a point of the batch. */
_Noreturn void vs__scan_reject(vs_scan *scan, size_t index, const char *why, ...)
    VS_PRINTF(3, 4) VS_COLD;

/* Writes the batch's values as offsets in `root`, and rejects the first that is outside it. */
void vs__scan_offsets(vs_scan *scan, const vs_region *root, int64_t *offsets);

/* Integers of any type as int64_t: in `wide`, or where they are if they need no change. */
const int64_t *vs__widen(vs_type type, const void *elements, size_t count, int64_t *wide);

/* Stretches of a region, in order, that keep every worker of every rank busy. Drop it after use. */
vs_partition *vs__stretches(vs_region *region);

void vs__need_integers(vs_call *call, const vs_field *field);

#endif
