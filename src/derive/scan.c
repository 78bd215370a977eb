#include "derive/scan.h"

#include "derive/arguments.h"
#include "exec/task.h"
#include "geometry/offsets.h"

#include <inttypes.h>
#include <stdio.h>

enum { LEAST_STRETCH = 1 << 15, MOST_STRETCHES_PER_RANK = 64 };

vs_partition *vs__stretches(vs_region *region) {
    /* Ranks may differ in their workers, and must not in this count. */
    int64_t ranks = region->forest->ranks;
    int64_t each = vs__set_volume(region->points) / ranks / LEAST_STRETCH;
    each = VS_MOST(1, VS_LEAST(each, MOST_STRETCHES_PER_RANK));
    int64_t fewest = vs__set_volume(region->points) / VS_LONGEST_STRETCH + 1;
    return vs__partition_create(region, VS_EQUAL, VS_MOST(ranks * each, fewest));
}

void vs__need_integers(vs_call *call, const vs_field *field) {
    if (!vs__is_integer(field->type))
        vs__refuse(call, VS_ERROR_ARGUMENT, "field '%s' holds %s, and must hold integers",
                   field->name, vs__type_name(field->type));
}

vs_scan *vs__scan(vs_stint *stint, const vs_field *field) {
    vs_scan *scan = vs__allocate(&stint->heap, sizeof *scan);
    scan->stint = stint;
    scan->field = field;
    scan->view = vs_task_view(stint->task, 0, field->type, field->size);
    scan->row = vs__rows(vs__task_points(stint->task, 0));
    return scan;
}

#define WIDEN(type)                                                                                \
    for (size_t i = 0; i < count; i++) wide[i] = (int64_t)((const type *)elements)[i]

const int64_t *vs__widen(vs_type type, const void *elements, size_t count, int64_t *wide) {
    switch (type) {
    case VS_INT8: WIDEN(int8_t); break;
    case VS_INT16: WIDEN(int16_t); break;
    case VS_INT32: WIDEN(int32_t); break;
    case VS_UINT8: WIDEN(uint8_t); break;
    case VS_UINT16: WIDEN(uint16_t); break;
    case VS_UINT32: WIDEN(uint32_t); break;
    case VS_UINT64: /* What does not fit is too large for any use, and must not turn negative. */
        WIDEN(uint64_t);
        for (size_t i = 0; i < count; i++) wide[i] = wide[i] < 0 ? INT64_MAX : wide[i];
        break;
    default: return elements;
    }
    return wide;
}

/* Takes up to `most` points off the current row, and returns their elements. */
static inline const char *take_run(vs_scan *scan, int64_t most, size_t *count) {
    const vs_box *frame = vs__frame(scan->field->root);
    vs_rows *row = &scan->row;
    int last = frame->dims - 1;
    int64_t length = VS_LEAST(row->length, most),
            element = row->start[last] - scan->view.box.lo[last];
    for (int axis = 0; axis < last; axis++)
        element += (row->start[axis] - scan->view.box.lo[axis]) * scan->view.stride[axis];
    int64_t offset = last ? vs__offset_of(frame, row->start) : row->start[0] - frame->lo[0];
    scan->runs[scan->run_count++] = (vs_range){offset, offset + length};
    row->start[last] += length;
    row->length -= length;
    *count = (size_t)length;
    return (const char *)scan->view.data + (size_t)element * scan->field->size;
}

bool vs__scan_next(vs_scan *scan) {
    size_t size = scan->field->size, total = 0;
    char *gathered = (char *)scan->gathered;
    scan->run_count = 0;
    scan->elements = gathered;
    while (total < VS_BATCH && (scan->row.length > 0 || vs__next_row(&scan->row))) {
        size_t count;
        const char *elements = take_run(scan, (int64_t)(VS_BATCH - total), &count);
        if (count == VS_BATCH)
            scan->elements = elements;
        else if (count * size == sizeof(int64_t))
            memcpy(gathered + total * size, elements, sizeof(int64_t));
        else
            memcpy(gathered + total * size, elements, count * size);
        total += count;
    }
    scan->count = total;
    scan->values = vs__widen(scan->field->type, scan->elements, total, scan->widened);
    return total > 0;
}

static vs_point_text value_text(const vs_scan *scan, size_t index) {
    const vs_field *field = scan->field;
    int words = field->type == VS_BYTES ? (int)(field->size / sizeof(int64_t)) : 1;
    vs_point_text result = vs__point_text(scan->values + index * (size_t)words, words);
    if (field->type == VS_UINT64)
        snprintf(result.text, sizeof result.text, "%" PRIu64,
                 ((const uint64_t *)(const void *)scan->elements)[index]);
    return result;
}

void vs__scan_reject(vs_scan *scan, size_t index, const char *why, ...) {
    vs_failure reason;
    va_list values;
    va_start(values, why);
    vs__describe_list(&reason, VS_ERROR_ARGUMENT, why, values);
    va_end(values);

    const vs_range *run = scan->runs;
    int64_t skipped = (int64_t)index, point[VS_MAX_DIMS];
    for (; skipped >= run->hi - run->lo; run++) skipped -= run->hi - run->lo;
    const vs_region *root = scan->field->root;
    vs__point_of(vs__frame(root), run->lo + skipped, point);
    vs__raise(&scan->stint->heap, VS_ERROR_ARGUMENT, "field '%s' holds %s at point %s, %s",
              scan->field->name, value_text(scan, index).text,
              vs__point_text(point, root->dims).text, reason.message);
}

void vs__scan_offsets(vs_scan *scan, const vs_region *root, int64_t *offsets) {
    size_t bad = vs__offsets_of(vs__frame(root), scan->values, scan->count, offsets);
    if (bad < scan->count)
        vs__scan_reject(scan, bad, "which is outside root '%s', %s", vs__root_name(root),
                        vs__box_text(vs__frame(root)).text);
}
