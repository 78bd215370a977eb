#include "checkpoint/dataset.h"

#include <xxhash.h>

/* A block takes up to `step` slices across `axis`, all of each later axis, and one place on each
 * earlier axis. A line is all the blocks that share those places. */
typedef struct blocking {
    int axis;
    int64_t slice, step, per_line, count; /* a slice is counted in elements */
} blocking;

static int64_t extent(const vs_box *box, int axis) { return box->hi[axis] - box->lo[axis]; }

uint64_t vs__dataset_bytes(const vs__dataset *dataset) {
    uint64_t bytes = dataset->element_size;
    for (int axis = 0; axis < dataset->bounds.dims; axis++)
        bytes *= (uint64_t)extent(&dataset->bounds, axis);
    return bytes;
}

static blocking blocking_of(const vs__dataset *dataset) {
    const vs_box *bounds = &dataset->bounds;
    blocking b = {.axis = bounds->dims - 1, .slice = 1};
    if (vs__dataset_bytes(dataset) == 0) return b;

    int64_t room = (int64_t)(VS__BLOCK_BYTES / dataset->element_size);
    if (room == 0) room = 1;
    while (b.axis > 0 && b.slice * extent(bounds, b.axis) <= room)
        b.slice *= extent(bounds, b.axis--);
    b.step = room / b.slice;
    b.count = b.per_line = (extent(bounds, b.axis) + b.step - 1) / b.step;
    for (int axis = 0; axis < b.axis; axis++) b.count *= extent(bounds, axis);
    return b;
}

int64_t vs__dataset_rounds(const vs__dataset *dataset, int ranks) {
    return (blocking_of(dataset).count + ranks - 1) / ranks;
}

vs__block vs__dataset_block(const vs__dataset *dataset, int rank, int ranks, int64_t round) {
    const vs_box *bounds = &dataset->bounds;
    const blocking b = blocking_of(dataset);
    const int64_t fewest = b.count / ranks, extra = b.count % ranks;
    vs__block block = {rank * fewest + (rank < extra ? rank : extra) + round, *bounds, 0, 0};
    if (b.count == 0 || round >= fewest + (rank < extra)) {
        block.box.hi[0] = block.box.lo[0];
        return block;
    }

    int64_t line = block.index / b.per_line, first = block.index % b.per_line * b.step;
    int64_t left = extent(bounds, b.axis) - first, slices = left < b.step ? left : b.step;
    size_t slice_bytes = (size_t)b.slice * dataset->element_size;
    block.offset = (uint64_t)(line * extent(bounds, b.axis) + first) * slice_bytes;
    block.size = (size_t)slices * slice_bytes;
    block.box.lo[b.axis] += first;
    block.box.hi[b.axis] = block.box.lo[b.axis] + slices;
    for (int axis = b.axis - 1; axis >= 0; axis--) {
        block.box.lo[axis] += line % extent(bounds, axis);
        block.box.hi[axis] = block.box.lo[axis] + 1;
        line /= extent(bounds, axis);
    }
    return block;
}

uint64_t vs__block_checksum(vs__block block, const void *bytes) {
    return block.size > 0 ? XXH3_64bits_withSeed(bytes, block.size, (uint64_t)block.index) : 0;
}
