#include "geometry/index.h"

#include "geometry/sort.h"

enum { LEAF_ITEMS = 4, FEW_BOXES = 4 };

static size_t item_words(const vs_index *index) { return 2 * (size_t)index->dims + 1; }

static int64_t *item_at(const vs_index *index, size_t item) {
    return index->items.items + item * item_words(index);
}

static const vs_range *box_of(const int64_t *item) { return (const vs_range *)(const void *)item; }

void vs__index_add(vs_heap *heap, vs_index *index, const vs_set *set, int64_t number,
                   bool bounds_only) {
    if (!set) return;
    index->dims = set->dims;
    index->built = false;
    size_t words = item_words(index), count = bounds_only ? 1 : set->count;
    VS_RESERVE(heap, index->items, count * words);
    for (size_t i = 0; i < count; i++) {
        int64_t *item = index->items.items + index->items.count;
        memcpy(item, bounds_only ? set->bounds : vs__box_at(set, i), (words - 1) * sizeof *item);
        item[words - 1] = (int64_t)index->sets.count;
        index->items.count += words;
    }
    VS_PUSH(heap, index->sets, (vs_indexed_set){number, 0});
}

static void swap_items(const vs_index *index, size_t a, size_t b) {
    int64_t *first = item_at(index, a), *second = item_at(index, b);
    for (size_t word = 0; word < item_words(index); word++) {
        int64_t kept = first[word];
        first[word] = second[word];
        second[word] = kept;
    }
}

/* Hoare's selection: puts the items that start lowest on the axis before `middle`. */
static void select_middle(const vs_index *index, size_t first, size_t last, size_t middle,
                          size_t axis) {
    while (last - first > 1) {
        size_t chosen = first + vs__mix(first, last) % (last - first), lo = first, hi = last - 1;
        swap_items(index, first, chosen);
        int64_t pivot = item_at(index, first)[2 * axis];
        for (;; lo++, hi--) {
            while (item_at(index, lo)[2 * axis] < pivot) lo++;
            while (item_at(index, hi)[2 * axis] > pivot) hi--;
            if (lo >= hi) break;
            swap_items(index, lo, hi);
        }
        *(middle <= hi ? &last : &first) = hi + 1;
    }
}

static void build(vs_index *index, size_t node, size_t first, size_t last) {
    size_t dims = (size_t)index->dims, widest = 0;
    vs_range *bounds = index->nodes.items + node * dims, starts[VS_MAX_DIMS];
    for (size_t axis = 0; axis < dims; axis++)
        bounds[axis] = starts[axis] = (vs_range){INT64_MAX, INT64_MIN};
    for (size_t i = first; i < last; i++) {
        const vs_range *box = box_of(item_at(index, i));
        vs__ranges_include(bounds, box, index->dims);
        for (size_t axis = 0; axis < dims; axis++)
            vs__ranges_include(starts + axis, &(vs_range){box[axis].lo, box[axis].lo}, 1);
    }
    if (last - first <= LEAF_ITEMS) return;
    for (size_t axis = 1; axis < dims; axis++)
        if (starts[axis].hi - starts[axis].lo > starts[widest].hi - starts[widest].lo)
            widest = axis;
    size_t middle = first + (last - first) / 2;
    select_middle(index, first, last, middle, widest);
    build(index, 2 * node, first, middle);
    build(index, 2 * node + 1, middle, last);
}

/* On one axis, one sort does the work of all the selections. */
static vs_range build_sorted(vs_index *index, size_t node, size_t first, size_t last) {
    vs_range bounds = *box_of(item_at(index, first));
    if (last - first <= LEAF_ITEMS) {
        for (size_t i = first; i < last; i++)
            vs__ranges_include(&bounds, box_of(item_at(index, i)), 1);
    } else {
        size_t middle = first + (last - first) / 2;
        bounds = build_sorted(index, 2 * node, first, middle);
        vs_range upper = build_sorted(index, 2 * node + 1, middle, last);
        vs__ranges_include(&bounds, &upper, 1);
    }
    return index->nodes.items[node] = bounds;
}

typedef struct search {
    vs_heap *heap;
    const vs_index *index;
    const vs_set *set;
    vs_integers *found;
    int64_t visited;
    size_t missing; /* sets not yet found */
} search;

/* Narrows the set's boxes from *first up to *last to those that may meet `bounds`. */
static bool narrow(const vs_set *set, const vs_range *bounds, size_t *first, size_t *last) {
    if (*last - *first == 1) return vs__ranges_meet(vs__box_at(set, *first), bounds, set->dims);
    *first = vs__set_seek(set, *first, *last, 0, bounds->lo);
    size_t end = vs__set_seek(set, *first, *last, 0, bounds->hi);
    if (end < *last && vs__box_at(set, end)->lo < bounds->hi)
        end = vs__set_seek(set, end, *last, 0, vs__box_at(set, end)->hi);
    *last = end;
    if (end - *first > FEW_BOXES) return vs__ranges_meet(set->bounds, bounds, set->dims);
    for (size_t i = *first; i < end; i++)
        if (vs__ranges_meet(vs__box_at(set, i), bounds, set->dims)) return true;
    return false;
}

static void descend(search *state, size_t node, size_t first, size_t last, size_t from, size_t to) {
    const vs_index *index = state->index;
    if (state->missing == 0) return;
    state->visited++;
    if (!narrow(state->set, index->nodes.items + node * (size_t)index->dims, &from, &to)) return;
    if (last - first > LEAF_ITEMS) {
        size_t middle = first + (last - first) / 2;
        descend(state, 2 * node, first, middle, from, to);
        descend(state, 2 * node + 1, middle, last, from, to);
        return;
    }
    for (size_t i = first; i < last; i++) {
        size_t item_from = from, item_to = to;
        vs_indexed_set *owner = index->sets.items + item_at(index, i)[item_words(index) - 1];
        if (owner->found_by == index->searches ||
            !narrow(state->set, box_of(item_at(index, i)), &item_from, &item_to))
            continue;
        owner->found_by = index->searches;
        state->missing--;
        VS_PUSH(state->heap, *state->found, owner->number);
    }
}

int64_t vs__index_search(vs_heap *heap, vs_index *index, const vs_set *set, vs_integers *found) {
    if (!set || index->items.count == 0) return 0;
    size_t count = index->items.count / item_words(index);
    if (!index->built) {
        size_t nodes = 2;
        for (size_t most = count; most > LEAF_ITEMS; most = (most + 1) / 2) nodes *= 2;
        VS_RESERVE(heap, index->nodes, nodes * (size_t)index->dims);
        if (index->dims == 1) {
            vs__sort_records(heap, index->items.items, count, item_words(index) * sizeof(int64_t));
            build_sorted(index, 1, 0, count);
        } else {
            build(index, 1, 0, count);
        }
        index->built = true;
    }
    search state = {heap, index, set, found, 0, index->sets.count};
    index->searches++;
    descend(&state, 1, 0, count, 0, set->count);
    return state.visited;
}

void vs__index_discard(vs_heap *heap, vs_index *index) {
    VS_DISCARD(heap, index->items);
    VS_DISCARD(heap, index->nodes);
    VS_DISCARD(heap, index->sets);
}
