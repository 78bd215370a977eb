/* Import and export: between a field and each rank's own array. */
#include "data/where.h"
#include "derive/derive.h"
#include "derive/job.h"
#include "geometry/order.h"
#include "launch/launch.h"

typedef struct transfer {
    vs_clause_kind privilege; /* on the field: VS_WRITE to import, VS_READ to export */
    vs_box box;
    char *array;
    int64_t strides[VS_MAX_DIMS];
} transfer;

/* What all ranks' boxes come to. */
typedef struct census {
    int64_t givers, refusals;
    bool varied;    /* two of them gave different boxes */
    int first_rank; /* the lowest that gave points */
    vs_range first[VS_MAX_DIMS], hull[VS_MAX_DIMS];
} census;

__attribute__((always_inline)) static inline void move_elements(char *to, int64_t to_step,
                                                                const char *from, int64_t from_step,
                                                                int64_t count, size_t size) {
    for (int64_t i = 0; i < count; i++) memcpy(to + i * to_step, from + i * from_step, size);
}

static inline void move_row(char *to, int64_t to_step, const char *from, int64_t from_step,
                            int64_t count, size_t size) {
    if (to_step == from_step && count > 1)
        memcpy(to, from, (size_t)count * size);
    else if (size == sizeof(int64_t))
        move_elements(to, to_step, from, from_step, count, sizeof(int64_t));
    else if (size == sizeof(int32_t))
        move_elements(to, to_step, from, from_step, count, sizeof(int32_t));
    else
        move_elements(to, to_step, from, from_step, count, size);
}

static void move_rows(vs_stint *stint) {
    const transfer *job = stint->context;
    const vs_memory *memory = vs__task_memory(stint->task, 0);
    int dims = job->box.dims;
    for (vs_rows row = vs__rows(vs__task_points(stint->task, 0)); vs__next_row(&row);) {
        char *inside = vs__memory_at(memory, row.start, dims), *outside = job->array;
        for (int axis = 0; axis < dims; axis++)
            outside += (row.start[axis] - job->box.lo[axis]) * job->strides[axis];
        int64_t inner_step = (int64_t)memory->size, outer_step = job->strides[dims - 1];
        if (job->privilege == VS_READ)
            move_row(outside, outer_step, inside, inner_step, row.length, memory->size);
        else
            move_row(inside, inner_step, outside, outer_step, row.length, memory->size);
    }
}

/* Only this rank sees its box, so a bad one is described and not yet raised. */
static vs_set *own_points(const vs_call *call, const vs_field *field, const transfer *job,
                          vs_failure *failure) {
    const vs_box *box = &job->box, *frame = vs__frame(field->root);
    if (box->dims != frame->dims) {
        vs__describe(failure, VS_ERROR_ARGUMENT, "%s: the box has %d dimensions, but '%s' has %d",
                     call->name, box->dims, vs__root_name(field->root), frame->dims);
        return NULL;
    }
    bool inside = true;
    for (int axis = 0; axis < box->dims; axis++) {
        if (box->hi[axis] <= box->lo[axis]) return NULL;
        inside &= box->lo[axis] >= frame->lo[axis] && box->hi[axis] <= frame->hi[axis];
    }
    if (!inside)
        vs__describe(failure, VS_ERROR_ARGUMENT, "%s: the box %s reaches outside root '%s', %s",
                     call->name, vs__box_text(box).text, vs__root_name(field->root),
                     vs__box_text(frame).text);
    else if (!job->array)
        vs__describe(failure, VS_ERROR_ARGUMENT, "%s: the array is NULL", call->name);
    return failure->status == VS_OK ? vs__set_box(&call->forest->geometry, *box) : NULL;
}

static void merge_censuses(void *lower, const void *higher, size_t size) {
    census *all = lower, more;
    memcpy(&more, higher, size);
    int64_t givers = all->givers + more.givers, refusals = all->refusals + more.refusals;
    if (all->givers == 0) *all = more;
    if (more.givers > 0)
        all->varied |= more.varied || memcmp(all->first, more.first, sizeof more.first) != 0;
    if (more.givers > 0) vs__ranges_include(all->hull, more.hull, VS_MAX_DIMS);
    all->givers = givers;
    all->refusals = refusals;
}

static census take_census(vs_call *call, const vs_set *points, vs_failure *failure) {
    census all;
    memset(&all, 0, sizeof all);
    all.givers = points != NULL;
    all.refusals = failure->status != VS_OK;
    all.first_rank = call->forest->rank;
    for (int axis = 0; points && axis < points->dims; axis++)
        all.first[axis] = all.hull[axis] = points->bounds[axis];
    vs__net_allreduce(vs__net(call->runtime), &all, sizeof all, merge_censuses);
    failure->piece = call->forest->rank;
    if (all.refusals > 0) vs__agree(call, failure);
    return all;
}

/* Piece r is rank r's points, and is placed there. */
static vs_partition *one_piece_a_rank(vs_call *call, vs_region *root, vs_set *points) {
    vs_partition *pieces = vs__partition_begin(call, root, VS_SPREAD, call->forest->ranks, NULL);
    vs__piece_set(pieces, call->forest->rank, points, false);
    return pieces;
}

/* The same, less what lower ranks have. */
static vs_partition *without_overlaps(vs_call *call, vs_partition *boxes) {
    vs_forest *forest = call->forest;
    vs_set *points = vs__piece(boxes, forest->rank)->points;
    vs_integers neighbours = {0};
    vs__partition_learn(vs__net(call->runtime), boxes, points);
    vs__partition_search(boxes, points, &neighbours);
    VS_EACH (int64_t, rank, neighbours)
        if (*rank < forest->rank)
            points = vs__set_subtract(&forest->geometry, points, vs__piece(boxes, *rank)->points);
    VS_DISCARD(forest->heap, neighbours);
    vs_partition *pieces = one_piece_a_rank(call, boxes->parent, points);
    pieces->disjoint = VS_YES;
    vs__partition_release(boxes);
    return pieces;
}

/* On its own rank, or to be accessed on every rank. */
static void move_first_box(vs_call *call, vs_field *field, const transfer *job, const census *all,
                           vs_purpose purpose) {
    vs_set *points = vs__set_from_bands(&call->forest->geometry, field->root->dims, all->first, 1);
    bool whole = points == field->root->points && all->first_rank == vs__region_rank(field->root);
    vs_region *region = whole ? field->root : vs__subregion_create(field->root, points);
    region->rank = all->first_rank;
    vs_clause use = vs_use(job->privilege, field, vs_in_region(region), VS_NO_OPERATOR);
    vs__job_run_regardless(call, move_rows, job, use, purpose);
    if (whole) return;
    vs__region_release(region);
    vs__handle_destroyed(call, sizeof *region);
}

static void move_each_box(vs_call *call, vs_field *field, const transfer *job, vs_set *points) {
    vs_partition *pieces = one_piece_a_rank(call, field->root, points);
    if (job->privilege == VS_WRITE) pieces = without_overlaps(call, pieces);
    vs_clause use = vs_use(job->privilege, field, vs_in_pieces(pieces), VS_NO_OPERATOR);
    vs__job_run_regardless(call, move_rows, job, use, VS_TO_RUN);
    vs__partition_drop(call, pieces);
}

static void move(vs_call *call, vs_field *field, transfer job, const int64_t *strides) {
    vs__given_field(call, field, "the field");
    vs_failure failure = {.status = VS_OK};
    vs_set *points = own_points(call, field, &job, &failure);
    uint64_t dense = field->size;
    for (int axis = points ? points->dims - 1 : -1; axis >= 0; axis--) {
        job.strides[axis] = strides ? strides[axis] : (int64_t)dense;
        dense *= (uint64_t)(job.box.hi[axis] - job.box.lo[axis]);
    }
    census all = take_census(call, points, &failure);
    if (all.givers == 0) return;
    bool first_hides_rest =
        job.privilege == VS_WRITE && vs__ranges_cover(all.first, all.hull, field->root->dims);
    if (all.givers == 1 || first_hides_rest)
        move_first_box(call, field, &job, &all, VS_TO_RUN);
    else if (all.givers == call->forest->ranks && !all.varied)
        move_first_box(call, field, &job, &all, VS_TO_ACCESS);
    else
        move_each_box(call, field, &job, points);
}

vs_status vs_import(vs_field *field, vs_box box, const void *array, const int64_t *strides) {
    vs_call call;
    vs__abandon_after_error(&field, 1);
    VS_ENTER(call, VS_RUNTIME_OF(field), VS_MAKES, call.status);
    move(&call, field, (transfer){VS_WRITE, box, (char *)array, {0}}, strides);
    return vs__leave(&call);
}

vs_status vs_export(vs_field *field, vs_box box, void *array, const int64_t *strides) {
    vs_call call;
    VS_ENTER(call, VS_RUNTIME_OF(field), VS_READS, call.status);
    move(&call, field, (transfer){VS_READ, box, array, {0}}, strides);
    return vs__leave(&call);
}
