#include "checkpoint/dataset.h"

#include "regions/formula.h"

/* A chunk takes up to `step` slices across `axis`, all of each later axis, and one place on each
 * earlier axis. A line is all the chunks that share those places. */
typedef struct chunking {
    int axis;
    int64_t slice, step, per_line, count; /* a slice is counted in elements */
} chunking;

static int64_t extent(const vs_box *box, int axis) { return box->hi[axis] - box->lo[axis]; }

uint64_t vs__dataset_bytes(const vs_dataset *dataset) {
    uint64_t bytes = dataset->element_size;
    for (int axis = 0; axis < dataset->bounds.dims; axis++)
        bytes *= (uint64_t)extent(&dataset->bounds, axis);
    return bytes;
}

static chunking chunking_of(const vs_dataset *dataset) {
    const vs_box *bounds = &dataset->bounds;
    chunking plan = {.axis = bounds->dims - 1, .slice = 1};
    if (vs__dataset_bytes(dataset) == 0) return plan;

    int64_t room = (int64_t)(VS_CHUNK_BYTES / dataset->element_size);
    if (room == 0) room = 1;
    while (plan.axis > 0 && plan.slice * extent(bounds, plan.axis) <= room)
        plan.slice *= extent(bounds, plan.axis--);
    plan.step = room / plan.slice;
    plan.count = plan.per_line = (extent(bounds, plan.axis) + plan.step - 1) / plan.step;
    for (int axis = 0; axis < plan.axis; axis++) plan.count *= extent(bounds, axis);
    return plan;
}

int64_t vs__dataset_rounds(const vs_dataset *dataset, int ranks) {
    return (chunking_of(dataset).count + ranks - 1) / ranks;
}

vs_chunk vs__dataset_chunk(const vs_dataset *dataset, int rank, int ranks, int64_t round) {
    const vs_box *bounds = &dataset->bounds;
    const chunking plan = chunking_of(dataset);
    vs_chunk chunk = {vs__share_start(plan.count, ranks, rank) + round, *bounds, 0, 0};
    if (plan.count == 0 || chunk.index >= vs__share_start(plan.count, ranks, rank + 1)) {
        chunk.box.hi[0] = chunk.box.lo[0];
        return chunk;
    }

    int64_t line = chunk.index / plan.per_line, first = chunk.index % plan.per_line * plan.step;
    int64_t left = extent(bounds, plan.axis) - first, slices = left < plan.step ? left : plan.step;
    size_t slice_bytes = (size_t)plan.slice * dataset->element_size;
    chunk.offset = (uint64_t)(line * extent(bounds, plan.axis) + first) * slice_bytes;
    chunk.size = (size_t)slices * slice_bytes;
    chunk.box.lo[plan.axis] += first;
    chunk.box.hi[plan.axis] = chunk.box.lo[plan.axis] + slices;
    for (int axis = plan.axis - 1; axis >= 0; axis--) {
        chunk.box.lo[axis] += line % extent(bounds, axis);
        chunk.box.hi[axis] = chunk.box.lo[axis] + 1;
        line /= extent(bounds, axis);
    }
    return chunk;
}

uint64_t vs__chunk_checksum(vs_chunk chunk, const void *bytes) {
    return chunk.size > 0 ? XXH3_64bits_withSeed(bytes, chunk.size, (uint64_t)chunk.index) : 0;
}

void vs__chunk_hash_begin(vs_chunk chunk, XXH3_state_t *hash) {
    XXH3_INITSTATE(hash);
    XXH3_64bits_reset_withSeed(hash, (uint64_t)chunk.index);
}
