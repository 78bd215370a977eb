#include "data/route.h"

#include "derive/derive.h"
#include "derive/scan.h"
#include "exec/task.h"
#include "geometry/sort.h"

#include <inttypes.h>

enum { SCAN_RADIX = 4, KEY_BLOCK = 32 };

typedef struct sorting {
    const vs_route *route;
    const vs_field *key;
} sorting;

/* A key, and how often or where it occurs. */
typedef struct keyed {
    int64_t key, value;
} keyed;

const vs_stretch *vs__route_stretch(const vs_route *route, const vs_stint *stint) {
    return route->stretches.items + vs__local_task(stint->task->shape, stint->task->piece);
}

/* Returns the smallest range that holds them. */
static vs_range read_keys(vs_stint *stint, const sorting *job, uint32_t *restrict keys) {
    int64_t pieces = job->route->to->count;
    int32_t least = INT32_MAX, most = -1;
    for (vs_scan *scan = vs__scan(stint, job->key); vs__scan_next(scan); keys += scan->count) {
        const int64_t *values = scan->values;
        size_t count = scan->count, good = 0;
        if (values[0] >= 0 && values[0] < pieces)
            good = (size_t)vs__count_within(values, (int64_t)count, (vs_range){0, pieces});
        if (good < count)
            vs__scan_reject(scan, good, "but keys must be from 0 to %" PRId64, pieces - 1);
        for (size_t i = 0; i < count; i++) {
            least = VS_LEAST(least, (int32_t)values[i]);
            most = VS_MOST(most, (int32_t)values[i]);
            keys[i] = (uint32_t)values[i];
        }
    }
    return (vs_range){least, most + 1};
}

/* Counted one by one, equal keys would each wait for the one before. */
static inline bool is_uniform(const uint32_t *keys, size_t left) {
    if (left < KEY_BLOCK || keys[0] != keys[KEY_BLOCK - 1]) return false;
    uint32_t strays = 0;
    for (size_t i = 0; i < KEY_BLOCK; i++) strays |= keys[i] ^ keys[0];
    return strays == 0;
}

/* Both ways to sort turn keys into slots, and leave a parcel of keys and their counts. */
static void sort_by_counting(vs_stint *stint, uint32_t *keys, size_t count, vs_range span) {
    size_t width = (size_t)(span.hi - span.lo), distinct = 0;
    uint32_t *next = vs__allocate_zeroed(&stint->heap, width * sizeof *next), slot = 0;
    for (size_t first = 0; first < count; first += KEY_BLOCK) {
        if (is_uniform(keys + first, count - first))
            next[keys[first] - span.lo] += KEY_BLOCK;
        else
            for (size_t i = first; i < VS_LEAST(first + KEY_BLOCK, count); i++)
                next[keys[i] - span.lo]++;
    }
    for (size_t i = 0; i < width; i++) distinct += next[i] > 0;
    keyed *tally = vs__parcel_add(stint, distinct * sizeof *tally);
    for (size_t i = 0; i < width; i++) {
        if (next[i] == 0) continue;
        *tally = (keyed){span.lo + (int64_t)i, next[i]};
        next[i] = slot;
        slot += (uint32_t)tally++->value;
    }
    for (size_t first = 0; first < count; first += KEY_BLOCK) {
        if (is_uniform(keys + first, count - first)) {
            slot = next[keys[first] - span.lo] += KEY_BLOCK;
            for (uint32_t i = 0; i < KEY_BLOCK; i++) keys[first + i] = slot - KEY_BLOCK + i;
        } else {
            for (size_t i = first; i < VS_LEAST(first + KEY_BLOCK, count); i++)
                keys[i] = next[keys[i] - span.lo]++;
        }
    }
}

static void sort_by_radix(vs_stint *stint, uint32_t *keys, size_t count) {
    keyed *sorted = vs__allocate(&stint->heap, count * sizeof *sorted);
    for (size_t i = 0; i < count; i++) sorted[i] = (keyed){keys[i], (int64_t)i};
    vs__sort_records(&stint->heap, sorted, count, sizeof *sorted);
    size_t distinct = 0;
    for (size_t i = 0; i < count; i++) {
        keys[sorted[i].value] = (uint32_t)i;
        if (i == 0 || sorted[i].key != sorted[distinct - 1].key)
            sorted[distinct++] = (keyed){sorted[i].key, 0};
        sorted[distinct - 1].value++;
    }
    memcpy(vs__parcel_add(stint, distinct * sizeof *sorted), sorted, distinct * sizeof *sorted);
}

static void sort_stretch(vs_stint *stint) {
    const sorting *job = stint->context;
    size_t count = (size_t)vs__set_volume(vs__task_points(stint->task, 0));
    if (count == 0) return;
    uint32_t *keys = job->route->slots.items + vs__route_stretch(job->route, stint)->slot;
    vs_range span = read_keys(stint, job, keys);
    if ((size_t)(span.hi - span.lo) <= 4 * count)
        sort_by_counting(stint, keys, count, span);
    else
        sort_by_radix(stint, keys, count);
}

static void list_stretches(vs_forest *forest, vs_route *route) {
    vs_partition *from = route->from;
    vs_integers pieces = {0};
    int64_t slot = 0;
    vs__placed_here(forest, from->placement, from->count, &pieces);
    VS_EACH (int64_t, piece, pieces) {
        const vs_set *points = vs__piece(from, *piece)->points;
        vs_stretch stretch = {.piece = *piece, .slot = slot};
        if (points)
            stretch.position =
                vs__set_position(&forest->geometry, from->parent->points, &points->bounds->lo);
        VS_PUSH(forest->heap, route->stretches, stretch);
        slot += vs__set_volume(points);
    }
    VS_DISCARD(forest->heap, pieces);
    VS_RESERVE(forest->heap, route->slots, (size_t)slot);
    route->slots.count = (size_t)slot;
}

static void list_batches(vs_heap *heap, vs_route *route, const vs_parcels *parcels) {
    vs_stretch *stretch = route->stretches.items;
    VS_EACH (vs_parcel *, parcel, *parcels) {
        const keyed *tallies = (const keyed *)(const void *)(*parcel)->words;
        while (stretch->piece != (*parcel)->piece) stretch++;
        stretch->first_batch = route->batches.count;
        int64_t slot = stretch->slot;
        for (size_t i = 0; i < (*parcel)->size / sizeof *tallies; slot += tallies[i++].value)
            VS_PUSH(heap, route->batches, (vs_batch){tallies[i].key, tallies[i].value, slot, 0});
        stretch->last_batch = route->batches.count;
    }
}

/* A batch, as its key's holder sees it. `order` is its stretch's position, and then its key. */
typedef struct request {
    int64_t order, count;
    uint64_t batch;
    int32_t key, rank;
} request;

typedef VS_VECTOR(request) requests;

/* Leaves this rank with the batches of its own keys, from all ranks, in their final order. */
static void gather_requests(vs_net *net, const vs_route *route, requests *all) {
    vs_forest *forest = route->to->forest;
    vs_letters letters = {0};
    VS_EACH (vs_stretch, stretch, route->stretches) {
        for (size_t i = stretch->first_batch; i < stretch->last_batch; i++) {
            const vs_batch *batch = route->batches.items + i;
            request next = {stretch->position, batch->count, i, (int32_t)batch->key, forest->rank};
            int holder = vs__placed_on(forest, NULL, route->to->count, batch->key);
            if (holder == forest->rank)
                VS_PUSH(forest->heap, *all, next);
            else
                vs__append(forest->heap, vs__letter_to(forest->heap, &letters, holder), &next,
                           sizeof next);
        }
    }
    vs__net_exchange(net, &letters);
    VS_EACH (vs_letter, letter, letters)
        for (size_t i = 0; i < letter->bytes.count / sizeof(request); i++)
            VS_PUSH(forest->heap, *all, ((request *)(void *)letter->bytes.items)[i]);
    vs__letters_discard(forest->heap, &letters);
    vs__sort_records(forest->heap, all->items, all->count, sizeof(request));
    VS_EACH (request, each, *all) each->order = each->key;
    vs__sort_records(forest->heap, all->items, all->count, sizeof(request));
}

/* The sum of the lower ranks' values. Each round multiplies the number of ranks summed. */
static int64_t sum_before(vs_net *net, const vs_forest *forest, int64_t own) {
    int64_t sum = own;
    vs_letters letters = {0};
    for (int stride = 1; stride < forest->ranks; stride *= SCAN_RADIX) {
        for (int hop = 1; hop < SCAN_RADIX && forest->rank + hop * stride < forest->ranks; hop++)
            vs__append(forest->heap,
                       vs__letter_to(forest->heap, &letters, forest->rank + hop * stride), &sum,
                       sizeof sum);
        vs__net_exchange(net, &letters);
        VS_EACH (vs_letter, letter, letters) sum += *(int64_t *)(void *)letter->bytes.items;
        vs__letters_discard(forest->heap, &letters);
    }
    return sum - own;
}

static void set_pieces(vs_partition *to, const requests *all, int64_t position) {
    vs_forest *forest = to->forest;
    vs_integers keys = {0};
    size_t next = 0;
    vs__pieces_to_make(to, &keys);
    VS_EACH (int64_t, key, keys) {
        int64_t start = position;
        while (next < all->count && all->items[next].key == *key)
            position += all->items[next++].count;
        vs__piece_set(to, *key,
                      vs__set_slice(&forest->geometry, to->parent->points, start, position), false);
    }
    forest->work += (int64_t)(keys.count + all->count);
    VS_DISCARD(forest->heap, keys);
}

static void answer_requests(vs_net *net, vs_route *route, const requests *all, int64_t position) {
    vs_forest *forest = route->to->forest;
    vs_letters letters = {0};
    VS_EACH (request, each, *all) {
        int64_t answer[] = {(int64_t)each->batch, position};
        if (each->rank == forest->rank)
            route->batches.items[each->batch].position = position;
        else
            vs__append(forest->heap, vs__letter_to(forest->heap, &letters, each->rank), answer,
                       sizeof answer);
        position += each->count;
    }
    vs__net_exchange(net, &letters);
    VS_EACH (vs_letter, letter, letters) {
        const int64_t *answers = (const int64_t *)(const void *)letter->bytes.items;
        for (size_t i = 0; i < letter->bytes.count / sizeof *answers; i += 2)
            route->batches.items[answers[i]].position = answers[i + 1];
    }
    vs__letters_discard(forest->heap, &letters);
}

void vs__route_find(vs_call *call, vs_route *route, const vs_clause *uses, int use_count) {
    vs_forest *forest = call->forest;
    vs_net *net = vs__net(call->runtime);
    vs_parcels tallies = {0};
    list_stretches(forest, route);
    vs__job_run(call, sort_stretch, &(sorting){route, uses->as.use.field}, uses, use_count,
                &tallies);
    list_batches(forest->heap, route, &tallies);
    vs__parcels_discard(forest->heap, &tallies);

    requests all = {0};
    int64_t total = 0;
    gather_requests(net, route, &all);
    VS_EACH (request, each, all) total += each->count;
    int64_t position = sum_before(net, forest, total);
    set_pieces(route->to, &all, position);
    answer_requests(net, route, &all, position);
    VS_DISCARD(forest->heap, all);
}

void vs__route_discard(vs_heap *heap, vs_route *route) {
    VS_DISCARD(heap, route->stretches);
    VS_DISCARD(heap, route->batches);
    VS_DISCARD(heap, route->slots);
}
