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
    t->answer = answer;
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

static void split_by_colour(const int64_t *colour, int64_t points, runs *pieces) {
    for (int64_t first = 0, last = 0; first < points; first = last) {
        while (last < points && colour[last] == colour[first]) last++;
        append(&pieces[colour[first]], (vs_range){first, last});
    }
}

static runs *coloured(trial *t, uint64_t salt) {
    runs *pieces = new_lists(t);
    split_by_colour(colours(t, salt), t->points, pieces);
    return pieces;
}

void plain_colour(trial *t) {
    const int64_t *colour = colours(t, 1);
    runs *pieces = new_lists(t);
    start(t);
    split_by_colour(colour, t->points, pieces);
    finish(t, pieces, PIECES);
}

/* Like the call, it is given the target's pieces and not their colours. */
void plain_preimage_of_colours(trial *t) {
    const int64_t *target = pointers(t), points = t->points;
    runs *targets = coloured(t, 1), *pieces = new_lists(t);
    start(t);
    int32_t *owner = fresh(points, sizeof *owner);
    for (int piece = 0; piece < PIECES; piece++)
        for (const vs_range *run = targets[piece].items;
             run < targets[piece].items + targets[piece].count; run++)
            for (int64_t point = run->lo; point < run->hi; point++) owner[point] = piece;
    int64_t *colour = fresh(points, sizeof *colour);
    for (int64_t i = 0; i < points; i++) colour[i] = owner[target[i]];
    split_by_colour(colour, points, pieces);
    free(colour);
    free(owner);
    finish(t, pieces, PIECES);
    for (int piece = 0; piece < PIECES; piece++) free(targets[piece].items);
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

static runs chosen_runs(trial *t, uint64_t salt) {
    int64_t count, *points = chosen_points(t, salt, &count);
    uint64_t *bitmap = new_bitmap(t);
    for (int64_t i = 0; i < count; i++) mark(bitmap, points[i]);
    runs list = take_runs(t, bitmap, count + 1);
    list.items[list.count].lo = INT64_MAX;
    free(bitmap);
    return list;
}

/* Bit a + 2b says whether to keep a point, given whether it is in each. */
enum { UNION = 0xe, INTERSECTION = 0x8, DIFFERENCE = 0x2 };

/* INT64_MAX follows the last run of each. */
static runs merge(runs first, runs second, unsigned table) {
    const int64_t *a = (const void *)first.items, *b = (const void *)second.items;
    int64_t *edges = fresh(first.count + second.count + 1, sizeof(vs_range)), count = 0;
    for (size_t i = 0, k = 0; a[i] != INT64_MAX || b[k] != INT64_MAX;) {
        int64_t at = a[i] < b[k] ? a[i] : b[k];
        i += a[i] == at;
        k += b[k] == at;
        edges[count] = at;
        count += ((table >> (i % 2 + k % 2 * 2) & 1) ^ count) & 1;
    }
    return (runs){(vs_range *)(void *)edges, count / 2, 0};
}

static void combine(trial *t, unsigned table) {
    runs a = chosen_runs(t, 1), b = chosen_runs(t, 2);
    start(t);
    finish(t, (runs[]){merge(a, b, table)}, 1);
    free(a.items);
    free(b.items);
}

void plain_union(trial *t) { combine(t, UNION); }
void plain_intersection(trial *t) { combine(t, INTERSECTION); }
void plain_difference(trial *t) { combine(t, DIFFERENCE); }

static void combine_pieces(trial *t, unsigned table) {
    runs *a = coloured(t, 1), *b = coloured(t, 2), pieces[PIECES];
    for (int piece = 0; piece < 2 * PIECES; piece++) {
        runs *list = (piece < PIECES ? a : b) + piece % PIECES;
        append(list, (vs_range){INT64_MAX, INT64_MAX});
        list->count--;
    }
    start(t);
    for (int piece = 0; piece < PIECES; piece++) pieces[piece] = merge(a[piece], b[piece], table);
    finish(t, pieces, PIECES);
    for (int piece = 0; piece < PIECES; piece++) {
        free(a[piece].items);
        free(b[piece].items);
    }
}

void plain_piece_union(trial *t) { combine_pieces(t, UNION); }
void plain_piece_intersection(trial *t) { combine_pieces(t, INTERSECTION); }
void plain_piece_difference(trial *t) { combine_pieces(t, DIFFERENCE); }
