#include "report/recording.h"

#include "base/clock.h"

#include <inttypes.h>
#include <stdio.h>

static uint32_t site_of(vs_recording *recording, const vs_step_notice *step) {
    vs_heap *heap = recording->exec->forest->heap;
    uint64_t key =
        vs__mix(vs__mix((uintptr_t)step->name, (uintptr_t)step->file), (uint64_t)step->line);
    uint32_t *number = vs__map_get(&recording->site_numbers, key);
    if (number) return *number;
    vs__map_put(heap, &recording->site_numbers, key, number = VS_NEW(heap, uint32_t));
    VS_PUSH(heap, recording->sites, (vs_site){step->name, step->file, .line = step->line});
    return *number = (uint32_t)recording->sites.count - 1;
}

/* Ids have few gaps, so a step is at most as far from the last as their ids are apart. */
static size_t index_of(const vs_recording *recording, uint64_t id) {
    const vs_noted_step *steps = recording->steps.items;
    size_t last = recording->steps.count - 1, first = last - VS_LEAST(last, steps[last].id - id);
    while (steps[first].id != id) {
        size_t middle = last - (last - first) / 2;
        if (steps[middle].id <= id)
            first = middle;
        else
            last = middle - 1;
    }
    return first;
}

static void note_step(void *context, const vs_step_notice *step) {
    vs_recording *recording = context;
    vs_heap *heap = recording->exec->forest->heap;
    bool is_task = step->kind == VS_STEP_TASK;
    vs_noted_step noted = {step->id,
                           step->launch,
                           step->kind,
                           site_of(recording, step),
                           is_task ? step->piece : step->peer,
                           .bytes = step->bytes};
    for (size_t i = 0; i < step->predecessor_count; i++) {
        size_t index = index_of(recording, step->predecessors[i]);
        VS_PUSH(heap, recording->predecessors, index);
        if (recording->steps.items[index].launch == step->launch)
            noted.chain = VS_MOST(noted.chain, recording->steps.items[index].chain);
    }
    for (const vs_touch *touch = step->touches; touch && touch < step->touches + step->touch_count;
         touch++)
        VS_PUSH(heap, recording->touches,
                (vs_noted_touch){vs__set_retain(touch->area.points), vs__field_retain(touch->field),
                                 touch->mode});
    noted.touches_end = recording->touches.count;
    noted.predecessors_end = recording->predecessors.count;
    noted.chain += is_task;

    if (recording->steps.count == 0 || VS_LAST(recording->steps).launch != step->launch)
        recording->launch_tasks = 0;
    recording->launch_tasks += is_task;
    vs_site *site = &recording->sites.items[noted.site];
    site->chain = VS_MOST(site->chain, noted.chain);
    site->chain_tasks = VS_MOST(site->chain_tasks, recording->launch_tasks);
    VS_PUSH(heap, recording->steps, noted);
}

static void note_launch(void *context, uint64_t launch, int64_t start, int64_t end) {
    (void)launch;
    ((vs_recording *)context)->launching += end - start;
}

/* Without memory a time is lost, and the program goes on. */
static void note_timing(vs_lane *lane, vs_timing timing) {
    vs_guard guard;
    if (VS_TRY(&lane->heap, &guard)) VS_PUSH(&lane->heap, lane->timings, timing);
    VS_END_TRY(&lane->heap, &guard);
}

static void note_run(void *context, uint64_t id, int worker, int64_t start, int64_t end) {
    vs_recording *recording = context;
    recording->lanes[worker].busy += end - start;
    if (recording->detailed) note_timing(&recording->lanes[worker], (vs_timing){id, start, end});
}

static void note_finish(void *context, uint64_t id, int worker, int64_t time) {
    note_timing(&((vs_recording *)context)->lanes[worker], (vs_timing){id, 0, time});
}

void vs__recording_start(vs_recording *recording, vs_exec *exec, bool detailed) {
    size_t bytes = (size_t)exec->sched.count * sizeof(vs_lane);
    *recording = (vs_recording){.exec = exec, .detailed = detailed, .began = vs__now()};
    recording->lanes =
        memset(vs__allocate_aligned(exec->forest->heap, bytes, VS_CACHE_LINE), 0, bytes);
    vs__exec_observe(exec, &(vs_observer){.context = recording,
                                          .planned = detailed ? note_step : NULL,
                                          .launched = note_launch,
                                          .ran = note_run,
                                          .finished = detailed ? note_finish : NULL});
}

void vs__recording_stop(vs_recording *recording, int64_t origin) {
    for (int worker = 0; worker < recording->exec->sched.count; worker++)
        VS_EACH (const vs_timing, timing, recording->lanes[worker].timings) {
            vs_noted_step *step = &recording->steps.items[index_of(recording, timing->id)];
            step->finish = VS_MOST(step->finish, timing->end - origin);
            if (!timing->start) continue;
            step->worker = worker;
            step->start = timing->start - origin;
            step->end = timing->end - origin;
        }
    vs__recording_discard(recording);
}

void vs__recording_discard(vs_recording *recording) {
    for (int worker = 0; recording->lanes && worker < recording->exec->sched.count; worker++)
        vs__heap_clear(&recording->lanes[worker].heap);
}

int64_t vs__waited_for(const vs_recording *recording, size_t step) {
    const vs_noted_step *steps = recording->steps.items;
    int64_t last = -1;
    for (size_t i = vs__first_predecessor(recording, step); i < steps[step].predecessors_end; i++) {
        uint64_t index = recording->predecessors.items[i];
        if (last < 0 || steps[index].finish > steps[last].finish) last = (int64_t)index;
    }
    return last;
}

vs_reason vs__reason(const vs_recording *recording, size_t earlier, size_t later) {
    const vs_noted_step *steps = recording->steps.items;
    for (size_t i = steps[later - 1].touches_end; i < steps[later].touches_end; i++)
        for (size_t j = earlier ? steps[earlier - 1].touches_end : 0;
             j < steps[earlier].touches_end; j++) {
            const vs_noted_touch *now = &recording->touches.items[i],
                                 *before = &recording->touches.items[j];
            if (now->field != before->field || !vs__modes_interfere(now->mode, before->mode))
                continue;
            vs_set *shared =
                vs__set_intersect(&recording->exec->forest->geometry, now->points, before->points);
            if (shared) return (vs_reason){now->field, shared, before->mode, now->mode};
        }
    return (vs_reason){0};
}

void vs__reason_text(vs_reason reason, char *text, size_t size) {
    static const char *const doing[] = {"writes", "reads", "reduces into"};
    static const char *const done[] = {"wrote", "read", "reduced into"};
    if (!reason.field) {
        snprintf(text, size, "needs that step's result");
        return;
    }
    vs_box bounds = vs__set_bounds(reason.points, reason.points->dims);
    for (int axis = 0; axis < bounds.dims; axis++) bounds.hi[axis]--;
    char where[256];
    if (reason.points->volume == 1)
        snprintf(where, sizeof where, "point %s", vs__point_text(bounds.lo, bounds.dims).text);
    else
        snprintf(where, sizeof where, "%" PRId64 " points, %s %s %s %s,", reason.points->volume,
                 reason.points->count == 1 ? "from" : "between",
                 vs__point_text(bounds.lo, bounds.dims).text,
                 reason.points->count == 1 ? "to" : "and",
                 vs__point_text(bounds.hi, bounds.dims).text);
    snprintf(text, size, "%s %s of field '%s', which that step %s",
             doing[VS_LEAST(reason.later_mode + 1, 2)], where, reason.field->name,
             done[VS_LEAST(reason.earlier_mode + 1, 2)]);
}

const char *vs__step_name(const vs_recording *recording, const vs_noted_step *step) {
    static const char *const names[] = {
        [VS_STEP_FOLD] = "(fold)",   [VS_STEP_DROP] = "(drop)",
        [VS_STEP_SEND] = "(send)",   [VS_STEP_RECEIVE] = "(receive)",
        [VS_STEP_GATE] = "(inputs)", [VS_STEP_COMBINE] = "(future)",
        [VS_STEP_TRIM] = "(trim)",   [VS_STEP_UNMAP] = "(unmap)"};
    return step->kind == VS_STEP_TASK ? recording->sites.items[step->site].name : names[step->kind];
}
