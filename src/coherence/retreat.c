#include "coherence/retreat.h"

#include "coherence/handover.h"
#include "coherence/supply.h"
#include "memory/storage.h"

typedef struct claim {
    int rank;
    size_t field; /* among the root's */
    vs_set *points, *valid;
} claim;

typedef VS_VECTOR(claim) claims;

/* The points that it needs, those that the program has access to, and those of its buffers. */
static vs_set *points_to_keep(vs_coherence *coherence, vs_field *field, vs_set *needed) {
    vs_forest *forest = coherence->forest;
    vs_sets *sets = &coherence->sets;
    vs__look(coherence, field, (vs_area){field->root, field->copies->tracked});
    sets->count = 0;
    VS_PUSH(forest->heap, *sets, needed);
    VS_PUSH(forest->heap, *sets, field->lease.points);
    VS_EACH (const vs_sighting, seen, coherence->seen)
        if (seen->entry.mode > VS_MODE_READ && seen->entry.rank == forest->rank)
            VS_PUSH(forest->heap, *sets, seen->points);
    return vs__set_unite_all(&forest->geometry, sets->items, sets->count);
}

static void write_claims(vs_coherence *coherence, vs_letters *letters, size_t index, vs_area kept) {
    vs_forest *forest = coherence->forest;
    vs__look(coherence, kept.region->as_root->fields.items[index], kept);
    vs_set *valid = vs__seen_valid(coherence, forest->rank);
    VS_EACH (const vs_sighting, seen, coherence->seen) {
        if (seen->entry.mode != VS_MODE_WRITE) continue;
        vs_bytes *letter = vs__letter_to(forest->heap, letters, seen->entry.rank);
        vs__append(forest->heap, letter, &index, sizeof index);
        vs__set_write(forest->heap, letter, seen->points);
        vs__set_write(forest->heap, letter,
                      vs__set_intersect(&forest->geometry, seen->points, valid));
    }
}

static void read_claims(vs_forest *forest, const vs_letter *letter, claims *by_field) {
    const char *cursor = letter->bytes.items, *end = cursor + letter->bytes.count;
    while (cursor < end) {
        claim next = {.rank = letter->rank};
        vs__take(&cursor, &next.field, sizeof next.field);
        next.points = vs__set_read(&forest->geometry, &cursor);
        next.valid = vs__set_read(&forest->geometry, &cursor);
        VS_PUSH(forest->heap, by_field[next.field], next);
    }
}

static void bequeath(vs_coherence *coherence, vs_field *field, vs_set *points, int heir) {
    vs__note_copy(coherence, field, (vs_area){field->root, points}, VS_MODE_WRITE, heir);
}

static int compare_ranks(const void *a, const void *b) {
    return ((const vs_sighting *)a)->entry.rank - ((const vs_sighting *)b)->entry.rank;
}

/* Rewrites the history of points that this rank owns. The last heir to be named stands. */
static void choose_owners(vs_coherence *coherence, vs_field *field, vs_area owned,
                          const claims *made) {
    int rank = coherence->forest->rank;
    vs_analysis *history = field->copies->history;
    vs__look(coherence, field, owned);
    VS_SORT(coherence->seen, compare_ranks); /* so that every analysis gives the same heirs */
    bequeath(coherence, field, owned.points, rank);
    VS_EACH (const vs_sighting, seen, coherence->seen)
        if (seen->entry.mode == VS_MODE_READ && seen->entry.rank != VS_EVERY_RANK)
            bequeath(coherence, field, seen->points, seen->entry.rank);
    VS_EACH (const claim, each, *made)
        if (each->rank != rank) bequeath(coherence, field, each->valid, each->rank);
    VS_EACH (const claim, each, *made)
        if (each->rank == rank) bequeath(coherence, field, each->valid, rank);

    VS_EACH (const claim, each, *made)
        if (each->rank != rank)
            vs__note_copy(coherence, field, (vs_area){field->root, each->valid}, VS_MODE_READ,
                          each->rank);
    VS_EACH (const vs_sighting, seen, coherence->seen)
        if (seen->entry.mode > VS_MODE_READ)
            history->algorithm->commit(history, (vs_area){field->root, seen->points}, &seen->entry);
}

/* The new owners are told last, so that what they hear is not hidden. */
static void answer(vs_coherence *coherence, vs_letters *letters, vs_region *root, size_t index,
                   const claims *made) {
    vs_heap *heap = coherence->forest->heap;
    vs_field *field = root->as_root->fields.items[index];
    vs__look(coherence, field, (vs_area){root, field->copies->tracked});
    vs_area owned = {root, vs__seen_owned(coherence, coherence->forest->rank)};
    choose_owners(coherence, field, owned, made);
    VS_EACH (const claim, each, *made)
        vs__tell(coherence, letters, each->rank, index, (vs_area){root, each->points}, false);
    vs__look(coherence, field, owned);
    vs_sightings estates = coherence->seen;
    coherence->seen = (vs_sightings){0};
    VS_EACH (const vs_sighting, estate, estates)
        if (estate->entry.mode == VS_MODE_WRITE)
            vs__tell(coherence, letters, estate->entry.rank, index, (vs_area){root, estate->points},
                     true);
    VS_DISCARD(heap, estates);
}

static void start_afresh(vs_coherence *coherence, vs_field *field) {
    vs_copies *copies = field->copies;
    copies->history->algorithm->destroy(copies->history);
    copies->history = vs__analysis_create(coherence->settings->analysis, field->root, NULL);
    vs__set_assign(&copies->tracked, NULL);
    copies->pending = 0;
    copies->version += vs__has_history(field); /* a use that was supplied may be so no longer */
}

static void settle_in(vs_coherence *coherence, vs_field *field, vs_set *kept) {
    vs_geometry *geometry = &coherence->forest->geometry;
    vs_set *all = field->root->points;
    vs__look(coherence, field, (vs_area){field->root, all});
    kept = vs__set_unite(geometry, kept, vs__seen_owned(coherence, coherence->forest->rank));
    vs__start_tracking(coherence, field, kept);
    vs__storage_trim(field->storage, vs__set_subtract(geometry, all, kept));
}

void vs__retreat(vs_coherence *coherence, vs_region *root, vs_set *needed) {
    vs_forest *forest = coherence->forest;
    vs_field *const *fields = root->as_root->fields.items;
    size_t count = root->as_root->fields.count;
    claims *by_field = vs__allocate_zeroed(forest->heap, count * sizeof *by_field);
    vs_sets kept = {0};
    vs_letters letters = {0};
    for (size_t i = 0; i < count; i++) {
        VS_PUSH(forest->heap, kept, points_to_keep(coherence, fields[i], needed));
        write_claims(coherence, &letters, i, (vs_area){root, kept.items[i]});
    }
    vs__net_exchange(coherence->net, &letters);
    VS_EACH (const vs_letter, letter, letters) read_claims(forest, letter, by_field);
    vs__letters_discard(forest->heap, &letters);

    for (size_t i = 0; i < count; i++) {
        answer(coherence, &letters, root, i, &by_field[i]);
        start_afresh(coherence, fields[i]);
        VS_DISCARD(forest->heap, by_field[i]);
    }
    vs__deliver_histories(coherence, root, &letters);

    for (size_t i = 0; i < count; i++) settle_in(coherence, fields[i], kept.items[i]);
    VS_DISCARD(forest->heap, kept);
    vs__free(forest->heap, by_field, count * sizeof *by_field);
}
