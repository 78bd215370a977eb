#include "derive/arguments.h"

#include "geometry/offsets.h"
#include "geometry/pile.h"

#include <inttypes.h>
#include <stdio.h>

enum { POINTS_AT_ONCE = 256, POINTS_PER_LINE = 8 };

static void need_same_runtime(vs_call *call, const vs_region *region, const char *what) {
    if (region->forest != call->forest)
        vs__refuse(call, VS_ERROR_ARGUMENT, "%s, of root '%s', belongs to another runtime", what,
                   vs__root_name(region));
}

void vs__given_region(vs_call *call, const vs_region *region, const char *what) {
    vs__need(call, region, what);
    need_same_runtime(call, region, what);
    vs__note_region(call, region);
}

void vs__given_partition(vs_call *call, const vs_partition *partition, const char *what) {
    vs__need(call, partition, what);
    need_same_runtime(call, partition->parent, what);
    vs__note(call, partition->id);
}

void vs__given_field(vs_call *call, const vs_field *field, const char *what) {
    vs__need(call, field, what);
    need_same_runtime(call, field->root, what);
    vs__note(call, field->id);
}

void vs__given_piece_count(vs_call *call, int64_t pieces) {
    if (pieces < 0)
        vs__refuse(call, VS_ERROR_ARGUMENT, "the piece count %" PRId64 " is negative", pieces);
    if (pieces > VS_MAX_PIECES)
        vs__refuse(call, VS_ERROR_LIMIT, "%" PRId64 " pieces are more than the limit of %" PRId64,
                   pieces, VS_MAX_PIECES);
    vs__note(call, (uint64_t)pieces);
}

void vs__need_same_root(vs_call *call, const vs_region *a, const char *what_a, const vs_region *b,
                        const char *what_b) {
    if (a->root != b->root)
        vs__refuse(call, VS_ERROR_ARGUMENT, "%s is of root '%s', but %s is of another root, '%s'",
                   what_a, vs__root_name(a), what_b, vs__root_name(b));
}

void vs__need_field_of(vs_call *call, const vs_field *field, const vs_region *region,
                       const char *what) {
    if (field->root == region->root) return;
    char named[VS_NAME_SIZE + sizeof "field ''"];
    snprintf(named, sizeof named, "field '%s'", field->name);
    vs__need_same_root(call, field->root, named, region, what);
}

/* The listed points that are the parent's. */
static vs_set *given_set(vs_call *call, const vs_region *parent, vs_set *points) {
    vs_set *inside = vs__set_intersect(&call->forest->geometry, parent->points, points);
    vs__note(call, inside ? inside->hash : 0);
    return inside;
}

vs_set *vs__given_box(vs_call *call, const vs_region *parent, vs_box box) {
    const vs_box *frame = vs__frame(parent);
    if (box.dims != frame->dims)
        vs__refuse(call, VS_ERROR_ARGUMENT, "a box has %d dimensions, but root '%s' has %d",
                   box.dims, vs__root_name(parent), frame->dims);
    /* A box may be far larger than any set can be. */
    for (int axis = 0; axis < box.dims; axis++) {
        box.lo[axis] = VS_MOST(box.lo[axis], frame->lo[axis]);
        box.hi[axis] = VS_LEAST(box.hi[axis], frame->hi[axis]);
    }
    return given_set(call, parent, vs__set_box(&call->forest->geometry, box));
}

/* The next batch arrives while this one is piled. */
static void prefetch_batch(const int64_t *points) {
    for (uintptr_t i = 0; i < POINTS_AT_ONCE; i += POINTS_PER_LINE)
        __builtin_prefetch((const void *)((uintptr_t)points + i * sizeof *points));
}

vs_set *vs__given_points(vs_call *call, const vs_region *parent, const int64_t *points,
                         int64_t first, int64_t last) {
    const vs_box frame = *vs__frame(parent);
    if (last > first) vs__need(call, points, "the list of points");
    vs_pile pile = {.heap = call->forest->heap,
                    .limit = vs__set_volume(parent->root->points),
                    .expected = (size_t)(last - first)};
    for (int64_t offsets[POINTS_AT_ONCE]; first < last; first += POINTS_AT_ONCE) {
        size_t count = (size_t)VS_LEAST(last - first, POINTS_AT_ONCE);
        size_t good = vs__offsets_of(&frame, points + first * frame.dims, count, offsets);
        int64_t bad = first + (int64_t)good;
        if (good < count)
            vs__refuse(call, VS_ERROR_ARGUMENT,
                       "point %s, number %" PRId64 " in the list, is outside root '%s', %s",
                       vs__point_text(points + bad * frame.dims, frame.dims).text, bad,
                       vs__root_name(parent), vs__box_text(&frame).text);
        prefetch_batch(points + (first + (int64_t)count) * frame.dims);
        vs__pile_add(&pile, offsets, count);
    }
    vs_ranges runs = vs__pile_runs(&pile);
    return given_set(call, parent, vs__set_take_offsets(&call->forest->geometry, &frame, &runs));
}
