#include "geometry/pile.h"

#include "geometry/sort.h"

enum { FEW_RUNS = 32 };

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

/* Long runs take long to mark, even where the span is short. */
static bool worth_marking(vs_range span, size_t runs, double points) {
    return runs > FEW_RUNS && points > 0 && points <= 2.0 * VS_WORD_BITS * (double)runs &&
           vs__bitmap_pays(vs__bitmap_words(span), runs);
}

static size_t merge_unsorted(vs_heap *heap, vs_range *runs, size_t count) {
    vs_range span = {INT64_MAX, INT64_MIN};
    double points = 0;
    for (size_t i = 0; i < count; i++) {
        if (runs[i].hi <= runs[i].lo) continue;
        vs__ranges_include(&span, runs + i, 1);
        points += (double)(runs[i].hi - runs[i].lo);
    }
    if (!worth_marking(span, count, points)) {
        vs__sort_records(heap, runs, count, sizeof *runs);
        return merge_sorted(runs, count);
    }
    vs_bitmap map = vs__bitmap_create(heap, span);
    vs__bitmap_mark_runs(map, runs, count);
    return vs__bitmap_take_runs(heap, map, runs);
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

bool vs__runs_unite_dense(vs_heap *heap, vs_set *const *sets, size_t count, vs_ranges *runs) {
    vs_range span = {INT64_MAX, INT64_MIN};
    size_t boxes = 0;
    double points = 0;
    for (vs_set *const *set = sets; set != sets + count; set++) {
        if (!*set) continue;
        vs__ranges_include(&span, (*set)->bounds, 1);
        boxes += (*set)->count;
        points += (double)(*set)->volume;
    }
    if (!worth_marking(span, boxes, points)) return false;
    VS_RESERVE(heap, *runs, boxes);
    vs_bitmap map = vs__bitmap_create(heap, span);
    for (vs_set *const *set = sets; set != sets + count; set++)
        if (*set) vs__bitmap_mark_runs(map, (*set)->ranges, (*set)->count);
    runs->count = vs__bitmap_take_runs(heap, map, runs->items);
    return true;
}

/* ---- Piles ---- */

static bool consecutive(const int64_t *offsets, size_t count) {
    if (offsets[count - 1] - offsets[0] != (int64_t)count - 1) return false;
    int64_t strays = 0;
    for (size_t i = 1; i < count; i++) strays |= offsets[i] - offsets[i - 1] - 1;
    return strays == 0;
}

void vs__pile_add(vs_pile *pile, const int64_t *offsets, size_t count) {
    vs_range all = {0, pile->limit};
    if (consecutive(offsets, count)) {
        if (pile->runs.count == 0 || VS_LAST(pile->runs).hi != offsets[0])
            VS_PUSH(pile->heap, pile->runs, (vs_range){offsets[0], offsets[0]});
        VS_LAST(pile->runs).hi += (int64_t)count;
    } else if (vs__bitmap_pays(vs__bitmap_words(all), pile->expected)) {
        if (!pile->marks.words) pile->marks = vs__bitmap_create(pile->heap, all);
        vs__bitmap_mark_points(pile->marks, offsets, count);
    } else {
        VS_RESERVE(pile->heap, pile->loose, pile->expected - pile->loose.count);
        for (size_t i = 0; i < count; i++) pile->loose.items[pile->loose.count + i] = offsets[i];
        pile->loose.count += count;
    }
}

static size_t sort_offsets(vs_heap *heap, int64_t *offsets, size_t count, vs_range *runs) {
    vs_range span = {offsets[0], offsets[0] + 1};
    for (size_t i = 1; i < count; i++)
        vs__ranges_include(&span, &(vs_range){offsets[i], offsets[i] + 1}, 1);
    if (vs__bitmap_pays(vs__bitmap_words(span), count)) {
        vs_bitmap map = vs__bitmap_create(heap, span);
        vs__bitmap_mark_points(map, offsets, count);
        return vs__bitmap_take_runs(heap, map, runs);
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
    if (pile->marks.words) {
        VS_RESERVE(pile->heap, runs, VS_LEAST(pile->expected, (size_t)pile->limit / 2 + 1));
        runs.count += vs__bitmap_take_runs(pile->heap, pile->marks, runs.items + runs.count);
    } else if (pile->loose.count > 0) {
        VS_RESERVE(pile->heap, runs, pile->loose.count);
        runs.count +=
            sort_offsets(pile->heap, pile->loose.items, pile->loose.count, runs.items + runs.count);
        VS_DISCARD(pile->heap, pile->loose);
    }
    if (pile->runs.count > 0) runs.count = vs__runs_merge(pile->heap, runs.items, runs.count);
    return runs;
}
