/* The regions and partitions that a schedule's launches use, made when a sweep first asks. */
#include "wavefront/schedule.h"

enum { MOST_REACHED_A_LAUNCH = 32 };

/* A chunk's indices, or with `dims` of 1 their coordinates on one axis. */
static vs_set *project_chunk(const vs_agenda *agenda, int64_t chunk, int first_axis, int dims) {
    const vs_range runs = vs__chunk_runs(agenda, chunk);
    if (vs__length(runs) == 1)
        return vs__set_from_bands(agenda->geometry, dims,
                                  vs__agenda_run(agenda, runs.lo) + first_axis, 1);
    vs_ranges boxes = {0};
    for (int64_t run = runs.lo; run < runs.hi; run++)
        for (int axis = first_axis; axis < first_axis + dims; axis++)
            VS_PUSH(agenda->geometry->heap, boxes, vs__agenda_run(agenda, run)[axis]);
    vs_set *points =
        vs__set_from_boxes(agenda->geometry, dims, boxes.items, (size_t)vs__length(runs));
    VS_DISCARD(agenda->geometry->heap, boxes);
    return points;
}

static vs_set *reached_points(vs_schedule *schedule, int64_t chunk, vs_loop_reach reach) {
    const vs_agenda *agenda = &schedule->agenda;
    if (reach >= VS_AT_AXIS0) return project_chunk(agenda, chunk, (int)(reach - VS_AT_AXIS0), 1);
    if (reach == VS_AT_ENTRIES) return schedule->entries.items[chunk];
    if (reach == VS_AT_SOURCES && vs__is_inspected(schedule->kind))
        return schedule->sources.items[chunk];
    vs_set *indices = project_chunk(agenda, chunk, 0, agenda->dims);
    if (reach == VS_AT_INDEX) return indices;
    return vs__has_offsets(schedule->kind) ? vs__offsets_sources(schedule, indices)
                                           : vs__tree_sources(schedule, indices);
}

static vs_where make_where(vs_schedule *schedule, vs_range chunks, vs_loop_reach reach,
                           vs_region *root) {
    if (vs__length(chunks) == 1)
        return vs_in_region(vs__subregion_create(root, reached_points(schedule, chunks.lo, reach)));
    vs_partition *partition = vs__partition_create(root, VS_LISTED, vs__length(chunks));
    for (int64_t chunk = chunks.lo; chunk < chunks.hi; chunk++)
        vs__piece_set(partition, chunk - chunks.lo, reached_points(schedule, chunk, reach), false);
    if (reach == VS_AT_INDEX) partition->disjoint = VS_YES;
    return vs_in_pieces(partition);
}

vs_where vs__schedule_where(vs_schedule *schedule, int64_t launch, vs_loop_reach reach,
                            vs_region *root) {
    vs_reached **list = &schedule->reached.items[launch];
    for (const vs_reached *known = *list; known; known = known->next)
        if (known->reach == reach && known->root == root) return known->where;
    vs_where where =
        make_where(schedule, vs__launch_chunks(&schedule->agenda, launch), reach, root);
    vs_reached *made = VS_NEW(schedule->forest->heap, vs_reached);
    *made = (vs_reached){*list, reach, root, where};
    *list = made;
    schedule->reached_count++;
    return where;
}

void vs__schedule_forget(vs_schedule *schedule) {
    VS_EACH (vs_reached *, list, schedule->reached) {
        for (vs_reached *first; (first = *list);) {
            *list = first->next;
            if (first->where.partition) first->where.partition->destroyed = true;
            vs__partition_release(first->where.partition);
            vs__region_release(first->where.region);
            VS_DELETE(schedule->forest->heap, first);
        }
    }
    schedule->reached_count = 0;
}

void vs__schedule_tidy(vs_schedule *schedule) {
    if (schedule->reached_count > MOST_REACHED_A_LAUNCH * schedule->reached.count)
        vs__schedule_forget(schedule);
}
