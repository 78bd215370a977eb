#include "wavefront/agenda.h"

#include "geometry/order.h"

enum {
    SMALL_LOOP_WORK = 1 << 18, /* less is done before a sleeping worker could help */
    MOST_CHUNKS_A_WORKER = 64,
    CHECKED_TASKS = 256,
};

void vs__agenda_set_grain(vs_agenda *agenda, int64_t grain, int64_t work, int64_t task_work) {
    agenda->grain = grain > 0 ? grain : VS_MOST(task_work / work, 1);
    agenda->all_thin = grain == 0 && agenda->size < SMALL_LOOP_WORK / work;
}

bool vs__level_is_thin(const vs_agenda *agenda, int64_t size, int64_t blocks) {
    return agenda->all_thin || blocks < 2 || size / 2 < agenda->grain;
}

/* Each chunk costs a task, and at the barrier workers idle for about the length of one. The sum is
 * least at a number that goes as the square root of the work. */
static int64_t best_chunks(const vs_agenda *agenda, int64_t size) {
    if (agenda->workers == 1) return 1;
    const int64_t each = 3 * vs__square_root(size / agenda->grain / agenda->workers);
    return VS_MOST(agenda->workers * VS_LEAST(each, MOST_CHUNKS_A_WORKER), vs__few_chunks(agenda));
}

static void begin_chunk(vs_agenda *agenda) {
    VS_PUSH(agenda->geometry->heap, agenda->chunk_starts,
            (int64_t)agenda->runs.count / agenda->dims);
}

static void begin_launch(vs_agenda *agenda) {
    VS_PUSH(agenda->geometry->heap, agenda->launch_starts, (int64_t)agenda->chunk_starts.count);
    begin_chunk(agenda);
}

void vs__level_begin(vs_agenda *agenda, int64_t size, int64_t blocks, int64_t most_chunks) {
    const bool thin = vs__level_is_thin(agenda, size, blocks);
    int64_t chunks = thin ? 1 : VS_LEAST(VS_LEAST(blocks, size / agenda->grain), most_chunks);
    if (chunks < blocks && chunks > agenda->workers) chunks -= chunks % agenda->workers;
    if (!thin || !agenda->level.thin) begin_launch(agenda);
    agenda->levels++;
    agenda->level.thin = thin;
    agenda->level.size = size;
    agenda->level.placed = 0;
    agenda->level.chunks = chunks;
    agenda->level.begun = 1;
}

/* A block goes to the chunk whose share of the level holds its middle. */
void vs__block_begin(vs_agenda *agenda, int64_t size) {
    if (agenda->level.placed > 0 && agenda->level.begun < agenda->level.chunks &&
        agenda->level.placed + size / 2 >=
            vs__portion(agenda->level.size, agenda->level.begun, agenda->level.chunks)) {
        begin_chunk(agenda);
        agenda->level.begun++;
    }
    agenda->level.placed += size;
}

void vs__agenda_add_run(vs_agenda *agenda, const vs_range *run) {
    if (agenda->dims == 1 && (int64_t)agenda->runs.count > VS_LAST(agenda->chunk_starts) &&
        VS_LAST(agenda->runs).hi == run->lo) {
        VS_LAST(agenda->runs).hi = run->hi;
        return;
    }
    for (int axis = 0; axis < agenda->dims; axis++)
        VS_PUSH(agenda->geometry->heap, agenda->runs, run[axis]);
}

void vs__agenda_add_span(vs_agenda *agenda, vs_range span) {
    const int64_t size = vs__length(span);
    vs__level_begin(agenda, size, size, best_chunks(agenda, size));
    const int64_t chunks = agenda->level.chunks;
    for (int64_t chunk = 1, lo = span.lo; chunk <= chunks; chunk++) {
        vs_range run = {lo, chunk == chunks ? span.hi : span.lo + vs__portion(size, chunk, chunks)};
        if (chunk > 1) begin_chunk(agenda);
        vs__agenda_add_run(agenda, &run);
        lo = run.hi;
    }
}

void vs__agenda_as_one(vs_agenda *agenda, int64_t levels) {
    begin_launch(agenda);
    vs__agenda_add_run(agenda, agenda->range);
    agenda->levels = levels;
}

/* What would begin the next launch and chunk ends the last. */
void vs__agenda_end(vs_agenda *agenda) { begin_launch(agenda); }

/* Adds a run to the open launch, which has `room` left, and to new ones of `most` indices each.
 * Returns the room that is then left. */
static int64_t add_in_slices(vs_agenda *agenda, const vs_range *run, int64_t room, int64_t most) {
    vs_set *points = vs__set_from_bands(agenda->geometry, agenda->dims, run, 1);
    for (int64_t done = 0, taken; done < points->volume; done += taken, room -= taken) {
        if (room == 0) {
            begin_launch(agenda);
            room = most;
        }
        taken = VS_LEAST(room, points->volume - done);
        const vs_set *slice = vs__set_slice(agenda->geometry, points, done, done + taken);
        for (size_t box = 0; box < slice->count; box++)
            vs__agenda_add_run(agenda, slice->ranges + box * (size_t)agenda->dims);
    }
    return room;
}

void vs__agenda_refine(vs_agenda *agenda) {
    const int64_t most = (agenda->size / CHECKED_TASKS) | 1; /* odd, to cut inside rows too */
    vs_agenda old = *agenda;
    agenda->runs = (vs_ranges){0};
    agenda->chunk_starts = agenda->launch_starts = (vs_integers){0};
    for (int64_t launch = 0; launch < vs__agenda_launches(&old); launch++) {
        const vs_range chunks = vs__launch_chunks(&old, launch);
        int64_t room = vs__length(chunks) == 1 ? most : INT64_MAX;
        for (int64_t chunk = chunks.lo; chunk < chunks.hi; chunk++) {
            (chunk == chunks.lo ? begin_launch : begin_chunk)(agenda);
            const vs_range runs = vs__chunk_runs(&old, chunk);
            for (int64_t run = runs.lo; run < runs.hi; run++)
                room = add_in_slices(agenda, vs__agenda_run(&old, run), room, most);
        }
    }
    vs__agenda_end(agenda);
    vs__agenda_discard(&old);
}

void vs__agenda_discard(vs_agenda *agenda) {
    VS_DISCARD(agenda->geometry->heap, agenda->runs);
    VS_DISCARD(agenda->geometry->heap, agenda->chunk_starts);
    VS_DISCARD(agenda->geometry->heap, agenda->launch_starts);
}
