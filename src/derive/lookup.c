#include "derive/lookup.h"

#include "geometry/offsets.h"
#include "geometry/order.h"
#include "geometry/sort.h"

/* Where runs are few, most buckets should hold no start, so that the search in them is skipped. */
enum { SPARE_BUCKETS_PER_RUN = 32, MOST_SPARE_BUCKETS = 4096 };

void vs__lookup_add(vs_heap *heap, vs_lookup *lookup, const vs_box *frame, int64_t piece,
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

void vs__lookup_finish(vs_heap *heap, vs_lookup *lookup) {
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

void vs__lookup_discard(vs_heap *heap, vs_lookup *lookup) {
    VS_DISCARD(heap, lookup->runs);
    VS_DISCARD(heap, lookup->buckets);
}
