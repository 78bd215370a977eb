#include "directory/pieces.h"

#include "geometry/sort.h"

void vs__post_piece(vs_forest *forest, vs_letters *letters, int rank, int64_t number,
                    const vs_set *points) {
    vs_bytes *bytes = vs__letter_to(forest->heap, letters, rank);
    vs__append(forest->heap, bytes, &number, sizeof number);
    vs__set_write(forest->heap, bytes, points);
    forest->work++;
}

static void read_fragments(vs_forest *forest, const vs_bytes *bytes, vs_fragments *arrived) {
    for (const char *cursor = bytes->items; cursor != bytes->items + bytes->count;) {
        vs_fragment next;
        vs__take(&cursor, &next.number, sizeof next.number);
        next.points = vs__set_read(&forest->geometry, &cursor);
        VS_PUSH(forest->heap, *arrived, next);
        forest->work++;
    }
}

void vs__deliver_fragments(vs_net *net, vs_forest *forest, vs_letters *letters,
                           vs_fragments *arrived) {
    vs__net_exchange(net, letters);
    VS_EACH (vs_letter, letter, *letters) read_fragments(forest, &letter->bytes, arrived);
    vs__letters_discard(forest->heap, letters);
    vs__sort_records(forest->heap, arrived->items, arrived->count, sizeof(vs_fragment));
}

void vs__deliver_pieces(vs_net *net, vs_letters *letters, vs_partition *partition, bool partial) {
    vs_forest *forest = partition->forest;
    vs_fragments arrived = {0};
    vs__deliver_fragments(net, forest, letters, &arrived);
    vs_sets sets = {0};
    for (size_t i = 0; i < arrived.count;) {
        int64_t piece = arrived.items[i].number;
        const vs_region *old = vs__map_get(&partition->pieces, (uint64_t)piece);
        sets.count = 0;
        if (old && partial) VS_PUSH(forest->heap, sets, old->points);
        for (; i < arrived.count && arrived.items[i].number == piece; i++)
            VS_PUSH(forest->heap, sets, arrived.items[i].points);
        if (old && !old->partial) continue;
        vs__piece_set(partition, piece, vs__set_merge(&forest->geometry, sets.items, sets.count),
                      partial);
    }
    VS_DISCARD(forest->heap, sets);
    VS_DISCARD(forest->heap, arrived);
}
