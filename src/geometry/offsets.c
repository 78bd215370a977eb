#include "geometry/offsets.h"

#include "geometry/sort.h"

enum { WORD_BITS = 64, BITMAP_WORDS_PER_OFFSET = 2 };

void vs__point_of(const vs_box *frame, int64_t offset, int64_t *point) {
    for (int axis = frame->dims - 1; axis > 0; axis--) {
        int64_t extent = frame->hi[axis] - frame->lo[axis];
        point[axis] = frame->lo[axis] + offset % extent;
        offset /= extent;
    }
    point[0] = frame->lo[0] + offset;
}

/* The bits that differ from the one before them, where runs start and end. */
static uint64_t edges_of(const uint64_t *bitmap, size_t word) {
    return bitmap[word] ^ (bitmap[word] << 1 | (word ? bitmap[word - 1] >> (WORD_BITS - 1) : 0));
}

static void runs_by_bitmap(vs_heap *heap, const int64_t *offsets, size_t count, int64_t least,
                           size_t words, vs_ranges *runs) {
    uint64_t *bitmap = vs__allocate_zeroed(heap, words * sizeof *bitmap);
    for (size_t i = 0; i < count; i++) {
        uint64_t bit = (uint64_t)(offsets[i] - least);
        bitmap[bit / WORD_BITS] |= UINT64_C(1) << bit % WORD_BITS;
    }
    VS_RESERVE(heap, *runs, VS_LEAST(count, words * WORD_BITS / 2));
    int64_t *edge = (int64_t *)(void *)runs->items;
    for (size_t word = 0; word < words; word++)
        for (uint64_t edges = edges_of(bitmap, word); edges; edges &= edges - 1)
            *edge++ = least + (int64_t)(word * WORD_BITS) + __builtin_ctzll(edges);
    runs->count = (size_t)(edge - (int64_t *)(void *)runs->items) / 2;
    vs__free(heap, bitmap, words * sizeof *bitmap);
}

static void runs_by_sorting(vs_heap *heap, int64_t *offsets, size_t count, vs_ranges *runs) {
    vs__sort_integers(heap, offsets, count);
    VS_RESERVE(heap, *runs, count);
    for (size_t i = 0; i < count;) {
        vs_range run = {offsets[i], offsets[i]};
        while (i < count && offsets[i] <= run.hi) run.hi = offsets[i++] + 1;
        runs->items[runs->count++] = run;
    }
}

void vs__runs_of_offsets(vs_heap *heap, int64_t *offsets, size_t count, vs_ranges *runs) {
    runs->count = 0;
    if (count == 0) return;
    int64_t least = offsets[0], most = offsets[0];
    bool ascending = true;
    for (size_t i = 1; i < count; i++) {
        ascending &= offsets[i] >= most;
        least = VS_LEAST(least, offsets[i]);
        most = VS_MOST(most, offsets[i]);
    }
    /* One bit more than the offsets need lets the last run end. */
    size_t words = (size_t)(most + 1 - least) / WORD_BITS + 1;
    if (!ascending && words <= BITMAP_WORDS_PER_OFFSET * count)
        runs_by_bitmap(heap, offsets, count, least, words, runs);
    else
        runs_by_sorting(heap, offsets, count, runs);
}

size_t vs__runs_merge(vs_heap *heap, vs_range *runs, size_t count) {
    size_t kept = 0;
    vs__sort_ranges(heap, runs, count);
    for (size_t i = 0; i < count; i++) {
        if (runs[i].hi <= runs[i].lo) continue;
        if (kept > 0 && runs[i].lo <= runs[kept - 1].hi)
            runs[kept - 1].hi = VS_MOST(runs[kept - 1].hi, runs[i].hi);
        else
            runs[kept++] = runs[i];
    }
    return kept;
}

static void add_rows(vs_heap *heap, const vs_box *frame, vs_range run, vs_ranges *rows) {
    int last = frame->dims - 1;
    while (run.lo < run.hi) {
        int64_t start[VS_MAX_DIMS];
        vs__point_of(frame, run.lo, start);
        int64_t length = VS_LEAST(run.hi - run.lo, frame->hi[last] - start[last]);
        for (int axis = 0; axis <= last; axis++)
            VS_PUSH(heap, *rows,
                    (vs_range){start[axis], start[axis] + (axis == last ? length : 1)});
        run.lo += length;
    }
}

vs_set *vs__set_from_offsets(vs_geometry *geometry, const vs_box *frame, vs_range *runs,
                             size_t count) {
    if (frame->dims == 1) {
        for (size_t i = 0; frame->lo[0] != 0 && i < count; i++)
            runs[i] = (vs_range){runs[i].lo + frame->lo[0], runs[i].hi + frame->lo[0]};
        return vs__set_from_boxes(geometry, 1, runs, count);
    }
    vs_ranges rows = {0};
    VS_RESERVE(geometry->heap, rows, count * (size_t)frame->dims);
    for (size_t i = 0; i < count; i++) add_rows(geometry->heap, frame, runs[i], &rows);
    vs_set *set =
        vs__set_from_boxes(geometry, frame->dims, rows.items, rows.count / (size_t)frame->dims);
    VS_DISCARD(geometry->heap, rows);
    return set;
}
