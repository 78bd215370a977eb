/* Shapes in which the parent of i is (i - shift) / c. A level is one depth of the tree.
 *
 * C rounds towards zero, so a negative index reads a later one, before that changes. Levels that
 * close in on zero keep that order too. */
#include "wavefront/schedule.h"

enum {
    TASK_WORK = 1024,   /* little, because there are few levels to pay for */
    MAX_EDGES = 2 * 66, /* depths at least double, on either side of zero */
};

typedef struct edges {
    int64_t at[MAX_EDGES];
    int count;
} edges;

static int64_t shift_of(const vs_schedule *schedule) { return schedule->kind == VS_SHAPE_HEAP; }

/* The index nearest to zero in the next depth, or a number beyond every range. */
static int64_t next_depth(int64_t index, int64_t c, int64_t shift) {
    int64_t child;
    if (__builtin_mul_overflow(index, c, &child) || child > VS_MAX_POINTS)
        return index < 0 ? INT64_MIN : INT64_MAX;
    return index < 0 ? VS_LEAST(child + shift, index - 1) : VS_MOST(child + shift, index + 1);
}

/* Where each level starts, ascending, and the range's end. */
static void find_edges(edges *found, vs_range range, int64_t c, int64_t shift) {
    int64_t lasts[MAX_EDGES];
    int negatives = 0;
    for (int64_t last = -1; last >= range.lo; last = next_depth(last, c, shift))
        if (last + 1 < range.hi) lasts[negatives++] = last;

    found->count = 0;
    found->at[found->count++] = range.lo;
    while (negatives > 0) found->at[found->count++] = lasts[--negatives] + 1;
    for (int64_t first = 1; first < range.hi; first = next_depth(first, c, shift))
        if (first > range.lo) found->at[found->count++] = first;
    found->at[found->count++] = range.hi;
}

/* The levels of the smallest divisor serve the larger ones, which reach further. */
void vs__tree_levels(vs_schedule *schedule, int64_t grain) {
    vs_agenda *agenda = &schedule->agenda;
    int64_t smallest = INT64_MAX;
    VS_EACH (const int64_t, c, schedule->numbers) smallest = VS_LEAST(smallest, *c);
    edges edges;
    find_edges(&edges, agenda->range[0], smallest, shift_of(schedule));

    vs__agenda_set_grain(agenda, grain, 1, TASK_WORK);
    for (int level = 0; level < edges.count - 1; level++) {
        const int64_t *edge = &edges.at[schedule->reversed ? edges.count - 2 - level : level];
        vs__agenda_add_span(agenda, (vs_range){edge[0], edge[1]});
    }
}

vs_set *vs__tree_sources(vs_schedule *schedule, const vs_set *indices) {
    vs_forest *forest = schedule->forest;
    const vs_range root = schedule->root->points->bounds[0];
    const int64_t shift = shift_of(schedule);
    vs_ranges found = {0};
    for (const vs_range *run = indices->ranges; run < indices->ranges + indices->count; run++) {
        VS_PUSH(forest->heap, found, *run);
        VS_EACH (const int64_t, c, schedule->numbers) {
            vs_range next =
                schedule->reversed
                    ? (vs_range){*c * run->lo + shift, *c * run->hi + shift}
                    : (vs_range){(run->lo - shift) / *c, (run->hi - 1 - shift) / *c + 1};
            VS_PUSH(forest->heap, found,
                    (vs_range){VS_MOST(next.lo, root.lo), VS_LEAST(next.hi, root.hi)});
        }
    }
    vs_set *sources = vs__set_from_boxes(&forest->geometry, 1, found.items, found.count);
    VS_DISCARD(forest->heap, found);
    return sources;
}
