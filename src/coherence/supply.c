#include "coherence/supply.h"

#include "coherence/batch.h"

enum { LEAST_STALE_BYTES = 256 };

static vs_geometry *geometry_of(vs_coherence *coherence) { return &coherence->forest->geometry; }

static bool alone(const vs_coherence *coherence) { return coherence->forest->ranks == 1; }

static void gather(vs_coherence *coherence, vs_set *set) {
    VS_PUSH(coherence->forest->heap, coherence->sets, set);
}

static vs_set *unite_gathered(vs_coherence *coherence) {
    return vs__set_unite_all(geometry_of(coherence), coherence->sets.items, coherence->sets.count);
}

void vs__look(vs_coherence *coherence, vs_field *field, vs_area area) {
    vs_analysis *history = field->copies->history;
    coherence->seen.count = 0;
    if (area.points) history->algorithm->visible(history, area, &coherence->seen);
}

void vs__note_copy(vs_coherence *coherence, vs_field *field, vs_area area, int mode, int rank) {
    vs_analysis *history = field->copies->history;
    if (!area.points) return;
    history->algorithm->commit(
        history, area, &(vs_entry){.id = coherence->launch + 1, .mode = mode, .rank = rank});
}

static bool is_owner(const vs_sighting *seen) { return seen->entry.mode == VS_MODE_WRITE; }

vs_set *vs__seen_owned(vs_coherence *coherence, int rank) {
    coherence->sets.count = 0;
    VS_EACH (const vs_sighting, seen, coherence->seen)
        if (is_owner(seen) && (rank == VS_EVERY_RANK || seen->entry.rank == rank))
            gather(coherence, seen->points);
    return unite_gathered(coherence);
}

vs_set *vs__seen_valid(vs_coherence *coherence, int rank) {
    coherence->sets.count = 0;
    VS_EACH (const vs_sighting, seen, coherence->seen)
        if (seen->entry.mode <= VS_MODE_READ &&
            (seen->entry.rank == rank || seen->entry.rank == VS_EVERY_RANK))
            gather(coherence, seen->points);
    return unite_gathered(coherence);
}

static int compare_sightings(const void *a, const void *b) {
    return vs__compare_buffers(&((const vs_sighting *)a)->entry, &((const vs_sighting *)b)->entry);
}

/* Lists the buffers that were seen, once each, in launch order. False if there are none. */
static bool list_buffers(vs_coherence *coherence) {
    vs_sightings *buffers = &coherence->buffers;
    buffers->count = 0;
    VS_EACH (const vs_sighting, seen, coherence->seen)
        if (seen->entry.mode > VS_MODE_READ) VS_PUSH(coherence->forest->heap, *buffers, *seen);
    VS_SORT(*buffers, compare_sightings);
    size_t kept = 0;
    for (size_t first = 0, last = 0; first < buffers->count; first = last) {
        coherence->sets.count = 0;
        while (last < buffers->count &&
               !compare_sightings(&buffers->items[first], &buffers->items[last]))
            gather(coherence, buffers->items[last++].points);
        buffers->items[kept++] =
            (vs_sighting){buffers->items[first].entry, unite_gathered(coherence)};
    }
    buffers->count = kept;
    return kept > 0;
}

static vs_set *points_with_buffers(vs_coherence *coherence, uint64_t clock, uint64_t age) {
    coherence->sets.count = 0;
    VS_EACH (const vs_sighting, buffer, coherence->buffers)
        if (clock - buffer->entry.clock >= age) gather(coherence, buffer->points);
    return unite_gathered(coherence);
}

/* Uses up the listed buffers at these points: on the folder, or with VS_NO_RANK where they are. */
static void use_buffers(vs_coherence *coherence, vs_field *field, vs_set *points, int folder) {
    vs_plan *draft = &coherence->draft;
    int rank = coherence->forest->rank;
    VS_EACH (const vs_sighting, buffer, coherence->buffers) {
        vs_set *shared = points ? vs__set_intersect(geometry_of(coherence), buffer->points, points)
                                : buffer->points;
        if (!shared) continue;
        int holder = buffer->entry.rank, user = folder == VS_NO_RANK ? holder : folder;
        vs_part part = vs__part_of(coherence, field, &buffer->entry, shared);
        field->copies->pending -= shared->volume;
        draft->balance -= (uint64_t)shared->volume;
        draft->reach = VS_MOST(draft->reach, part.distance);
        draft->effect += vs__mix(vs__mix(vs__mix(field->id, shared->id), part.distance),
                                 (uint64_t)part.piece << 32 | part.use);
        vs__batch_move(coherence, (vs_move){field, shared, .buffer = buffer->entry}, holder, user);
        part.remote = holder == rank ? 0 : holder + 1;
        if (user == rank) VS_PUSH(coherence->forest->heap, draft->parts, part);
    }
}

/* The same, in a step of its own. */
static void use_buffers_in_step(vs_coherence *coherence, vs_field *field, vs_area area,
                                int folder) {
    size_t first = coherence->draft.parts.count;
    use_buffers(coherence, field, area.points, folder);
    if (coherence->draft.parts.count == first) return;
    VS_PUSH(coherence->forest->heap, coherence->folds,
            (vs_step){.kind = folder == VS_NO_RANK ? VS_STEP_DROP : VS_STEP_FOLD,
                      .first_part = (uint32_t)first,
                      .part_count = (uint32_t)(coherence->draft.parts.count - first),
                      .field = field,
                      .region = area.region->partial ? area.region->parent : area.region,
                      .points = area.points});
}

/* Brings a rank the values that it lacks, from their owners. Returns those of them that this rank
 * sends or receives: the others are no concern of its. */
static vs_set *fetch(vs_coherence *coherence, vs_field *field, vs_set *points, int reader) {
    vs_geometry *geometry = geometry_of(coherence);
    int rank = coherence->forest->rank;
    if (alone(coherence)) return NULL;
    vs_set *missing = vs__set_subtract(geometry, points, vs__seen_valid(coherence, reader));
    coherence->sets.count = 0;
    VS_EACH (const vs_sighting, seen, coherence->seen) {
        if (!missing || !is_owner(seen) || (reader != rank && seen->entry.rank != rank)) continue;
        vs_set *moved = vs__set_intersect(geometry, seen->points, missing);
        vs_set *folded = vs__set_intersect(geometry, moved, field->copies->fresh);
        vs_set *older = vs__set_subtract(geometry, moved, folded);
        vs__batch_move(coherence, (vs_move){field, older, .phase = 0}, seen->entry.rank, reader);
        vs__batch_move(coherence, (vs_move){field, folded, .phase = 1}, seen->entry.rank, reader);
        gather(coherence, moved);
    }
    return unite_gathered(coherence);
}

/* The folder becomes the owner. */
static void fold(vs_coherence *coherence, vs_field *field, vs_area area, int folder) {
    fetch(coherence, field, area.points, folder);
    use_buffers_in_step(coherence, field, area, folder);
    vs__note_copy(coherence, field, area, VS_MODE_WRITE, folder);
    if (!alone(coherence))
        field->copies->fresh =
            vs__set_unite(geometry_of(coherence), field->copies->fresh, area.points);
}

static bool nothing_to_do(const vs_coherence *coherence, const vs_field *field, vs_area area) {
    return !area.points || (alone(coherence) && field->copies->pending == 0);
}

void vs__supply_read(vs_coherence *coherence, vs_field *field, vs_area area, int reader) {
    if (nothing_to_do(coherence, field, area)) return;
    vs__look(coherence, field, area);
    if (list_buffers(coherence)) {
        vs_area pending = {area.region, points_with_buffers(coherence, 0, 0)};
        fold(coherence, field, pending, reader == VS_EVERY_RANK ? 0 : reader);
        if (alone(coherence)) return;
        vs__look(coherence, field, area);
    }
    if (reader != VS_EVERY_RANK) {
        area.points = fetch(coherence, field, area.points, reader);
    } else if ((area.points =
                    vs__set_subtract(geometry_of(coherence), vs__seen_owned(coherence, reader),
                                     vs__seen_valid(coherence, reader)))) {
        int rank = coherence->forest->rank;
        bool sends =
            vs__sets_meet(geometry_of(coherence), area.points, vs__seen_owned(coherence, rank));
        for (int other = sends ? 0 : rank; other < (sends ? coherence->forest->ranks : rank + 1);
             other++)
            fetch(coherence, field, area.points, other);
    }
    vs__note_copy(coherence, field, area, VS_MODE_READ, reader);
}

static void note_write(vs_coherence *coherence, vs_field *field, vs_area area, int writer) {
    vs__note_copy(coherence, field, area, VS_MODE_WRITE, writer == VS_EVERY_RANK ? 0 : writer);
    if (writer == VS_EVERY_RANK)
        vs__note_copy(coherence, field, area, VS_MODE_READ, writer);
    else if (writer != coherence->forest->rank &&
             (size_t)area.points->volume * field->size >= LEAST_STALE_BYTES)
        VS_PUSH(coherence->forest->heap, field->copies->stale, area.points);
}

void vs__supply_read_write(vs_coherence *coherence, vs_field *field, vs_area area, int writer) {
    if (nothing_to_do(coherence, field, area)) return;
    if (writer == VS_EVERY_RANK) {
        vs__supply_read(coherence, field, area, writer);
    } else {
        vs__look(coherence, field, area);
        fetch(coherence, field, area.points, writer);
        if (list_buffers(coherence)) use_buffers(coherence, field, NULL, writer);
    }
    note_write(coherence, field, area, writer);
}

void vs__supply_write(vs_coherence *coherence, vs_field *field, vs_area area, int writer) {
    if (nothing_to_do(coherence, field, area)) return;
    if (field->copies->pending) {
        vs__look(coherence, field, area);
        if (list_buffers(coherence)) use_buffers_in_step(coherence, field, area, VS_NO_RANK);
    }
    note_write(coherence, field, area, writer);
}

void vs__supply_reduce(vs_coherence *coherence, vs_field *field, vs_area area, vs_entry buffer) {
    vs_copies *copies = field->copies;
    if (!area.points) return;
    if (!alone(coherence)) {
        /* A point with a history needs an owner to answer for it. Its zero stays valid everywhere.
         */
        vs__look(coherence, field, area);
        vs_area unowned = {area.region, vs__set_subtract(geometry_of(coherence), area.points,
                                                         vs__seen_owned(coherence, VS_EVERY_RANK))};
        vs__note_copy(coherence, field, unowned, VS_MODE_WRITE, buffer.rank);
        vs__note_copy(coherence, field, unowned, VS_MODE_READ, VS_EVERY_RANK);
    }
    buffer.clock = copies->clock;
    copies->history->algorithm->commit(copies->history, area, &buffer);
    copies->pending += area.points->volume;
    coherence->draft.balance += (uint64_t)area.points->volume;
}

void vs__fold_at_owners(vs_coherence *coherence, vs_field *field, vs_area area, uint64_t age) {
    if (!area.points || field->copies->pending == 0) return;
    vs__look(coherence, field, area);
    if (!list_buffers(coherence)) return;
    area.points = points_with_buffers(coherence, field->copies->clock, age);
    if (area.points && alone(coherence)) {
        fold(coherence, field, area, 0);
        return;
    }
    /* One fold for each owner, however the analysis has cut its sets. */
    VS_EACH (const vs_sighting, seen, coherence->seen) {
        if (!is_owner(seen) || !vs__sets_meet(geometry_of(coherence), seen->points, area.points))
            continue;
        vs_set *owned = vs__set_intersect(geometry_of(coherence), area.points,
                                          vs__seen_owned(coherence, seen->entry.rank));
        fold(coherence, field, (vs_area){area.region, owned}, seen->entry.rank);
        area.points = vs__set_subtract(geometry_of(coherence), area.points, owned);
    }
}

vs_set *vs__invalidate_copies(vs_coherence *coherence, vs_field *field, vs_area area) {
    vs__look(coherence, field, area);
    VS_EACH (const vs_sighting, seen, coherence->seen)
        if (is_owner(seen))
            vs__note_copy(coherence, field, (vs_area){area.region, seen->points}, VS_MODE_WRITE,
                          seen->entry.rank);
    return vs__seen_owned(coherence, coherence->forest->rank);
}
