#include "directory/pieces.h"

/* Gives every rank every piece. */
static void make_listed(vs_net *net, vs_partition *partition) {
    vs_forest *forest = partition->forest;
    vs_integers held = {0};
    vs_letters letters = {0};
    vs__placed_here(forest, partition->holders, partition->count, &held);
    VS_EACH (int64_t, piece, held)
        for (int rank = 0; rank < forest->ranks; rank++)
            if (rank != forest->rank)
                vs__post_piece(forest, &letters, rank, *piece,
                               vs__piece(partition, *piece)->points);
    VS_DISCARD(forest->heap, held);
    vs__deliver_pieces(net, &letters, partition, false);
    vs__set_assign(&partition->known, partition->parent->root->points);
    partition->kind = VS_LISTED;
}

void vs__partition_learn(vs_net *net, vs_partition *partition, vs_set *points) {
    (void)points;
    if (partition->kind == VS_SPREAD) make_listed(net, partition);
}

void vs__partition_fetch(vs_net *net, vs_partition *partition, vs_placement *placement) {
    if (partition->kind != VS_SPREAD || placement == partition->holders) return;
    vs_forest *forest = partition->forest;
    uint64_t id = placement ? placement->id : 0;
    VS_EACH (uint64_t, fetched, partition->fetched)
        if (*fetched == id) return;

    vs_integers held = {0};
    vs_letters letters = {0};
    vs__placed_here(forest, partition->holders, partition->count, &held);
    VS_EACH (int64_t, piece, held) {
        int rank = vs__placed_on(forest, placement, partition->count, *piece);
        if (rank != forest->rank)
            vs__post_piece(forest, &letters, rank, *piece, vs__piece(partition, *piece)->points);
    }
    VS_DISCARD(forest->heap, held);
    vs__deliver_pieces(net, &letters, partition, false);
    VS_PUSH(forest->heap, partition->fetched, id);
}

vs_region *vs__partition_publish(vs_net *net, vs_partition *partition, int64_t piece) {
    if (partition->kind == VS_SPREAD) make_listed(net, partition);
    return vs__piece(partition, piece);
}

void vs__partition_settle(vs_net *net, vs_partition *partition) {
    if (partition->disjoint && partition->complete) return;
    if (partition->kind == VS_SPREAD) make_listed(net, partition);
    vs__partition_classify(partition);
}
