#include "derive/lookup.h"

#include "geometry/offsets.h"
#include "geometry/order.h"
#include "geometry/sort.h"

/* Where runs are few, most buckets should hold no start, so that the search in them is skipped. */
enum { SPARE_BUCKETS_PER_RUN = 32, MOST_SPARE_BUCKETS = 4096 };

/* A table entry is much smaller than a run and its bucket. */
enum { TABLE_ENTRIES_PER_BOX = 8 };

/* Returns the AND of the owners that were there. */
static inline int32_t claim_entries(int32_t *owners, int64_t count, int32_t piece) {
    int32_t before = owners[0];
    owners[0] = piece;
    for (int64_t i = 1; i < count; i++) {
        before &= owners[i];
        owners[i] = piece;
    }
    return before;
}

/* False if the piece overlaps an earlier one. */
static bool enter_owner(vs_lookup *lookup, const vs_box *frame, int32_t piece,
                        const vs_set *points) {
    int32_t *owners = lookup->owners.items, all_unowned = -1;
    if (points && points->dims == 1) {
        int64_t least = frame->lo[0] + lookup->least;
        for (const vs_range *run = points->ranges; run != points->ranges + points->count; run++)
            all_unowned &= claim_entries(owners + (run->lo - least), run->hi - run->lo, piece);
    } else {
        for (vs_rows row = vs__rows(points); vs__next_row(&row);)
            all_unowned &= claim_entries(owners + (vs__offset_of(frame, row.start) - lookup->least),
                                         row.length, piece);
    }
    return all_unowned < 0;
}

static bool build_table(vs_heap *heap, vs_lookup *lookup, const vs_box *frame,
                        const vs_integers *pieces, const vs_sets *sets) {
    vs_range span = {INT64_MAX, 0};
    size_t boxes = 0;
    VS_EACH (vs_set *, set, *sets) {
        if (!*set) continue;
        vs_box bounds = vs__set_bounds(*set, frame->dims);
        for (int axis = 0; axis < frame->dims; axis++) bounds.hi[axis]--;
        vs__ranges_include(
            &span,
            &(vs_range){vs__offset_of(frame, bounds.lo), vs__offset_of(frame, bounds.hi) + 1}, 1);
        boxes += (*set)->count;
    }
    size_t entries = (size_t)(span.hi - span.lo);
    if (boxes == 0 || entries > TABLE_ENTRIES_PER_BOX * boxes) return false;
    VS_RESERVE(heap, lookup->owners, entries);
    memset(lookup->owners.items, -1, entries * sizeof *lookup->owners.items);
    lookup->owners.count = entries;
    lookup->least = span.lo;
    for (size_t i = 0; i < sets->count; i++)
        if (!enter_owner(lookup, frame, (int32_t)pieces->items[i], sets->items[i])) return false;
    return true;
}

static void add_runs(vs_heap *heap, vs_lookup *lookup, const vs_box *frame, int64_t piece,
                     const vs_set *points) {
    for (vs_rows row = vs__rows(points); vs__next_row(&row);) {
        int64_t offset = vs__offset_of(frame, row.start);
        VS_PUSH(heap, lookup->runs,
                (vs_owned_run){{offset, offset + row.length}, (int32_t)piece, 0});
    }
}

static void find_skips(vs_owned_run *runs, size_t count) {
    for (size_t i = 0; i < count; i++) {
        size_t skip = 1;
        while (skip <= i && runs[i - skip].run.hi <= runs[i].run.hi) skip += runs[i - skip].skip;
        runs[i].skip = (uint32_t)VS_LEAST(skip, UINT32_MAX);
    }
}

static void index_runs(vs_heap *heap, vs_lookup *lookup) {
    vs_owned_run *runs = lookup->runs.items;
    size_t count = lookup->runs.count;
    if (count == 0) return;
    vs__sort_records(heap, runs, count, sizeof *runs);
    find_skips(runs, count);

    lookup->least = runs[0].run.lo;
    size_t span = (size_t)(runs[count - 1].run.lo - lookup->least);
    size_t most = count + VS_LEAST(count * SPARE_BUCKETS_PER_RUN, MOST_SPARE_BUCKETS);
    while (span >> lookup->shift > most) lookup->shift++;
    VS_RESERVE(heap, lookup->buckets, (span >> lookup->shift) + 2);
    for (size_t i = 0; i < count; i++)
        while (lookup->buckets.count <= (size_t)(runs[i].run.lo - lookup->least) >> lookup->shift)
            lookup->buckets.items[lookup->buckets.count++] = i;
    lookup->buckets.items[lookup->buckets.count++] = count;
}

void vs__lookup_build(vs_heap *heap, vs_lookup *lookup, const vs_box *frame,
                      const vs_integers *pieces, const vs_sets *sets) {
    if (build_table(heap, lookup, frame, pieces, sets)) return;
    VS_DISCARD(heap, lookup->owners);
    for (size_t i = 0; i < sets->count; i++)
        add_runs(heap, lookup, frame, pieces->items[i], sets->items[i]);
    index_runs(heap, lookup);
}

void vs__lookup_discard(vs_heap *heap, vs_lookup *lookup) {
    VS_DISCARD(heap, lookup->owners);
    VS_DISCARD(heap, lookup->runs);
    VS_DISCARD(heap, lookup->buckets);
}
