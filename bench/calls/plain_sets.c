#include "plain_sets.h"

#include "bench.h"

#include <stdlib.h>
#include <string.h>

typedef struct runs {
    vs_range *items;
    int64_t count, room;
} runs;

/* Ends the trial. The answer is the sum of each piece's size times its number, from 1. */
static void finish(trial *t, runs *pieces, int count) {
    stop(t);
    double answer = 0;
    for (int piece = 0; piece < count; piece++) {
        for (int64_t i = 0; i < pieces[piece].count; i++)
            answer +=
                (double)((piece + 1) * (pieces[piece].items[i].hi - pieces[piece].items[i].lo));
        free(pieces[piece].items);
    }
    bench_answer(answer, 0);
}

/* ---- Images and lists: mark a bitmap, and read its runs off ---- */

static uint64_t *new_bitmap(const trial *t) {
    size_t words = (size_t)t->points / 64 + 1;
    return memset(fresh((int64_t)words, sizeof(uint64_t)), 0, words * sizeof(uint64_t));
}

static inline void mark(uint64_t *bitmap, int64_t point) {
    bitmap[(uint64_t)point / 64] |= UINT64_C(1) << (uint64_t)point % 64;
}

static runs take_runs(const trial *t, uint64_t *bitmap, int64_t most) {
    int64_t *edges = fresh(most, sizeof(vs_range)), count = 0;
    uint64_t carry = 0;
    for (int64_t word = 0; word <= t->points / 64; word++) {
        uint64_t bits = bitmap[word];
        for (uint64_t flips = bits ^ (bits << 1 | carry); flips; flips &= flips - 1)
            edges[count++] = word * 64 + __builtin_ctzll(flips);
        carry = bits >> 63;
        bitmap[word] = 0;
    }
    return (runs){(vs_range *)(void *)edges, count / 2, 0};
}

static void mark_and_take(trial *t, int count) {
    const int64_t *targets = pointers(t);
    runs pieces[PIECES];
    start(t);
    uint64_t *bitmap = new_bitmap(t);
    for (int piece = 0; piece < count; piece++) {
        int64_t first = equal_start(t, piece),
                last = count > 1 ? equal_start(t, piece + 1) : t->points;
        for (int64_t i = first; i < last; i++) mark(bitmap, targets[i]);
        pieces[piece] = take_runs(t, bitmap, last - first);
    }
    free(bitmap);
    finish(t, pieces, count);
}

void plain_points(trial *t) { mark_and_take(t, 1); }
void plain_image(trial *t) { mark_and_take(t, PIECES); }

void plain_image_ranges(trial *t) {
    const vs_range *targets = ranges(t);
    runs pieces[PIECES];
    start(t);
    uint64_t *bitmap = new_bitmap(t);
    for (int piece = 0; piece < PIECES; piece++) {
        int64_t first = equal_start(t, piece), last = equal_start(t, piece + 1);
        for (int64_t i = first; i < last; i++)
            for (int64_t point = targets[i].lo; point < targets[i].hi; point++) mark(bitmap, point);
        pieces[piece] = take_runs(t, bitmap, last - first);
    }
    free(bitmap);
    finish(t, pieces, PIECES);
}

/* ---- Colours and preimages: one pass, which appends to each piece's list ---- */

static inline void append(runs *list, vs_range run) {
    if (!list->items || list->count == list->room) {
        list->room = 2 * list->room + 16;
        vs_range *larger = realloc(list->items, (size_t)list->room * sizeof run);
        if (!larger) bench_fail("out of memory");
        list->items = larger;
    }
    list->items[list->count++] = run;
}

static runs *new_lists(trial *t) { return array_of(t, PIECES, sizeof(runs)); }

void plain_colour(trial *t) {
    const int64_t *colour = colours(t, 1), points = t->points;
    runs *pieces = new_lists(t);
    start(t);
    for (int64_t first = 0, last = 0; first < points; first = last) {
        while (last < points && colour[last] == colour[first]) last++;
        append(&pieces[colour[first]], (vs_range){first, last});
    }
    finish(t, pieces, PIECES);
}

void plain_preimage(trial *t) {
    const int64_t *target = pointers(t), points = t->points;
    int64_t small = points / PIECES, larger = points % PIECES, in_larger = larger * (small + 1);
    runs *pieces = new_lists(t);
    start(t);
    for (int64_t first = 0, last = 0; first < points; first = last) {
        int64_t value = target[first];
        int64_t piece =
            value < in_larger ? value / (small + 1) : larger + (value - in_larger) / small;
        int64_t lo = equal_start(t, piece), hi = equal_start(t, piece + 1);
        while (last < points && (uint64_t)(target[last] - lo) < (uint64_t)(hi - lo)) last++;
        append(&pieces[piece], (vs_range){first, last});
    }
    finish(t, pieces, PIECES);
}

/* ---- Algebra: merge the two lists of edges ---- */

static int64_t *chosen_edges(trial *t, uint64_t salt) {
    int64_t *edges = array_of(t, t->points + 2, sizeof *edges), count = 0;
    for (int64_t i = 0; i <= t->points; i++)
        if ((i < t->points && is_chosen(t, salt, i)) != (count % 2 == 1)) edges[count++] = i;
    edges[count] = INT64_MAX;
    return edges;
}

/* Bit a + 2b of `table` says whether to keep a point, given whether it is in each. */
static void combine(trial *t, unsigned table) {
    const int64_t *a = chosen_edges(t, 1), *b = chosen_edges(t, 2);
    start(t);
    int64_t *edges = fresh(t->points + 2, sizeof *edges), count = 0;
    for (size_t i = 0, k = 0; a[i] != INT64_MAX || b[k] != INT64_MAX;) {
        int64_t at = a[i] < b[k] ? a[i] : b[k];
        i += a[i] == at;
        k += b[k] == at;
        edges[count] = at;
        count += ((table >> (i % 2 + k % 2 * 2) & 1) ^ count) & 1;
    }
    finish(t, &(runs){(vs_range *)(void *)edges, count / 2, 0}, 1);
}

void plain_union(trial *t) { combine(t, 0xe); }
void plain_intersection(trial *t) { combine(t, 0x8); }
void plain_difference(trial *t) { combine(t, 0x2); }
