/* The public calls on any partition, and the steps that all ways to make one share. */
#include "derive/derive.h"

#include <inttypes.h>

vs_partition *vs__partition_begin(vs_call *call, vs_region *parent, vs_partition_kind kind,
                                  int64_t count, vs_placement *placement) {
    if (parent->depth >= VS_MAX_NESTING)
        vs__refuse(call, VS_ERROR_LIMIT, "partitions of '%s' are nested past the limit of %d",
                   vs__root_name(parent), VS_MAX_NESTING);
    vs_partition *partition = vs__partition_create(parent, count ? kind : VS_LISTED, count);
    partition->placement = vs__placement_retain(placement);
    if (partition->kind == VS_SPREAD) partition->holders = vs__placement_retain(placement);
    return partition;
}

void vs__pieces_to_make(const vs_partition *partition, vs_integers *pieces) {
    if (partition->kind == VS_SPREAD) {
        vs__placed_here(partition->forest, partition->holders, partition->count, pieces);
        return;
    }
    pieces->count = 0;
    for (int64_t piece = 0; piece < partition->count; piece++)
        VS_PUSH(partition->forest->heap, *pieces, piece);
}

vs_placement *vs__placement_simplify(vs_forest *forest, vs_placement *placement) {
    for (int64_t piece = 0; piece < placement->count; piece++)
        if (placement->ranks[piece] != vs__placed_on(forest, NULL, placement->count, piece))
            return placement;
    vs__placement_release(forest, placement);
    return NULL;
}

bool vs__surely_disjoint(vs_partition *partition) {
    if (partition->kind == VS_LISTED && partition->forest->ranks > 1)
        vs__partition_classify(partition);
    return partition->kind == VS_GROWN ? partition->radius == 0 : partition->disjoint == VS_YES;
}

bool vs__surely_complete(vs_partition *partition) {
    if (partition->kind == VS_LISTED && partition->forest->ranks > 1)
        vs__partition_classify(partition);
    return partition->complete == VS_YES;
}

vs_status vs_partition_place(vs_partition *partition, const int *ranks) {
    vs_call call;
    VS_ENTER(call, VS_RUNTIME_OF(partition), VS_MAKES, call.status);
    vs__given_partition(&call, partition, "the partition");
    if (partition->count == 0) return vs__leave(&call);
    vs__need(&call, ranks, "the list of ranks");
    vs_placement *placement = vs__placement_create(call.forest, partition->count);
    for (int64_t piece = 0; piece < partition->count; piece++) {
        if (ranks[piece] < 0 || ranks[piece] >= call.forest->ranks)
            vs__refuse(&call, VS_ERROR_ARGUMENT,
                       "piece %" PRId64 " is placed on rank %d, but the ranks are 0 to %d", piece,
                       ranks[piece], call.forest->ranks - 1);
        placement->ranks[piece] = ranks[piece];
    }
    vs__note(&call, vs__hash(ranks, (size_t)partition->count * sizeof *ranks));
    vs__placement_release(call.forest, partition->placement);
    partition->placement = vs__placement_simplify(call.forest, placement);
    return vs__leave(&call);
}

vs_region *vs_piece(vs_partition *partition, int64_t piece) {
    vs_call call;
    VS_ENTER(call, VS_RUNTIME_OF(partition), VS_READS, NULL);
    vs__given_partition(&call, partition, "the partition");
    if (piece < 0 || piece >= partition->count)
        vs__refuse(&call, VS_ERROR_ARGUMENT,
                   "there is no piece %" PRId64 " in a partition of '%s' with %" PRId64 " pieces",
                   piece, vs__root_name(partition->parent), partition->count);
    vs__note(&call, (uint64_t)piece);
    vs__partition_publish(vs__net(call.runtime), partition, piece);
    vs_region *region = vs__piece_handle(partition, piece);
    return vs__leave(&call), region;
}

int64_t vs_partition_pieces(vs_partition *partition) {
    vs_call call;
    VS_ENTER(call, VS_RUNTIME_OF(partition), VS_LOOKS, 0);
    vs__need(&call, partition, "the partition");
    return vs__leave(&call), partition->count;
}

void vs__partition_drop(vs_call *call, vs_partition *partition) {
    size_t bytes = sizeof *partition;
    const vs_region *piece;
    for (size_t at = 0; (piece = vs__map_next(&partition->pieces, &at));)
        bytes += sizeof *piece + (piece->points ? piece->points->count * sizeof(vs_range) : 0);
    partition->destroyed = true;
    vs__partition_release(partition);
    vs__handle_destroyed(call, bytes);
}

void vs_partition_destroy(vs_partition *partition) {
    if (!partition) return;
    vs_call call;
    VS_ENTER(call, partition->forest->runtime, VS_READS, );
    vs__note(&call, partition->id);
    vs__partition_drop(&call, partition);
    vs__leave(&call);
}
