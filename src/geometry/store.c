/* Where sets live: interning, remembered results, and collection. */
#include "geometry/store.h"
#include "geometry/order.h"

enum { SHORT_VECTOR = 1 << 8, LONG_VECTOR = 1 << 16, RUNS_MARKED_PER_LOOKUP = 4 };

typedef struct vs_result {
    vs_set *a, *b, *value;
    vs_set_operation operation;
    bool used; /* since the last collection */
} vs_result;

static size_t range_bytes(int dims, size_t count) {
    return count * (size_t)dims * sizeof(vs_range);
}

/* In memory a set is followed by its ranges, or else by the vector that holds them. */
static vs_ranges *vector_of(vs_set *set) { return (vs_ranges *)(void *)(set + 1); }

static void measure(vs_set *set) {
    memcpy(set->bounds, set->ranges, range_bytes(set->dims, 1));
    if (set->dims == 1) {
        int64_t volume = 0;
        for (size_t i = 0; i < set->count; i++) volume += set->ranges[i].hi - set->ranges[i].lo;
        set->volume = volume;
        set->bounds->hi = set->ranges[set->count - 1].hi;
        return;
    }
    for (size_t i = 0; i < set->count; i++) {
        const vs_range *box = vs__box_at(set, i);
        int64_t volume = 1;
        for (int axis = 0; axis < set->dims; axis++) volume *= box[axis].hi - box[axis].lo;
        set->volume += volume;
        vs__ranges_include(set->bounds, box, set->dims);
    }
}

static void intern(vs_geometry *geometry, vs_set *set) {
    set->same_hash = vs__map_get(&geometry->interned, set->hash);
    vs__map_put(geometry->heap, &geometry->interned, set->hash, set);
}

static vs_set *find_interned(const vs_geometry *geometry, uint64_t hash, int dims,
                             const vs_range *ranges, size_t count) {
    vs_set *set = vs__map_get(&geometry->interned, hash);
    while (set && (set->dims != dims || set->count != count ||
                   memcmp(set->ranges, ranges, range_bytes(dims, count)) != 0))
        set = set->same_hash;
    return set;
}

/* If `donor` is not NULL, it holds the ranges, and a new set leaves it empty. */
static vs_set *make_set(vs_geometry *geometry, int dims, const vs_range *ranges, size_t count,
                        vs_ranges *donor) {
    if (count == 0) return NULL;
    size_t bytes = range_bytes(dims, count);
    uint64_t hash = vs__hash(ranges, bytes);
    vs_set *set = find_interned(geometry, hash, dims, ranges, count);
    if (set) return set;

    set = vs__allocate(geometry->heap, sizeof *set + (donor ? sizeof *donor : bytes));
    *set = (vs_set){.dims = dims, .count = count, .id = ++geometry->last_id, .hash = hash};
    if (donor) {
        *vector_of(set) = *donor;
        *donor = (vs_ranges){0};
        set->ranges = ranges;
    } else {
        set->ranges = memcpy(set + 1, ranges, bytes);
    }
    measure(set);
    intern(geometry, set);
    VS_PUSH(geometry->heap, geometry->sets, set);
    geometry->new_bytes += sizeof *set + bytes;
    return set;
}

vs_set *vs__set_from_bands(vs_geometry *geometry, int dims, const vs_range *ranges, size_t count) {
    return make_set(geometry, dims, ranges, count, NULL);
}

/* The spare room of a long vector was never touched, and so is only addresses. */
static bool worth_keeping(const vs_ranges *boxes) {
    if (boxes->count >= LONG_VECTOR) return boxes->capacity / 4 <= boxes->count;
    return boxes->count >= SHORT_VECTOR && boxes->capacity - boxes->count <= boxes->count / 8;
}

vs_set *vs__set_from_scratch(vs_geometry *geometry, int dims) {
    vs_ranges *boxes = &geometry->scratch;
    return make_set(geometry, dims, boxes->items, boxes->count / (size_t)dims,
                    boxes->count >= LONG_VECTOR && worth_keeping(boxes) ? boxes : NULL);
}

vs_set *vs__set_take_bands(vs_geometry *geometry, int dims, vs_ranges *boxes) {
    vs_set *set = make_set(geometry, dims, boxes->items, boxes->count / (size_t)dims,
                           worth_keeping(boxes) ? boxes : NULL);
    VS_DISCARD(geometry->heap, *boxes);
    return set;
}

static void free_set(vs_heap *heap, vs_set *set) {
    bool has_vector = set->ranges != (const void *)(set + 1);
    vs__free(heap, (void *)vs__set_flat_list(set), (size_t)set->volume * sizeof(uint32_t));
    vs__free(heap, set->before, (set->count + 1) * sizeof *set->before);
    if (has_vector) VS_DISCARD(heap, *vector_of(set));
    vs__free(heap, set,
             sizeof *set + (has_vector ? sizeof(vs_ranges) : range_bytes(set->dims, set->count)));
}

static uint64_t result_key(vs_set_operation operation, const vs_set *a, const vs_set *b) {
    return vs__mix(vs__mix(0, a->id * 8 + operation), b->id);
}

vs_set *vs__set_recall(vs_geometry *geometry, vs_set_operation operation, vs_set *a, vs_set *b,
                       vs_set_function compute) {
    uint64_t key = result_key(operation, a, b);
    vs_result *result = vs__map_get(&geometry->remembered, key);
    if (result && result->a == a && result->b == b && result->operation == operation) {
        result->used = true;
        return result->value;
    }
    vs_set *value = compute(geometry, operation, a, b);
    result = vs__allocate(geometry->heap, sizeof *result);
    *result = (vs_result){a, b, value, operation, true};
    VS_PUSH(geometry->heap, geometry->results, result);
    vs__map_put(geometry->heap, &geometry->remembered, key, result);
    geometry->new_bytes += sizeof *result + 2 * sizeof(vs_map_slot);
    return value;
}

typedef struct lookup_table {
    size_t lookups;
    vs_bitmap marks;
} lookup_table;

const vs_bitmap *vs__set_bitmap(vs_geometry *geometry, const vs_set *set, size_t lookups) {
    size_t words = vs__bitmap_words(*set->bounds);
    if (set->count < SHORT_VECTOR || !vs__bitmap_pays(words, set->count)) return NULL;
    lookup_table *table = vs__map_get(&geometry->bitmaps, set->id);
    if (!table) {
        table = VS_NEW(geometry->heap, lookup_table);
        vs__map_put(geometry->heap, &geometry->bitmaps, set->id, table);
    }
    if (!table->marks.words && table->lookups >= set->count / RUNS_MARKED_PER_LOOKUP) {
        table->marks = vs__bitmap_create(geometry->heap, *set->bounds);
        vs__bitmap_mark_runs(table->marks, set->ranges, set->count);
        geometry->new_bytes += words * sizeof(uint64_t);
    }
    table->lookups += lookups;
    return table->marks.words ? &table->marks : NULL;
}

static void forget_bitmaps(vs_geometry *geometry) {
    lookup_table *table;
    for (size_t at = 0; (table = vs__map_next(&geometry->bitmaps, &at));) {
        vs__bitmap_discard(geometry->heap, table->marks);
        VS_DELETE(geometry->heap, table);
    }
    vs__map_discard(geometry->heap, &geometry->bitmaps);
}

static bool wanted(const vs_set *set) { return set->references > 0 || set->marked; }

/* A result stays, and keeps its value, if it was used lately and can be asked for again. Operands
 * are older than their results, so one pass follows whole chains. */
static void collect_results(vs_geometry *geometry) {
    size_t kept = 0;
    vs__map_discard(geometry->heap, &geometry->remembered);
    VS_EACH (vs_result *, each, geometry->results) {
        vs_result *result = *each;
        if (result->used && result->operation == VS_UNITE_ALL) result->a->marked = true;
        if (!result->used || !wanted(result->a) || !wanted(result->b)) {
            VS_DELETE(geometry->heap, result);
            continue;
        }
        result->used = false;
        if (result->value) result->value->marked = true;
        geometry->results.items[kept++] = result;
        vs__map_put(geometry->heap, &geometry->remembered,
                    result_key(result->operation, result->a, result->b), result);
    }
    geometry->results.count = kept;
    geometry->live_bytes = kept * (sizeof(vs_result) + 2 * sizeof(vs_map_slot));
}

static void collect_sets(vs_geometry *geometry) {
    vs_heap *heap = geometry->heap;
    size_t kept = 0;
    vs__map_discard(heap, &geometry->interned);
    VS_EACH (vs_set *, each, geometry->sets) {
        vs_set *set = *each;
        if (!wanted(set)) {
            free_set(heap, set);
            continue;
        }
        set->marked = false;
        geometry->sets.items[kept++] = set;
        geometry->live_bytes += sizeof *set + range_bytes(set->dims, set->count);
        intern(geometry, set);
    }
    geometry->sets.count = kept;
}

void vs__geometry_collect(vs_geometry *geometry) {
    forget_bitmaps(geometry);
    collect_results(geometry);
    collect_sets(geometry);
    VS_SHRINK(geometry->heap, geometry->results);
    VS_SHRINK(geometry->heap, geometry->sets);
    VS_DISCARD(geometry->heap, geometry->scratch);
    geometry->new_bytes = 0;
}
