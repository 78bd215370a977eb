/* Copying the n-th point of one place to the n-th of another. */
#include "data/where.h"
#include "derive/derive.h"
#include "geometry/order.h"
#include "launch/launch.h"

#include <inttypes.h>
#include <stdlib.h>

enum { TARGET, SOURCE };

/* Where a walk over a set's elements in memory has got to. */
typedef struct cursor {
    const vs_memory *memory;
    vs_rows row;
    char *next;
    size_t left; /* bytes of the row */
} cursor;

static inline bool refill(cursor *walk) {
    if (walk->left > 0) return true;
    if (!vs__next_row(&walk->row)) return false;
    walk->next = vs__memory_at(walk->memory, walk->row.start, walk->row.set->dims);
    walk->left = (size_t)walk->row.length * walk->memory->size;
    return true;
}

static void copy_rows(cursor to, cursor from) {
    while (refill(&to) && refill(&from)) {
        size_t bytes = VS_LEAST(to.left, from.left);
        if (bytes == sizeof(int64_t))
            memcpy(to.next, from.next, sizeof(int64_t));
        else
            memcpy(to.next, from.next, bytes);
        to.next += bytes;
        to.left -= bytes;
        from.next += bytes;
        from.left -= bytes;
    }
}

/* Both sets are flattened. */
__attribute__((always_inline)) static inline void copy_each(const vs_memory *target,
                                                            const vs_set *to,
                                                            const vs_memory *source,
                                                            const vs_set *from, size_t size) {
    char *out = vs__memory_at(target, &to->bounds->lo, 1);
    const char *in = vs__memory_at(source, &from->bounds->lo, 1);
    const uint32_t *out_offsets = vs__set_flat_list(to), *in_offsets = vs__set_flat_list(from);
    for (int64_t i = 0, count = to->volume; i < count; i++)
        memcpy(out + out_offsets[i] * size, in + in_offsets[i] * size, size);
}

static int copy(vs_task *task) {
    const vs_set *to = vs__task_points(task, TARGET), *from = vs__task_points(task, SOURCE);
    if (!to) return 0;
    const vs_memory *target = vs__task_memory(task, TARGET),
                    *source = vs__task_memory(task, SOURCE);
    char *dense_target = vs__contiguous(target, to), *dense_source = vs__contiguous(source, from);
    size_t bytes = (size_t)to->volume * target->size;
    bool flat = vs__set_flat_list(to) && vs__set_flat_list(from);
    if (dense_target && dense_source) {
        memmove(dense_target, dense_source, bytes);
    } else if (target->data == source->data &&
               vs__ranges_meet(to->bounds, from->bounds, to->dims)) {
        void *saved = malloc(bytes);
        if (!saved) vs__task_abort(task, VS_ERROR_MEMORY, "out of memory for %zu bytes", bytes);
        vs__pack(source, from, saved);
        vs__unpack(target, to, saved);
        free(saved);
    } else if (dense_target) {
        vs__pack(source, from, dense_target);
    } else if (dense_source) {
        vs__unpack(target, to, dense_source);
    } else if (flat && target->size == sizeof(int64_t)) {
        copy_each(target, to, source, from, sizeof(int64_t));
    } else if (flat && target->size == sizeof(int32_t)) {
        copy_each(target, to, source, from, sizeof(int32_t));
    } else {
        copy_rows((cursor){.memory = target, .row = vs__rows(to)},
                  (cursor){.memory = source, .row = vs__rows(from)});
    }
    return 0;
}

static int64_t size_at(vs_where where, int64_t piece) {
    return vs__set_volume(
        (where.region ? where.region : vs__piece(where.partition, piece))->points);
}

/* A region is like any partition whose pieces all have its size. Ids never reach such numbers. */
static uint64_t sizes_of(vs_where where) {
    return where.partition ? where.partition->sizes : ~(uint64_t)size_at(where, 0);
}

static bool sized_alike(vs_where to, vs_where from) {
    const vs_partition *a = to.partition, *b = from.partition;
    return sizes_of(to) == sizes_of(from) ||
           (a && b && a->kind == VS_EQUAL && b->kind == VS_EQUAL &&
            vs__set_volume(a->parent->points) == vs__set_volume(b->parent->points));
}

/* Each rank looks at the pieces that it will copy. */
static void check_piece_sizes(vs_call *call, vs_where to, vs_where from) {
    vs_partition *first = to.partition ? to.partition : from.partition;
    vs_integers pieces = {0};
    vs_failure failure = {.status = VS_OK};
    vs__partition_fetch(vs__net(call->runtime), first, first->placement);
    if (from.partition)
        vs__partition_fetch(vs__net(call->runtime), from.partition, first->placement);
    vs__placed_here(call->forest, first->placement, first->count, &pieces);
    VS_EACH (int64_t, piece, pieces) {
        if (size_at(to, *piece) == size_at(from, *piece)) continue;
        vs__describe(&failure, VS_ERROR_ARGUMENT,
                     "%s: in piece %" PRId64 " the target has %" PRId64
                     " points, but the source has %" PRId64,
                     call->name, *piece, size_at(to, *piece), size_at(from, *piece));
        failure.piece = *piece;
        break;
    }
    VS_DISCARD(call->forest->heap, pieces);
    vs__agree(call, &failure);
}

static void check_sizes(vs_call *call, vs_where to, vs_where from) {
    if (to.region && from.region) {
        if (size_at(to, 0) != size_at(from, 0))
            vs__refuse(call, VS_ERROR_ARGUMENT,
                       "the target has %" PRId64 " points, but the source has %" PRId64,
                       size_at(to, 0), size_at(from, 0));
        return;
    }
    if (to.partition && from.partition && to.partition->count != from.partition->count)
        vs__refuse(call, VS_ERROR_ARGUMENT,
                   "the target has %" PRId64 " pieces, but the source has %" PRId64,
                   to.partition->count, from.partition->count);
    if (sized_alike(to, from)) return;
    check_piece_sizes(call, to, from);
    /* Remembered, so that a loop checks once. */
    uint64_t sizes = VS_MOST(sizes_of(to), sizes_of(from));
    if (to.partition) to.partition->sizes = sizes;
    if (from.partition) from.partition->sizes = sizes;
}

static bool may_overlap(vs_geometry *geometry, vs_where to, vs_where from) {
    const vs_region *a = to.region ? to.region : to.partition->parent;
    const vs_region *b = from.region ? from.region : from.partition->parent;
    return vs__sets_meet(geometry, a->points, b->points);
}

vs_status vs_copy(vs_field *target, vs_where to, vs_field *source, vs_where from) {
    vs_call call;
    vs__abandon_after_error(&target, 1);
    VS_ENTER(call, vs__runtime_of_use(target ? target : source, to), VS_LAUNCHES, call.status);
    vs__given_use(&call, target, "the target field", to);
    vs__given_use(&call, source, "the source field", from);
    if (target->type != source->type || target->size != source->size)
        vs__refuse(&call, VS_ERROR_ARGUMENT,
                   "the element types differ: '%s' holds %s (%zu bytes), and '%s' %s (%zu bytes)",
                   target->name, vs__type_name(target->type), target->size, source->name,
                   vs__type_name(source->type), source->size);
    check_sizes(&call, to, from);
    vs__flatten_where(to);
    vs__flatten_where(from);
    bool in_place = target == source && may_overlap(&call.forest->geometry, to, from);
    vs_clause clauses[] = {
        [TARGET] = vs_use(in_place ? VS_READ_WRITE : VS_WRITE, target, to, VS_NO_OPERATOR),
        [SOURCE] = vs_use(VS_READ, source, from, VS_NO_OPERATOR)};
    vs__launch(&call,
               &(vs_launch_info){sizeof(vs_launch_info), copy, "vs_copy", NULL, 0, 2, clauses},
               NULL);
    return vs__leave(&call);
}
