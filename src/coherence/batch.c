#include "coherence/batch.h"

#include "geometry/order.h"

#include <stdlib.h>

enum { LEAST_TRIM_BYTES = 8192 };

vs_part vs__part_of(const vs_coherence *coherence, vs_field *field, const vs_entry *buffer,
                    vs_set *points) {
    vs_failure unused;
    return (vs_part){.field = field,
                     .reduction = vs__find_reduction(coherence->operators, buffer->mode,
                                                     field->type, field->size, &unused),
                     .points = points,
                     .distance = coherence->launch + 1 - buffer->id,
                     .piece = buffer->piece,
                     .use = buffer->use,
                     .mode = buffer->mode};
}

void vs__batch_move(vs_coherence *coherence, vs_move move, int from, int to) {
    int rank = coherence->forest->rank;
    if (!move.points || from == to || (from != rank && to != rank)) return;
    move.incoming = to == rank;
    move.peer = move.incoming ? from : to;
    VS_PUSH(coherence->forest->heap, coherence->moves, move);
}

static int compare_messages(const vs_move *a, const vs_move *b) {
    if (a->phase != b->phase) return a->phase - b->phase;
    if (a->incoming != b->incoming) return a->incoming - b->incoming;
    return a->field != b->field ? VS_ORDER(a->field->id, b->field->id) : a->peer - b->peer;
}

/* Ranks cut their sets differently, so a message's contents are put in one order: values, then
 * buffers in launch order, each as one set. */
static int compare_moves(const void *first, const void *second) {
    const vs_move *a = first, *b = second;
    int order = compare_messages(a, b);
    return order ? order : vs__compare_buffers(&a->buffer, &b->buffer);
}

static void merge_moves(vs_coherence *coherence) {
    vs_move *moves = coherence->moves.items;
    size_t kept = 0;
    VS_SORT(coherence->moves, compare_moves);
    for (size_t first = 0, last = 0; first < coherence->moves.count; first = last) {
        coherence->sets.count = 0;
        for (; last < coherence->moves.count && !compare_moves(&moves[first], &moves[last]); last++)
            VS_PUSH(coherence->forest->heap, coherence->sets, moves[last].points);
        moves[kept] = moves[first];
        moves[kept].points = vs__set_unite_all(&coherence->forest->geometry, coherence->sets.items,
                                               coherence->sets.count);
        if (moves[kept].incoming && moves[kept].buffer.id)
            moves[kept].slot = coherence->draft.slots++;
        kept++;
    }
    coherence->moves.count = kept;
}

/* A part of another rank's buffer has had that rank, plus one, in `remote` so far. */
static void find_arriving_parts(vs_coherence *coherence) {
    for (size_t i = coherence->first_part; i < coherence->draft.parts.count; i++) {
        vs_part *part = &coherence->draft.parts.items[i];
        if (!part->remote) continue;
        vs_move key = {.field = part->field,
                       .buffer = {.id = coherence->launch + 1 - part->distance,
                                  .piece = part->piece,
                                  .use = part->use},
                       .incoming = true,
                       .peer = part->remote - 1};
        const vs_move *move = bsearch(&key, coherence->moves.items, coherence->moves.count,
                                      sizeof key, compare_moves);
        part->positions =
            vs__set_positions(&coherence->forest->geometry, part->points, move->points);
        part->slot = move->slot;
        part->distance = 0;
    }
}

static uint32_t peer_index(vs_coherence *coherence, int rank) {
    vs_plan *draft = &coherence->draft;
    uintptr_t found = (uintptr_t)vs__map_get(&coherence->peers, (uint64_t)rank);
    /* The map is never cleared, so what it says is checked. */
    if (found && found <= draft->peers.count && draft->peers.items[found - 1].rank == rank)
        return (uint32_t)found - 1;
    VS_PUSH(coherence->forest->heap, draft->peers, (vs_peer){.rank = rank});
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    vs__map_put(coherence->forest->heap, &coherence->peers, (uint64_t)rank,
                (void *)draft->peers.count);
    return (uint32_t)draft->peers.count - 1;
}

/* Adds the message that starts at moves[first], and returns where the next does. */
static size_t add_message(vs_coherence *coherence, size_t first) {
    vs_plan *draft = &coherence->draft;
    const vs_move *head = &coherence->moves.items[first], *move = head;
    vs_step step = {.kind = head->incoming ? VS_STEP_RECEIVE : VS_STEP_SEND,
                    .first_part = (uint32_t)draft->parts.count,
                    .peer = peer_index(coherence, head->peer),
                    .field = head->field,
                    .region = head->field->root};
    vs_peer *peer = &draft->peers.items[step.peer];
    step.sequence = head->incoming ? peer->receives++ : peer->sends++;
    for (; move <= &VS_LAST(coherence->moves) && !compare_messages(head, move); move++) {
        if (!move->buffer.id) {
            step.points = move->points;
            continue;
        }
        vs_part part = vs__part_of(coherence, move->field, &move->buffer, move->points);
        part.remote = move->incoming;
        part.slot = move->slot;
        VS_PUSH(coherence->forest->heap, draft->parts, part);
        step.part_count++;
    }
    VS_PUSH(coherence->forest->heap, draft->steps, step);
    return first + (size_t)(move - head);
}

static void add_steps(vs_coherence *coherence, vs_steps *steps) {
    VS_EACH (const vs_step, step, *steps)
        vs__plan_add(coherence->forest->heap, &coherence->draft, *step);
    steps->count = 0;
}

static void trim_stale(vs_coherence *coherence, vs_field *field) {
    vs_geometry *geometry = &coherence->forest->geometry;
    vs_copies *copies = field->copies;
    vs_set *stale = vs__set_subtract(
        geometry, vs__set_unite_all(geometry, copies->stale.items, copies->stale.count),
        copies->trimmed);
    copies->fresh = NULL;
    VS_DISCARD(geometry->heap, copies->stale);
    if ((size_t)vs__set_volume(stale) * field->size < LEAST_TRIM_BYTES) return;
    vs__set_assign(&copies->trimmed, vs__set_unite(geometry, copies->trimmed, stale));
    VS_PUSH(
        geometry->heap, coherence->draft.steps,
        (vs_step){.kind = VS_STEP_TRIM, .field = field, .region = field->root, .points = stale});
}

/* Every rank puts the kinds of step in this order, so no step waits for a later one anywhere. */
void vs__batch_close(vs_coherence *coherence) {
    const vs_shape *shape = coherence->draft.shape;
    size_t next = 0;
    if (coherence->moves.count) {
        merge_moves(coherence);
        find_arriving_parts(coherence);
    }
    while (next < coherence->moves.count && coherence->moves.items[next].phase == 0)
        next = add_message(coherence, next);
    add_steps(coherence, &coherence->folds);
    while (next < coherence->moves.count) next = add_message(coherence, next);
    add_steps(coherence, &coherence->tasks);
    for (uint32_t i = 0; coherence->forest->ranks > 1 && i < shape->use_count; i++)
        trim_stale(coherence, shape->uses[i].field);
    coherence->moves.count = 0;
    coherence->first_part = coherence->draft.parts.count;
}
