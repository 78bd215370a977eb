/* Which pieces hold a given offset of their root? Built once, then read by many tasks. */
#ifndef VS_DERIVE_LOOKUP_H
#define VS_DERIVE_LOOKUP_H

#include "geometry/set.h"

typedef struct vs_owned_run {
    vs_range run;
    int32_t piece;
    uint32_t skip; /* the runs fewer than this many places back end no later than this one */
} vs_owned_run;

/* Scattered pieces that do not overlap get a table, `owners`. Any others get the rest. */
typedef struct vs_lookup {
    int64_t least;                /* the offset of owners[0], or of the start of bucket 0 */
    VS_VECTOR(int32_t) owners;    /* -1 where there is none */
    VS_VECTOR(vs_owned_run) runs; /* by ascending start */
    VS_VECTOR(size_t) buckets;    /* how many runs start before each */
    int shift;                    /* the log of a bucket's width */
} vs_lookup;

/* `lookup` is all zeros, and `sets` has the points of each of `pieces`. */
void vs__lookup_build(vs_heap *heap, vs_lookup *lookup, const vs_box *frame,
                      const vs_integers *pieces, const vs_sets *sets);
void vs__lookup_discard(vs_heap *heap, vs_lookup *lookup);

static inline int64_t vs__lookup_owner(const vs_lookup *lookup, int64_t offset) {
    size_t place = (size_t)(offset - lookup->least);
    return place < lookup->owners.count ? lookup->owners.items[place] : -1;
}

/* How many runs start at or before the offset. */
static inline size_t vs__lookup_started(const vs_lookup *lookup, int64_t offset) {
    if (offset < lookup->least) return 0;
    size_t bucket = (size_t)(offset - lookup->least) >> lookup->shift;
    if (bucket + 1 >= lookup->buckets.count) return lookup->runs.count;
    size_t first = lookup->buckets.items[bucket], last = lookup->buckets.items[bucket + 1];
    while (first < last) {
        size_t middle = first + (last - first) / 2;
        if (lookup->runs.items[middle].run.lo <= offset)
            first = middle + 1;
        else
            last = middle;
    }
    return first;
}

/* Replaces `pieces` by those that hold the offset, and returns a range around it for all of which
 * that is the answer. */
static inline vs_range vs__lookup_find(vs_heap *heap, const vs_lookup *lookup, int64_t offset,
                                       vs_integers *pieces) {
    const vs_owned_run *runs = lookup->runs.items;
    size_t left = vs__lookup_started(lookup, offset);
    vs_range alike = {0, left < lookup->runs.count ? runs[left].run.lo : INT64_MAX};
    pieces->count = 0;
    while (left > 0) {
        const vs_owned_run *next = &runs[left - 1];
        if (next->run.hi > offset) {
            VS_PUSH(heap, *pieces, next->piece);
            alike = (vs_range){VS_MOST(alike.lo, next->run.lo), VS_LEAST(alike.hi, next->run.hi)};
            left--;
        } else {
            alike.lo = VS_MOST(alike.lo, next->run.hi);
            left -= next->skip;
        }
    }
    return alike;
}

#endif
