/* A bit for each point of a 1-D span. Where points are dense, that sorts them and finds them faster
 * than any comparisons do. */
#ifndef VS_GEOMETRY_BITMAP_H
#define VS_GEOMETRY_BITMAP_H

#include "base/heap.h"

enum { VS_WORD_BITS = 64 };

typedef struct vs_bitmap {
    uint64_t *words;
    size_t count;
    int64_t first; /* the point of bit 0 */
} vs_bitmap;

/* One bit more than the points need lets the last run end. */
static inline size_t vs__bitmap_words(vs_range span) {
    return (size_t)(((uint64_t)span.hi - (uint64_t)span.lo) / VS_WORD_BITS + 1);
}

/* Whether this many words are no larger than this many runs. */
static inline bool vs__bitmap_pays(size_t words, size_t runs) { return words <= 2 * runs; }

vs_bitmap vs__bitmap_create(vs_heap *heap, vs_range span);
void vs__bitmap_discard(vs_heap *heap, vs_bitmap map);

/* These lie within the span. Runs may be empty. */
void vs__bitmap_mark_points(vs_bitmap map, const int64_t *points, size_t count);
void vs__bitmap_mark_runs(vs_bitmap map, const vs_range *runs, size_t count);

/* Gives up the bitmap for its ascending, maximal runs, and returns how many those are. */
size_t vs__bitmap_take_runs(vs_heap *heap, vs_bitmap map, vs_range *runs);

/* Points outside the span are not marked. */
static inline bool vs__bitmap_has(vs_bitmap map, int64_t point) {
    uint64_t bit = (uint64_t)point - (uint64_t)map.first;
    return bit / VS_WORD_BITS < map.count &&
           map.words[bit / VS_WORD_BITS] >> bit % VS_WORD_BITS & 1;
}

/* The first point of `among` that is marked, or that is not; else its end. */
static inline int64_t vs__bitmap_find(vs_bitmap map, vs_range among, bool marked) {
    if (among.lo < map.first && !marked) return among.lo;
    uint64_t flip = marked ? 0 : UINT64_MAX;
    for (int64_t at = VS_MOST(among.lo, map.first); at < among.hi;) {
        uint64_t bit = (uint64_t)at - (uint64_t)map.first;
        if (bit / VS_WORD_BITS >= map.count) return marked ? among.hi : at;
        uint64_t ahead = (map.words[bit / VS_WORD_BITS] ^ flip) >> bit % VS_WORD_BITS;
        if (ahead) return VS_LEAST(at + __builtin_ctzll(ahead), among.hi);
        at += (int64_t)(VS_WORD_BITS - bit % VS_WORD_BITS);
    }
    return among.hi;
}

#endif
