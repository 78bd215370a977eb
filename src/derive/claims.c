#include "derive/claims.h"

#include "derive/derive.h"
#include "exec/task.h"
#include "geometry/offsets.h"
#include "geometry/sort.h"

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

typedef struct listed_group {
    int64_t piece;
    group *group;
} listed_group;

typedef VS_VECTOR(listed_group) groups;

/* Lists the groups that are this rank's, and puts the others in letters. */
static void sort_out(const vs_partition *partition, void *bytes, size_t size, groups *mine,
                     vs_letters *letters) {
    vs_forest *forest = partition->forest;
    for (char *cursor = bytes; cursor != (char *)bytes + size;) {
        group *next = (group *)(void *)cursor;
        int holder = vs__placed_on(forest, partition->holders, partition->count, next->piece);
        if (holder == forest->rank)
            VS_PUSH(forest->heap, *mine, (listed_group){next->piece, next});
        else
            vs__append(forest->heap, vs__letter_to(forest->heap, letters, holder), next,
                       group_bytes(next->count));
        cursor += group_bytes(next->count);
    }
}

/* Lists the letters' groups around this rank's own, which keeps each piece's runs ascending. */
static void receive(const vs_partition *partition, vs_letters *letters, groups *mine) {
    vs_heap *heap = partition->forest->heap;
    groups all = {0};
    VS_EACH (vs_letter, letter, *letters)
        if (letter->rank < partition->forest->rank)
            sort_out(partition, letter->bytes.items, letter->bytes.count, &all, NULL);
    VS_EACH (listed_group, own, *mine) VS_PUSH(heap, all, *own);
    VS_EACH (vs_letter, letter, *letters)
        if (letter->rank > partition->forest->rank)
            sort_out(partition, letter->bytes.items, letter->bytes.count, &all, NULL);
    VS_DISCARD(heap, *mine);
    *mine = all;
}

static vs_set *join(const vs_region *parent, const listed_group *first, size_t count,
                    vs_ranges *joined) {
    vs_geometry *geometry = &parent->forest->geometry;
    if (count == 1)
        return vs__set_from_offsets(geometry, vs__frame(parent), first->group->runs,
                                    first->group->count);
    joined->count = 0;
    for (const listed_group *next = first; next != first + count; next++) {
        VS_RESERVE(geometry->heap, *joined, next->group->count);
        memcpy(joined->items + joined->count, next->group->runs,
               next->group->count * sizeof(vs_range));
        joined->count += next->group->count;
    }
    return vs__set_from_offsets(geometry, vs__frame(parent), joined->items, joined->count);
}

static void set_pieces(vs_partition *partition, const groups *mine) {
    vs_forest *forest = partition->forest;
    vs_integers pieces = {0};
    vs_ranges joined = {0};
    size_t last = 0;
    vs__pieces_to_make(partition, &pieces);
    VS_EACH (int64_t, piece, pieces) {
        size_t first = last;
        while (last < mine->count && mine->items[last].piece == *piece) last++;
        vs_set *claimed = last > first
                              ? join(partition->parent, mine->items + first, last - first, &joined)
                              : NULL;
        vs__piece_set(partition, *piece,
                      vs__set_intersect(&forest->geometry, partition->parent->points, claimed),
                      false);
    }
    forest->work += (int64_t)(pieces.count + mine->count);
    VS_DISCARD(forest->heap, joined);
    VS_DISCARD(forest->heap, pieces);
}

void vs__claims_grant(vs_net *net, vs_parcels *parcels, vs_partition *partition, bool local) {
    vs_heap *heap = partition->forest->heap;
    groups mine = {0};
    vs_letters letters = {0};
    VS_EACH (vs_parcel *, parcel, *parcels)
        sort_out(partition, (*parcel)->words, (*parcel)->size, &mine, &letters);
    if (!local && partition->kind == VS_SPREAD) {
        vs__net_exchange(net, &letters);
        receive(partition, &letters, &mine);
    }
    vs__sort_records(heap, mine.items, mine.count, sizeof *mine.items);
    set_pieces(partition, &mine);
    VS_DISCARD(heap, mine);
    vs__letters_discard(heap, &letters);
    vs__parcels_discard(heap, parcels);
}
