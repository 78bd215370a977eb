#include "geometry/runs.h"

#include "geometry/sort.h"

enum { WORD_BITS = 64, BITMAP_WORDS_PER_ITEM = 2, FEW_RUNS = 32, LOPSIDED = 8 };

/* ---- Sorting by marking a bitmap, where the points are dense enough ---- */

typedef struct bitmap {
    uint64_t *words;
    size_t count;
    int64_t first; /* the point of bit 0 */
} bitmap;

/* One bit more than the points need lets the last run end. */
static size_t words_for(vs_range span) {
    return (size_t)(((uint64_t)span.hi - (uint64_t)span.lo) / WORD_BITS + 1);
}

static bitmap bitmap_over(vs_heap *heap, vs_range span) {
    size_t count = words_for(span);
    return (bitmap){vs__allocate_zeroed(heap, count * sizeof(uint64_t)), count, span.lo};
}

static inline void mark_run(bitmap map, vs_range run) {
    uint64_t first = (uint64_t)(run.lo - map.first), last = (uint64_t)(run.hi - 1 - map.first);
    uint64_t mask = UINT64_MAX << first % WORD_BITS;
    for (uint64_t word = first / WORD_BITS; word < last / WORD_BITS; word++, mask = UINT64_MAX)
        map.words[word] |= mask;
    map.words[last / WORD_BITS] |= mask & UINT64_MAX >> (WORD_BITS - 1 - last % WORD_BITS);
}

/* Frees the bitmap. A run starts or ends wherever a bit differs from the one before it. */
static size_t read_runs(vs_heap *heap, bitmap map, vs_range *runs) {
    int64_t *first = (int64_t *)(void *)runs, *edge = first;
    uint64_t carry = 0;
    for (size_t word = 0; word < map.count; word++) {
        uint64_t bits = map.words[word];
        for (uint64_t edges = bits ^ (bits << 1 | carry); edges; edges &= edges - 1)
            *edge++ = map.first + (int64_t)(word * WORD_BITS) + __builtin_ctzll(edges);
        carry = bits >> (WORD_BITS - 1);
    }
    vs__free(heap, map.words, map.count * sizeof(uint64_t));
    return (size_t)(edge - first) / 2;
}

static size_t merge_sorted(vs_range *runs, size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (runs[i].hi <= runs[i].lo) continue;
        if (kept > 0 && runs[i].lo <= runs[kept - 1].hi)
            runs[kept - 1].hi = VS_MOST(runs[kept - 1].hi, runs[i].hi);
        else
            runs[kept++] = runs[i];
    }
    return kept;
}

static size_t merge_unsorted(vs_heap *heap, vs_range *runs, size_t count) {
    vs_range span = {INT64_MAX, INT64_MIN};
    size_t budget = BITMAP_WORDS_PER_ITEM * count, marking = 0;
    for (size_t i = 0; i < count && marking <= budget; i++) {
        if (runs[i].hi <= runs[i].lo) continue;
        vs__ranges_include(&span, runs + i, 1);
        marking += words_for(runs[i]);
    }
    if (count <= FEW_RUNS || marking == 0 || marking > budget || words_for(span) > budget) {
        vs__sort_ranges(heap, runs, count);
        return merge_sorted(runs, count);
    }
    bitmap map = bitmap_over(heap, span);
    for (size_t i = 0; i < count; i++)
        if (runs[i].lo < runs[i].hi) mark_run(map, runs[i]);
    return read_runs(heap, map, runs);
}

size_t vs__runs_merge(vs_heap *heap, vs_range *runs, size_t count) {
    size_t done = count > 0 && runs[0].lo < runs[0].hi;
    while (done > 0 && done < count && runs[done - 1].hi < runs[done].lo &&
           runs[done].lo < runs[done].hi)
        done++;
    if (done == count) return count;
    size_t sorted = VS_MOST(done, 1);
    while (sorted < count && runs[sorted - 1].lo <= runs[sorted].lo) sorted++;
    if (sorted < count) return merge_unsorted(heap, runs, count);
    done -= done > 0;
    return done + merge_sorted(runs + done, count - done);
}

/* ---- Piles ---- */

static void mark_offsets(uint64_t *words, int64_t first, const int64_t *offsets, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint64_t bit = (uint64_t)(offsets[i] - first);
        words[bit / WORD_BITS] |= UINT64_C(1) << bit % WORD_BITS;
    }
}

static bool consecutive(const int64_t *offsets, size_t count) {
    if (offsets[count - 1] - offsets[0] != (int64_t)count - 1) return false;
    int64_t strays = 0;
    for (size_t i = 1; i < count; i++) strays |= offsets[i] - offsets[i - 1] - 1;
    return strays == 0;
}

void vs__pile_add(vs_pile *pile, const int64_t *offsets, size_t count) {
    vs_range all = {0, pile->limit};
    if (consecutive(offsets, count)) {
        VS_PUSH(pile->heap, pile->runs, (vs_range){offsets[0], offsets[count - 1] + 1});
    } else if (words_for(all) <= BITMAP_WORDS_PER_ITEM * pile->expected) {
        if (!pile->marks) pile->marks = bitmap_over(pile->heap, all).words;
        mark_offsets(pile->marks, 0, offsets, count);
    } else {
        if (!pile->loose.items)
            pile->loose = (vs_integers){vs__allocate(pile->heap, pile->expected * sizeof *offsets),
                                        0, pile->expected};
        memcpy(pile->loose.items + pile->loose.count, offsets, count * sizeof *offsets);
        pile->loose.count += count;
    }
}

static size_t sort_offsets(vs_heap *heap, int64_t *offsets, size_t count, vs_range *runs) {
    vs_range span = {offsets[0], offsets[0] + 1};
    for (size_t i = 1; i < count; i++)
        vs__ranges_include(&span, &(vs_range){offsets[i], offsets[i] + 1}, 1);
    if (words_for(span) <= BITMAP_WORDS_PER_ITEM * count) {
        bitmap map = bitmap_over(heap, span);
        mark_offsets(map.words, map.first, offsets, count);
        return read_runs(heap, map, runs);
    }
    vs__sort_integers(heap, offsets, count);
    size_t made = 0;
    for (size_t i = 0; i < count;) {
        vs_range run = {offsets[i], offsets[i]};
        while (i < count && offsets[i] <= run.hi) run.hi = offsets[i++] + 1;
        runs[made++] = run;
    }
    return made;
}

vs_ranges vs__pile_runs(vs_pile *pile) {
    vs_ranges runs = pile->runs;
    if (pile->marks) {
        VS_RESERVE(pile->heap, runs, VS_LEAST(pile->expected, (size_t)pile->limit / 2 + 1));
        bitmap map = {pile->marks, words_for((vs_range){0, pile->limit}), 0};
        runs.count += read_runs(pile->heap, map, runs.items + runs.count);
    } else if (pile->loose.count > 0) {
        VS_RESERVE(pile->heap, runs, pile->loose.count);
        runs.count +=
            sort_offsets(pile->heap, pile->loose.items, pile->loose.count, runs.items + runs.count);
        VS_DISCARD(pile->heap, pile->loose);
    }
    if (pile->runs.count > 0) runs.count = vs__runs_merge(pile->heap, runs.items, runs.count);
    return runs;
}

/* ---- Algebra ---- */

/* A set's runs that are still to be looked at. */
typedef struct reader {
    const vs_set *set;
    const vs_range *next, *end;
} reader;

static reader read_all(const vs_set *set) {
    return (reader){set, set->ranges, set->ranges + set->count};
}

/* Drops the runs that end at or before `point`. */
static inline void skip_to(reader *runs, int64_t point) {
    if (runs->next == runs->end || runs->next->hi > point) return;
    const vs_set *set = runs->set;
    runs->next =
        set->ranges + vs__set_seek(set, (size_t)(runs->next - set->ranges), set->count, 0, point);
}

/* Those that meet the other set's bounds. */
static reader read_near(const vs_set *set, const vs_set *other) {
    reader runs = read_all(set), beyond = runs;
    skip_to(&runs, other->bounds->lo);
    skip_to(&beyond, other->bounds->hi);
    runs.end = beyond.next + (beyond.next != beyond.end && beyond.next->lo < other->bounds->hi);
    return runs;
}

static size_t left(reader runs) { return (size_t)(runs.end - runs.next); }

/* With like numbers of runs, which comes next cannot be predicted, so nothing branches on it. */
static vs_range *intersect_evenly(reader a, reader b, vs_range *out) {
    while (a.next != a.end && b.next != b.end) {
        vs_range x = *a.next, y = *b.next, both = {VS_MOST(x.lo, y.lo), VS_LEAST(x.hi, y.hi)};
        *out = both;
        out += both.lo < both.hi;
        a.next += x.hi <= y.hi;
        b.next += y.hi <= x.hi;
    }
    return out;
}

static void intersect_few(vs_heap *heap, reader few, reader many, vs_ranges *out) {
    for (; few.next != few.end; few.next++) {
        skip_to(&many, few.next->lo);
        for (const vs_range *run = many.next; run < many.end && run->lo < few.next->hi; run++)
            VS_PUSH(heap, *out,
                    (vs_range){VS_MOST(run->lo, few.next->lo), VS_LEAST(run->hi, few.next->hi)});
    }
}

/* With an even pace, as above. `at` is where the part of a's run that is still whole starts. */
static vs_range *subtract_evenly(reader a, reader b, vs_range *out) {
    int64_t at = INT64_MIN;
    while (a.next != a.end && b.next != b.end) {
        vs_range x = *a.next, y = *b.next, kept = {VS_MOST(x.lo, at), VS_LEAST(x.hi, y.lo)};
        *out = kept;
        out += kept.lo < kept.hi;
        at = y.hi < x.hi ? y.hi : at;
        a.next += x.hi <= y.hi;
        b.next += y.hi < x.hi;
    }
    for (; a.next != a.end; a.next++) *out++ = (vs_range){VS_MOST(a.next->lo, at), a.next->hi};
    return out;
}

static void subtract_from_few(vs_heap *heap, reader few, reader many, vs_ranges *out) {
    for (; few.next != few.end; few.next++) {
        int64_t at = few.next->lo;
        skip_to(&many, at);
        for (const vs_range *run = many.next; run < many.end && run->lo < few.next->hi; run++) {
            if (at < run->lo) VS_PUSH(heap, *out, (vs_range){at, run->lo});
            at = run->hi;
        }
        if (at < few.next->hi) VS_PUSH(heap, *out, (vs_range){at, few.next->hi});
    }
}

/* Writes the gaps between the union's runs, which is the same as writing the runs. */
static vs_range *unite(reader a, reader b, vs_range *out) {
    int64_t *edge = (int64_t *)(void *)out, reach = VS_LEAST(a.next->lo, b.next->lo);
    *edge++ = reach;
    while (a.next != a.end && b.next != b.end) {
        vs_range x = *a.next, y = *b.next;
        int64_t from_a = x.lo < y.lo, lo = VS_LEAST(x.lo, y.lo);
        edge[0] = reach;
        edge[1] = lo;
        edge += 2 * (lo > reach);
        reach = VS_MOST(reach, y.hi ^ ((x.hi ^ y.hi) & -from_a));
        a.next += from_a;
        b.next += 1 - from_a;
    }
    for (reader rest = a.next != a.end ? a : b; rest.next != rest.end; rest.next++) {
        edge[0] = reach;
        edge[1] = rest.next->lo;
        edge += 2 * (rest.next->lo > reach);
        reach = VS_MOST(reach, rest.next->hi);
    }
    *edge++ = reach;
    return (vs_range *)(void *)edge;
}

/* Unlike growing, it copies nothing. */
static void make_room(vs_heap *heap, vs_ranges *runs, size_t count) {
    if (runs->items && runs->capacity >= count) return;
    VS_DISCARD(heap, *runs);
    runs->items = vs__allocate(heap, count * sizeof *runs->items);
    runs->capacity = count;
}

void vs__runs_combine(vs_heap *heap, vs_set_operation operation, const vs_set *a, const vs_set *b,
                      vs_ranges *runs) {
    reader first = operation == VS_INTERSECT ? read_near(a, b) : read_all(a);
    reader second = operation == VS_UNITE ? read_all(b) : read_near(b, a);
    runs->count = 0;
    if (operation == VS_INTERSECT && left(second) * LOPSIDED < left(first)) {
        intersect_few(heap, second, first, runs);
    } else if (operation != VS_UNITE && left(first) * LOPSIDED < left(second)) {
        (operation == VS_INTERSECT ? intersect_few : subtract_from_few)(heap, first, second, runs);
    } else {
        make_room(heap, runs, left(first) + left(second) + 1);
        vs_range *end = operation == VS_INTERSECT  ? intersect_evenly(first, second, runs->items)
                        : operation == VS_SUBTRACT ? subtract_evenly(first, second, runs->items)
                                                   : unite(first, second, runs->items);
        runs->count = (size_t)(end - runs->items);
    }
}
