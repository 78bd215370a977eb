/* Images. Each piece is found by one task, on the rank that will hold it. */
#include "derive/image.h"

#include "derive/claims.h"
#include "derive/derive.h"
#include "exec/task.h"
#include "geometry/pile.h"

void vs__need_point_field(vs_call *call, vs_pointers pointers) {
    const vs_field *field = pointers.field;
    int dims = pointers.root->dims;
    if (dims == 1) vs__need_integers(call, field);
    if (dims > 1 && field->size != (size_t)dims * sizeof(int64_t))
        vs__refuse(call, VS_ERROR_ARGUMENT,
                   "field '%s' has elements of %zu bytes, but a point of root '%s' is %d int64_t",
                   field->name, field->size, vs__root_name(pointers.root), dims);
}

static void follow_points(vs_stint *stint) {
    const vs_pointers *pointers = stint->context;
    vs_pile pile = {.heap = &stint->heap,
                    .limit = vs__set_volume(pointers->root->points),
                    .expected = (size_t)vs__set_volume(vs__task_points(stint->task, 0))};
    int64_t offsets[VS_BATCH];
    for (vs_scan *scan = vs__scan(stint, pointers->field); vs__scan_next(scan);) {
        vs__scan_offsets(scan, pointers->root, offsets);
        vs__pile_add(&pile, offsets, scan->count);
    }
    vs_ranges runs = vs__pile_runs(&pile);
    vs__claim_runs(stint, vs_task_piece(stint->task), &runs);
}

static void follow_ranges(vs_stint *stint) {
    const vs_pointers *pointers = stint->context;
    const vs_box *frame = vs__frame(pointers->root);
    int64_t lo = frame->lo[0], hi = frame->hi[0];
    vs_ranges runs = {0};
    vs_range open = {0, 0};
    /* Room that is not touched costs nothing, and growing would copy. */
    VS_RESERVE(&stint->heap, runs, (size_t)vs__set_volume(vs__task_points(stint->task, 0)) + 1);
    for (vs_scan *scan = vs__scan(stint, pointers->field); vs__scan_next(scan);) {
        const vs_range *ranges = (const vs_range *)(const void *)scan->values;
        for (size_t i = 0, count = scan->count; i < count; i++) {
            if (ranges[i].hi <= ranges[i].lo) continue;
            if (ranges[i].lo < lo || ranges[i].hi > hi)
                vs__scan_reject(scan, i, "a range that is outside root '%s', %s",
                                vs__root_name(pointers->root), vs__box_text(frame).text);
            if (ranges[i].lo - lo != open.hi) {
                VS_PUSH(&stint->heap, runs, open);
                open.lo = ranges[i].lo - lo;
            }
            open.hi = ranges[i].hi - lo;
        }
    }
    VS_PUSH(&stint->heap, runs, open);
    runs.count = vs__runs_merge(&stint->heap, runs.items, runs.count);
    vs__claim_runs(stint, vs_task_piece(stint->task), &runs);
}

static vs_partition *image(vs_call *call, vs_work follow, vs_region *parent, vs_field *field,
                           vs_partition *source) {
    vs_partition *result =
        vs__partition_begin(call, parent, VS_SPREAD, source->count, source->placement);
    vs_parcels parcels = {0};
    vs__job_run(call, follow, &(vs_pointers){field, parent->root},
                (vs_clause[]){vs_read(field, source)}, 1, &parcels);
    vs__claims_grant(vs__net(call->runtime), &parcels, result, true);
    return result;
}

vs_partition *vs__image(vs_call *call, vs_region *parent, vs_field *points, vs_partition *source) {
    return image(call, follow_points, parent, points, source);
}

static void check_operands(vs_call *call, const vs_region *parent, const vs_field *field,
                           const vs_partition *source) {
    vs__given_region(call, parent, "the parent");
    vs__given_field(call, field, "the field");
    vs__given_partition(call, source, "the source");
    vs__need_field_of(call, field, source->parent, "the source");
}

vs_partition *vs_partition_image(vs_region *parent, vs_field *points, vs_partition *source) {
    vs_call call;
    VS_ENTER(call, VS_RUNTIME_OF_EITHER(parent, points), VS_MAKES, NULL);
    check_operands(&call, parent, points, source);
    vs__need_point_field(&call, (vs_pointers){points, parent->root});
    vs_partition *result = vs__image(&call, parent, points, source);
    return vs__leave(&call), result;
}

vs_partition *vs_partition_image_ranges(vs_region *parent, vs_field *ranges, vs_partition *source) {
    vs_call call;
    VS_ENTER(call, VS_RUNTIME_OF_EITHER(parent, ranges), VS_MAKES, NULL);
    check_operands(&call, parent, ranges, source);
    if (parent->dims != 1)
        vs__refuse(&call, VS_ERROR_ARGUMENT, "ranges point into a 1-D root, but '%s' is %d-D",
                   vs__root_name(parent), parent->dims);
    if (ranges->size != sizeof(vs_range))
        vs__refuse(&call, VS_ERROR_ARGUMENT,
                   "field '%s' has elements of %zu bytes, and must hold vs_range", ranges->name,
                   ranges->size);
    vs_partition *result = image(&call, follow_ranges, parent, ranges, source);
    return vs__leave(&call), result;
}
