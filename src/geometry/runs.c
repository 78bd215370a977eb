#include "geometry/runs.h"

enum { LOPSIDED = 8, SHORT_RUN = 4 };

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

/* Keeps the parts of some runs that are marked, or that are not. */
static void sift(vs_heap *heap, reader runs, vs_bitmap marks, bool marked, vs_ranges *out) {
    while (runs.next != runs.end) {
        VS_RESERVE(heap, *out, left(runs));
        vs_range *kept = out->items + out->count;
        for (; runs.next != runs.end && runs.next->hi - runs.next->lo == 1; runs.next++) {
            *kept = *runs.next;
            kept += vs__bitmap_has(marks, runs.next->lo) == marked;
        }
        out->count = (size_t)(kept - out->items);
        if (runs.next == runs.end) return;
        for (vs_range rest = *runs.next++;
             (rest.lo = vs__bitmap_find(marks, rest, marked)) < rest.hi;) {
            VS_PUSH(heap, *out, (vs_range){rest.lo, vs__bitmap_find(marks, rest, !marked)});
            rest.lo = VS_LAST(*out).hi;
        }
    }
}

/* Pieces that are scattered through each other meet the same set over and over. */
static const vs_bitmap *bitmap_to_sift(vs_geometry *geometry, reader runs, reader other) {
    bool short_runs = runs.set->volume / SHORT_RUN <= (int64_t)runs.set->count;
    if (!short_runs || left(runs) > 2 * left(other)) return NULL;
    return vs__set_bitmap(geometry, other.set, left(runs));
}

/* Unlike growing, it copies nothing. */
static vs_range *make_room(vs_heap *heap, vs_ranges *runs, size_t count) {
    if (runs->capacity < count) VS_DISCARD(heap, *runs);
    VS_RESERVE(heap, *runs, count);
    return runs->items;
}

void vs__runs_combine(vs_geometry *geometry, vs_set_operation operation, const vs_set *a,
                      const vs_set *b) {
    vs_heap *heap = geometry->heap;
    vs_ranges *out = &geometry->scratch;
    bool intersects = operation == VS_INTERSECT, unites = operation == VS_UNITE;
    reader first = intersects ? read_near(a, b) : read_all(a);
    reader second = unites ? read_all(b) : read_near(b, a);
    if (intersects && left(second) < left(first)) {
        reader more = first;
        first = second;
        second = more;
    }
    const vs_bitmap *marks = unites ? NULL : bitmap_to_sift(geometry, first, second);
    if (marks) {
        sift(heap, first, *marks, intersects, out);
    } else if (!unites && left(first) * LOPSIDED < left(second)) {
        (intersects ? intersect_few : subtract_from_few)(heap, first, second, out);
    } else {
        vs_range *start = make_room(heap, out, left(first) + left(second) + 1);
        vs_range *end = intersects ? intersect_evenly(first, second, start)
                        : unites   ? unite(first, second, start)
                                   : subtract_evenly(first, second, start);
        out->count = (size_t)(end - start);
    }
}
