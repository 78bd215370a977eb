#include "geometry/bitmap.h"

vs_bitmap vs__bitmap_create(vs_heap *heap, vs_range span) {
    size_t count = vs__bitmap_words(span);
    return (vs_bitmap){vs__allocate_zeroed(heap, count * sizeof(uint64_t)), count, span.lo};
}

void vs__bitmap_discard(vs_heap *heap, vs_bitmap map) {
    vs__free(heap, map.words, map.count * sizeof(uint64_t));
}

void vs__bitmap_mark_points(vs_bitmap map, const int64_t *points, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint64_t bit = (uint64_t)(points[i] - map.first);
        map.words[bit / VS_WORD_BITS] |= UINT64_C(1) << bit % VS_WORD_BITS;
    }
}

void vs__bitmap_mark_runs(vs_bitmap map, const vs_range *runs, size_t count) {
    for (const vs_range *run = runs; run != runs + count; run++) {
        if (run->hi <= run->lo) continue;
        uint64_t first = (uint64_t)(run->lo - map.first),
                 last = (uint64_t)(run->hi - 1 - map.first);
        uint64_t mask = UINT64_MAX << first % VS_WORD_BITS;
        for (uint64_t word = first / VS_WORD_BITS; word < last / VS_WORD_BITS;
             word++, mask = UINT64_MAX)
            map.words[word] |= mask;
        map.words[last / VS_WORD_BITS] |=
            mask & UINT64_MAX >> (VS_WORD_BITS - 1 - last % VS_WORD_BITS);
    }
}

/* A run starts or ends wherever a bit differs from the one before it. */
size_t vs__bitmap_take_runs(vs_heap *heap, vs_bitmap map, vs_range *runs) {
    int64_t *first = (int64_t *)(void *)runs, *edge = first;
    uint64_t carry = 0;
    for (size_t word = 0; word < map.count; word++) {
        uint64_t bits = map.words[word];
        for (uint64_t edges = bits ^ (bits << 1 | carry); edges; edges &= edges - 1)
            *edge++ = map.first + (int64_t)(word * VS_WORD_BITS) + __builtin_ctzll(edges);
        carry = bits >> (VS_WORD_BITS - 1);
    }
    vs__bitmap_discard(heap, map);
    return (size_t)(edge - first) / 2;
}
