/* Partitions that the caller describes: by a formula, or piece by piece. */
#include "derive/derive.h"

#include <inttypes.h>

static vs_partition *begin(vs_call *call, vs_region *parent, vs_partition_kind kind,
                           int64_t pieces) {
    vs__given_region(call, parent, "the parent");
    vs__given_piece_count(call, pieces);
    return vs__partition_begin(call, parent, kind, pieces, NULL);
}

vs_partition *vs_partition_equal(vs_region *parent, int64_t pieces) {
    vs_call call;
    VS_ENTER(call, VS_RUNTIME_OF(parent), VS_MAKES, NULL);
    vs_partition *partition = begin(&call, parent, VS_EQUAL, pieces);
    return vs__leave(&call), partition;
}

static int64_t count_tiles(vs_call *call, const int64_t *counts, int dims) {
    int64_t pieces = 1;
    for (int axis = 0; axis < dims; axis++) {
        vs__given_piece_count(call, counts[axis]);
        if (__builtin_mul_overflow(pieces, counts[axis], &pieces)) pieces = INT64_MAX;
    }
    if (pieces > VS_MAX_PIECES)
        vs__refuse(call, VS_ERROR_LIMIT, "%s tiles are more than the limit of %" PRId64 " pieces",
                   vs__point_text(counts, dims).text, VS_MAX_PIECES);
    return pieces;
}

vs_partition *vs_partition_tiles(vs_region *parent, const int64_t *counts) {
    vs_call call;
    VS_ENTER(call, VS_RUNTIME_OF(parent), VS_MAKES, NULL);
    vs__need(&call, parent, "the parent");
    vs__need(&call, counts, "the list of counts");
    vs_partition *partition =
        begin(&call, parent, VS_TILES, count_tiles(&call, counts, parent->dims));
    memcpy(partition->tiles, counts, (size_t)parent->dims * sizeof *counts);
    return vs__leave(&call), partition;
}

vs_partition *vs_partition_boxes(vs_region *parent, const vs_box *boxes, int64_t pieces) {
    vs_call call;
    VS_ENTER(call, VS_RUNTIME_OF(parent), VS_MAKES, NULL);
    vs_partition *partition = begin(&call, parent, VS_LISTED, pieces);
    if (pieces > 0) vs__need(&call, boxes, "the list of boxes");
    for (int64_t piece = 0; piece < pieces; piece++)
        vs__piece_set(partition, piece, vs__given_box(&call, parent, boxes[piece]), false);
    return vs__leave(&call), partition;
}

static void check_starts(vs_call *call, const int64_t *starts, int64_t pieces) {
    vs__need(call, starts, "the list of starts");
    if (starts[0] < 0)
        vs__refuse(call, VS_ERROR_ARGUMENT, "starts[0] is negative: %" PRId64, starts[0]);
    for (int64_t piece = 1; piece <= pieces; piece++)
        if (starts[piece] < starts[piece - 1])
            vs__refuse(call, VS_ERROR_ARGUMENT,
                       "starts[%" PRId64 "] is %" PRId64 ", less than the %" PRId64 " before it",
                       piece, starts[piece], starts[piece - 1]);
}

vs_partition *vs_partition_points(vs_region *parent, const int64_t *points, const int64_t *starts,
                                  int64_t pieces) {
    vs_call call;
    VS_ENTER(call, VS_RUNTIME_OF(parent), VS_MAKES, NULL);
    vs_partition *partition = begin(&call, parent, VS_LISTED, pieces);
    if (pieces > 0) check_starts(&call, starts, pieces);
    for (int64_t piece = 0; piece < pieces; piece++)
        vs__piece_set(partition, piece,
                      vs__given_points(&call, parent, points, starts[piece], starts[piece + 1]),
                      false);
    return vs__leave(&call), partition;
}
