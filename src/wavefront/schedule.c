#include "wavefront/schedule.h"

#include "launch/runtime.h"
#include "wavefront/graph.h"

/* Ranks may have different numbers of workers, but must cut alike. */
enum { ASSUMED_WORKERS_A_RANK = 4, CHECKED_WORKERS = 2 };

static void start_agenda(vs_agenda *agenda, vs_forest *forest, vs_box range) {
    *agenda = (vs_agenda){.geometry = &forest->geometry, .dims = range.dims, .size = 1};
    for (int axis = 0; axis < range.dims; axis++)
        if (range.hi[axis] <= range.lo[axis]) agenda->size = 0;
    for (int axis = 0; axis < range.dims && agenda->size > 0; axis++) {
        agenda->range[axis] = (vs_range){range.lo[axis], range.hi[axis]};
        agenda->size *= vs__length(agenda->range[axis]);
    }
    agenda->workers = forest->ranks > 1 ? (int64_t)forest->ranks * ASSUMED_WORKERS_A_RANK
                                        : vs_workers(forest->runtime);
    if (forest->runtime->settings.check)
        agenda->workers = VS_MOST(agenda->workers, CHECKED_WORKERS);
}

static void copy_numbers(vs_schedule *schedule, const vs_loop_shape *shape) {
    vs_heap *heap = schedule->forest->heap;
    const int64_t *numbers = vs__shape_numbers(shape);
    const int count = shape->count * schedule->agenda.dims;
    for (int k = 0; k < count; k++) VS_PUSH(heap, schedule->numbers, numbers[k]);
    for (int k = 0; k < count && shape->kind == VS_SHAPE_STENCIL; k++)
        VS_PUSH(heap, schedule->numbers, -numbers[k]);
}

static void end_agenda(vs_schedule *schedule) {
    vs__agenda_end(&schedule->agenda);
    if (schedule->forest->runtime->settings.check) vs__agenda_refine(&schedule->agenda);
    for (int64_t launch = 0; launch < vs__agenda_launches(&schedule->agenda); launch++)
        VS_PUSH(schedule->forest->heap, schedule->reached, NULL);
}

static void find_levels(vs_call *call, vs_schedule *schedule, const vs_loop_shape *shape) {
    if (schedule->agenda.size == 0) {
        end_agenda(schedule);
    } else if (vs__is_inspected(shape->kind)) {
        vs_graph graph = vs__graph_read(call, schedule, shape);
        vs__graph_levels(call, &schedule->agenda, &graph, shape->grain);
        end_agenda(schedule);
        vs__graph_finish(schedule, &graph);
    } else {
        copy_numbers(schedule, shape);
        if (vs__has_offsets(shape->kind))
            vs__offsets_levels(schedule, shape->grain);
        else
            vs__tree_levels(schedule, shape->grain);
        end_agenda(schedule);
    }
}

/* So that ranks which disagree on a loop are told so. */
static void note_schedule(vs_call *call, const vs_schedule *schedule) {
    vs__note_region(call, schedule->root);
    vs__note(call, (uint64_t)schedule->agenda.grain * 16 + schedule->kind * 2 + schedule->reversed);
    for (int axis = 0; axis < schedule->agenda.dims; axis++) {
        vs__note(call, (uint64_t)schedule->agenda.range[axis].lo);
        vs__note(call, (uint64_t)schedule->agenda.range[axis].hi);
    }
    VS_EACH (const int64_t, number, schedule->numbers) vs__note(call, (uint64_t)*number);
}

vs_schedule *vs__schedule_create(vs_call *call, vs_region *root, vs_box range,
                                 const vs_loop_shape *shape) {
    vs_schedule *schedule = vs__allocate(call->forest->heap, sizeof *schedule);
    *schedule = (vs_schedule){.forest = call->forest,
                              .references = 1,
                              .root = vs__region_retain(root),
                              .kind = shape->kind,
                              .reversed = shape->reversed};
    if (shape->kind == VS_SHAPE_ROWS)
        schedule->entries_root = vs__region_retain(shape->points->root);
    start_agenda(&schedule->agenda, call->forest, range);
    find_levels(call, schedule, shape);
    if (call->forest->ranks > 1) note_schedule(call, schedule);
    return schedule;
}

static void release_sets(vs_heap *heap, vs_sets *sets) {
    VS_EACH (vs_set *, set, *sets) vs__set_release(*set);
    VS_DISCARD(heap, *sets);
}

void vs__schedule_release(vs_schedule *schedule) {
    if (--schedule->references > 0) return;
    vs_heap *heap = schedule->forest->heap;
    vs__schedule_forget(schedule);
    VS_DISCARD(heap, schedule->reached);
    release_sets(heap, &schedule->sources);
    release_sets(heap, &schedule->entries);
    VS_DISCARD(heap, schedule->numbers);
    vs__agenda_discard(&schedule->agenda);
    vs__region_release(schedule->entries_root);
    vs__region_release(schedule->root);
    VS_DELETE(heap, schedule);
}

vs_schedule *vs_schedule_create(vs_region *root, vs_box range, vs_loop_shape shape) {
    vs_call call;
    VS_ENTER(call, VS_RUNTIME_OF(root), VS_MAKES, NULL);
    vs__shape_check(&call, root, range, &shape);
    vs_schedule *schedule = vs__schedule_create(&call, root, range, &shape);
    return vs__leave(&call), schedule;
}

int64_t vs_schedule_levels(vs_schedule *schedule) { return schedule ? schedule->agenda.levels : 0; }

int64_t vs_schedule_launches(vs_schedule *schedule) {
    return schedule ? vs__agenda_launches(&schedule->agenda) : 0;
}

static void list_indices(const vs_agenda *agenda, int64_t *order) {
    VS_EACH (const vs_range, run, agenda->runs)
        for (int64_t index = run->lo; index < run->hi; index++) *order++ = index;
}

vs_status vs_schedule_order(vs_schedule *schedule, int64_t *order) {
    vs_call call;
    VS_ENTER(call, VS_RUNTIME_OF(schedule), VS_LOOKS, call.status);
    vs__need(&call, schedule, "the schedule");
    if (schedule->agenda.dims != 1) vs__refuse(&call, VS_ERROR_ARGUMENT, "the range is not 1-D");
    if (schedule->agenda.size > 0) vs__need(&call, order, "the array");
    list_indices(&schedule->agenda, order);
    return vs__leave(&call);
}

void vs_schedule_destroy(vs_schedule *schedule) {
    if (!schedule) return;
    vs_call call;
    VS_ENTER(call, schedule->forest->runtime, VS_READS, );
    const size_t bytes = schedule->agenda.runs.count * sizeof(vs_range);
    vs__schedule_release(schedule);
    vs__handle_destroyed(&call, bytes);
    vs__leave(&call);
}
