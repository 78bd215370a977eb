/* Walking over a set's points. */
#include "geometry/order.h"

enum { SHORT_RUN = 6, FEW_RUNS = 4 };

/* The first outer axis on which a box starts a new band, or the last axis if there is none. */
static int new_band_axis(const vs_set *set, size_t box) {
    if (box == 0 || box == set->count) return 0;
    int axis = 0;
    while (axis < set->dims - 1 &&
           vs__box_at(set, box)[axis].lo == vs__box_at(set, box - 1)[axis].lo)
        axis++;
    return axis;
}

bool vs__next_banded_row(vs_rows *row) {
    const vs_set *set = row->set;
    int last = set->dims - 1, fresh = new_band_axis(set, row->box);
    /* A band that ends here is walked again for each further coordinate that it spans. */
    for (int axis = last - 1; row->box > 0 && axis >= fresh; axis--) {
        if (++row->start[axis] == vs__box_at(set, row->box - 1)[axis].hi) continue;
        row->box = row->band[axis];
        fresh = axis + 1;
        break;
    }
    if (row->box == set->count) {
        row->set = NULL; /* so that a walk that has ended stays so */
        return false;
    }
    const vs_range *box = vs__box_at(set, row->box);
    for (int axis = fresh; axis < last; axis++) {
        row->band[axis] = row->box;
        row->start[axis] = box[axis].lo;
    }
    row->start[last] = box[last].lo;
    row->length = box[last].hi - box[last].lo;
    row->box++;
    return true;
}

void vs__set_flatten(vs_geometry *geometry, vs_set *set) {
    if (!set || set->count <= FEW_RUNS || vs__set_flat_list(set) || set->dims > 1) return;
    if (set->volume > (int64_t)set->count * SHORT_RUN) return;
    if (set->bounds->hi - set->bounds->lo > UINT32_MAX) return;
    uint32_t *offsets = vs__allocate(geometry->heap, (size_t)set->volume * sizeof *offsets);
    size_t count = 0;
    for (size_t i = 0; i < set->count; i++)
        for (int64_t point = set->ranges[i].lo; point < set->ranges[i].hi; point++)
            offsets[count++] = (uint32_t)(point - set->bounds->lo);
    atomic_store_explicit(&set->offsets, offsets, memory_order_release);
}
