#include "derive/claims.h"

#include "derive/derive.h"
#include "exec/task.h"
#include "geometry/offsets.h"
#include "geometry/pile.h"

#include <inttypes.h>

enum { CLAIMS_AT_ONCE = 1 << 14 };

/* Parcels and letters are sequences of these. */
typedef struct group {
    int64_t piece;
    size_t count;
    vs_range runs[];
} group;

static size_t group_bytes(size_t count) { return sizeof(group) + count * sizeof(vs_range); }

vs_claims vs__claims_open(vs_stint *stint) {
    int64_t points = vs__set_volume(vs__task_points(stint->task, 0));
    size_t capacity = (size_t)VS_LEAST(points + 1, CLAIMS_AT_ONCE);
    vs_claim *first = vs__allocate(&stint->heap, capacity * sizeof *first);
    return (vs_claims){stint, first, first, first + capacity};
}

/* A counting sort, straight into the parcel. */
static void flush_few_pieces(vs_claims *claims, int64_t least, size_t span) {
    union {
        size_t count;
        vs_range *next;
    } *pieces = vs__allocate_zeroed(&claims->stint->heap, span * sizeof *pieces);
    for (const vs_claim *claim = claims->first; claim != claims->next; claim++)
        pieces[claim->piece - least].count++;
    size_t bytes = 0;
    for (size_t i = 0; i < span; i++) bytes += pieces[i].count ? group_bytes(pieces[i].count) : 0;
    group *next = vs__parcel_add(claims->stint, bytes);
    for (size_t i = 0; i < span; i++) {
        if (pieces[i].count == 0) continue;
        *next = (group){least + (int64_t)i, pieces[i].count};
        pieces[i].next = next->runs;
        next = (group *)(void *)(next->runs + next->count);
    }
    for (const vs_claim *claim = claims->first; claim != claims->next; claim++)
        *pieces[claim->piece - least].next++ = claim->run;
    vs__free(&claims->stint->heap, pieces, span * sizeof *pieces);
}

/* Few claims share a piece, so each is a group to itself. */
static void flush_many_pieces(vs_claims *claims, size_t count) {
    group *next = vs__parcel_add(claims->stint, count * group_bytes(1));
    for (const vs_claim *claim = claims->first; claim != claims->next; claim++) {
        *next = (group){claim->piece, 1};
        next->runs[0] = claim->run;
        next = (group *)(void *)(next->runs + 1);
    }
}

void vs__claims_flush(vs_claims *claims) {
    size_t count = (size_t)(claims->next - claims->first);
    if (count == 0) return;
    int64_t least = claims->first->piece, most = least;
    for (const vs_claim *claim = claims->first; claim != claims->next; claim++) {
        least = VS_LEAST(least, claim->piece);
        most = VS_MOST(most, claim->piece);
    }
    if ((size_t)(most - least) < 4 * count)
        flush_few_pieces(claims, least, (size_t)(most - least) + 1);
    else
        flush_many_pieces(claims, count);
    claims->next = claims->first;
}

void vs__claim_batch(vs_claims *claims, vs_scan *scan, const int64_t *pieces, int64_t count) {
    const int64_t *next = pieces;
    for (size_t run = 0; run < scan->run_count; run++) {
        for (int64_t at = scan->runs[run].lo, end = scan->runs[run].hi; at < end;) {
            int64_t piece = *next;
            if (piece >= count)
                vs__scan_reject(scan, (size_t)(next - pieces),
                                "but there are only %" PRId64 " pieces", count);
            int64_t length = vs__count_within(next, end - at, (vs_range){piece, piece + 1});
            if (piece >= 0) vs__claim(claims, piece, at, at + length);
            next += length;
            at += length;
        }
    }
}

void vs__claim_runs(vs_stint *stint, int64_t piece, const vs_ranges *runs) {
    if (runs->count == 0) return;
    group *all = vs__parcel_add(stint, group_bytes(runs->count));
    *all = (group){piece, runs->count};
    memcpy(all->runs, runs->items, runs->count * sizeof *runs->items);
}

/* The groups of a parcel or a letter. */
typedef struct span {
    const group *first, *end;
} span;

typedef VS_VECTOR(span) spans;

static span span_of(const void *start, size_t size) {
    return (span){start, (const void *)((const char *)start + size)};
}

static const group *after(const group *one) { return (const void *)(one->runs + one->count); }

static void post_to_holders(const vs_partition *partition, span groups, vs_letters *letters) {
    vs_heap *heap = partition->forest->heap;
    for (const group *next = groups.first; next != groups.end; next = after(next)) {
        int holder = vs__piece_holder(partition, next->piece);
        if (holder != partition->forest->rank)
            vs__append(heap, vs__letter_to(heap, letters, holder), next, group_bytes(next->count));
    }
}

/* Lower ranks' letters, this rank's parcels, and higher ranks': that keeps the runs ascending. */
static spans list_sources(const vs_forest *forest, const vs_parcels *parcels,
                          const vs_letters *letters) {
    spans all = {0};
    VS_EACH (const vs_letter, letter, *letters)
        if (letter->rank < forest->rank)
            VS_PUSH(forest->heap, all, span_of(letter->bytes.items, letter->bytes.count));
    VS_EACH (vs_parcel *, parcel, *parcels)
        VS_PUSH(forest->heap, all, span_of((*parcel)->words, (*parcel)->size));
    VS_EACH (const vs_letter, letter, *letters)
        if (letter->rank > forest->rank)
            VS_PUSH(forest->heap, all, span_of(letter->bytes.items, letter->bytes.count));
    return all;
}

/* A counting sort, into a list of just the right size for each piece from `first` that is here. */
static void collect_runs(const vs_partition *partition, const spans *sources, int64_t first,
                         vs_ranges *lists, size_t list_count) {
    vs_forest *forest = partition->forest;
    VS_EACH (const span, source, *sources)
        for (const group *next = source->first; next != source->end; next = after(next))
            if (vs__piece_holder(partition, next->piece) == forest->rank)
                lists[next->piece - first].capacity += next->count;
    for (vs_ranges *list = lists; list != lists + list_count; list++)
        if (list->capacity > 0)
            list->items = vs__allocate(forest->heap, list->capacity * sizeof(vs_range));
    VS_EACH (const span, source, *sources) {
        for (const group *next = source->first; next != source->end; next = after(next)) {
            if (vs__piece_holder(partition, next->piece) != forest->rank) continue;
            vs_ranges *list = &lists[next->piece - first];
            for (size_t i = 0; i < next->count; i++) list->items[list->count + i] = next->runs[i];
            list->count += next->count;
            forest->work++;
        }
    }
}

void vs__claims_grant(vs_net *net, vs_parcels *parcels, vs_partition *partition, bool local) {
    vs_forest *forest = partition->forest;
    vs_letters letters = {0};
    if (!local && partition->kind == VS_SPREAD) {
        VS_EACH (vs_parcel *, parcel, *parcels)
            post_to_holders(partition, span_of((*parcel)->words, (*parcel)->size), &letters);
        vs__net_exchange(net, &letters);
    }
    vs_integers pieces = {0};
    vs__pieces_to_make(partition, &pieces);
    int64_t first = pieces.count ? pieces.items[0] : 0;
    size_t list_count = pieces.count ? (size_t)(VS_LAST(pieces) - first + 1) : 0;
    vs_ranges *lists = vs__allocate_zeroed(forest->heap, list_count * sizeof *lists);
    spans sources = list_sources(forest, parcels, &letters);
    collect_runs(partition, &sources, first, lists, list_count);
    VS_DISCARD(forest->heap, sources);
    vs__letters_discard(forest->heap, &letters);
    vs__parcels_discard(forest->heap, parcels);

    const vs_region *parent = partition->parent;
    VS_EACH (int64_t, piece, pieces) {
        vs_ranges *runs = &lists[*piece - first];
        runs->count = vs__runs_merge(forest->heap, runs->items, runs->count);
        vs_set *claimed = vs__set_take_offsets(&forest->geometry, vs__frame(parent), runs);
        vs__piece_set(partition, *piece,
                      vs__set_intersect(&forest->geometry, parent->points, claimed), false);
    }
    forest->work += (int64_t)pieces.count;
    vs__free(forest->heap, lists, list_count * sizeof *lists);
    VS_DISCARD(forest->heap, pieces);
}
