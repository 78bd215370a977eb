#include "regions/placement.h"

static size_t placement_bytes(int64_t count) {
    return sizeof(vs_placement) + (size_t)count * sizeof(int);
}

vs_placement *vs__placement_create(vs_forest *forest, int64_t count) {
    vs_placement *placement = vs__allocate(forest->heap, placement_bytes(count));
    *placement = (vs_placement){.references = 1, .id = ++forest->last_id, .count = count};
    return placement;
}

vs_placement *vs__placement_retain(vs_placement *placement) {
    if (placement) placement->references++;
    return placement;
}

void vs__placement_release(vs_forest *forest, vs_placement *placement) {
    if (placement && --placement->references == 0)
        vs__free(forest->heap, placement, placement_bytes(placement->count));
}

static int64_t block_start(const vs_forest *forest, int64_t count, int rank) {
    return (rank * count + forest->ranks - 1) / forest->ranks;
}

void vs__placed_here(const vs_forest *forest, const vs_placement *placement, int64_t count,
                     vs_integers *pieces) {
    int64_t first = placement ? 0 : block_start(forest, count, forest->rank);
    int64_t last = placement ? count : block_start(forest, count, forest->rank + 1);
    pieces->count = 0;
    for (int64_t piece = first; piece < last; piece++)
        if (!placement || placement->ranks[piece] == forest->rank)
            VS_PUSH(forest->heap, *pieces, piece);
}
