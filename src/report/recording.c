#include "report/recording.h"

#include "base/clock.h"

#include <stdlib.h>

#define SHORTEST_PAUSE VS_MICROSECOND

static uint32_t site_of(vs_recording *recording, const char *name, const char *file, int line) {
    vs_heap *heap = recording->exec->forest->heap;
    uint64_t key = vs__mix(vs__mix((uintptr_t)name, (uintptr_t)file), (uint64_t)line);
    uint32_t *number = vs__map_get(&recording->site_numbers, key);
    if (number) return *number;
    vs__map_put(heap, &recording->site_numbers, key, number = VS_NEW(heap, uint32_t));
    VS_PUSH(heap, recording->sites, (vs_site){name, file, .line = line});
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
                           (int64_t)step->launch,
                           step->kind,
                           site_of(recording, step->name, step->file, step->line),
                           is_task ? step->piece : step->peer,
                           .bytes = step->bytes};
    for (size_t i = 0; i < step->predecessor_count; i++) {
        size_t index = index_of(recording, step->predecessors[i]);
        VS_PUSH(heap, recording->predecessors, index);
        if (recording->steps.items[index].launch == noted.launch)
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

    if (recording->steps.count == 0 || VS_LAST(recording->steps).launch != noted.launch)
        recording->launch_tasks = 0;
    recording->launch_tasks += is_task;
    vs_site *site = &recording->sites.items[noted.site];
    site->chain = VS_MOST(site->chain, noted.chain);
    site->chain_tasks = VS_MOST(site->chain_tasks, recording->launch_tasks);
    VS_PUSH(heap, recording->steps, noted);
}

static void note_launch(void *context, uint64_t launch, int64_t start, int64_t end) {
    vs_recording *recording = context;
    recording->launching += end - start;
    if (recording->detailed && start - recording->last_launched >= SHORTEST_PAUSE)
        VS_PUSH(recording->exec->forest->heap, recording->pauses,
                (vs_pause){(int64_t)launch, recording->last_launched, start, -1});
    recording->last_launched = end;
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

static void keep_child(vs_lane *lane, vs_child_run run) {
    vs_guard guard;
    if (VS_TRY(&lane->heap, &guard)) VS_PUSH(&lane->heap, lane->children, run);
    VS_END_TRY(&lane->heap, &guard);
}

void vs__recording_note_child(vs_recording *recording, int worker, vs_child_run run) {
    vs_lane *lane = &recording->lanes[worker];
    lane->busy += run.end - run.start;
    lane->child_count++;
    if (recording->detailed) keep_child(lane, run);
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

static void time_steps(vs_recording *recording, int worker, int64_t origin) {
    VS_EACH (const vs_timing, timing, recording->lanes[worker].timings) {
        vs_noted_step *step = &recording->steps.items[index_of(recording, timing->id)];
        step->finish = VS_MOST(step->finish, timing->end - origin);
        if (!timing->start) continue;
        step->worker = worker;
        step->start = timing->start - origin;
        step->end = timing->end - origin;
    }
}

static int compare_with_pause(const void *time, const void *pause) {
    const int64_t at = *(const int64_t *)time;
    return (at > ((const vs_pause *)pause)->end) - (at < ((const vs_pause *)pause)->start);
}

/* A program that pauses until some step has finished is taken to have waited for it. Without that,
 * the critical path would end at the program's last wait. */
static void find_program_waits(vs_recording *recording, int64_t origin) {
    vs_noted_step *steps = recording->steps.items;
    for (size_t i = 0; i < recording->steps.count && recording->pauses.count; i++) {
        vs_pause *pause = bsearch(&(int64_t){steps[i].finish + origin}, recording->pauses.items,
                                  recording->pauses.count, sizeof *pause, compare_with_pause);
        if (pause && (pause->last_step < 0 || steps[i].finish > steps[pause->last_step].finish))
            pause->last_step = (int64_t)i;
    }
    int64_t awaited = -1;
    for (size_t i = 0, next = 0; i < recording->steps.count; i++) {
        for (; next < recording->pauses.count &&
               recording->pauses.items[next].launch <= steps[i].launch;
             next++)
            if (recording->pauses.items[next].last_step >= 0)
                awaited = recording->pauses.items[next].last_step;
        if (awaited >= 0 && (size_t)awaited < i) steps[i].launched_after = i - (size_t)awaited;
    }
}

static void add_children(vs_recording *recording, int worker, int64_t origin) {
    VS_EACH (const vs_child_run, run, recording->lanes[worker].children) {
        const vs_noted_step step = {.launch = VS_SPAWNED,
                                    .kind = VS_STEP_TASK,
                                    .site = site_of(recording, run->name, run->file, run->line),
                                    .piece = run->piece,
                                    .touches_end = recording->touches.count,
                                    .predecessors_end = recording->predecessors.count,
                                    .worker = worker,
                                    .start = run->start - origin,
                                    .end = run->end - origin,
                                    .finish = run->end - origin};
        VS_PUSH(recording->exec->forest->heap, recording->steps, step);
    }
}

void vs__recording_stop(vs_recording *recording, int64_t origin) {
    const int workers = recording->exec->sched.count;
    for (int worker = 0; worker < workers; worker++) time_steps(recording, worker, origin);
    find_program_waits(recording, origin);
    for (int worker = 0; worker < workers; worker++) add_children(recording, worker, origin);
    vs__recording_discard(recording);
}

void vs__recording_discard(vs_recording *recording) {
    for (int worker = 0; recording->lanes && worker < recording->exec->sched.count; worker++)
        vs__heap_clear(&recording->lanes[worker].heap);
}
