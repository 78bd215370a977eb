#include "coherence/handover.h"

#include "coherence/supply.h"

/* Followed by a set. The entry's clock is its age, since a rank that replays stops its own. */
typedef struct heading {
    uint64_t field; /* among the root's */
    vs_entry entry;
} heading;

/* Writes come first, because they hide what was recorded before them. */
static void tell(vs_coherence *coherence, vs_letters *letters, int rank, size_t index,
                 const vs_field *field) {
    vs_heap *heap = coherence->forest->heap;
    if (rank == coherence->forest->rank || coherence->seen.count == 0) return;
    vs_bytes *letter = vs__letter_to(heap, letters, rank);
    for (int writes = 1; writes >= 0; writes--)
        VS_EACH (const vs_sighting, seen, coherence->seen) {
            const vs_entry *entry = &seen->entry;
            if ((entry->mode == VS_MODE_WRITE) != writes) continue;
            if (entry->mode == VS_MODE_READ && entry->rank != rank && entry->rank != VS_EVERY_RANK)
                continue;
            heading head = {index, *entry};
            head.entry.clock = field->copies->clock - entry->clock;
            vs__append(heap, letter, &head, sizeof head);
            vs__set_write(heap, letter, seen->points);
        }
}

static void tell_of_field(vs_coherence *coherence, vs_letters *letters, vs_region *root,
                          size_t index, const vs_shape *shape, const vs_declared_use *use) {
    vs_forest *forest = coherence->forest;
    vs_field *field = root->as_root->fields.items[index];
    vs__look(coherence, field, (vs_area){root, field->copies->charge});
    vs_set *owned = vs__seen_owned(coherence, forest->rank);
    if (!owned) return;
    if (shape && use->partition) {
        vs__partition_search(use->partition, owned, &coherence->found);
        VS_EACH (const int64_t, piece, coherence->found) {
            int rank = vs__task_rank(forest, shape, *piece);
            if (rank == forest->rank) continue;
            vs_set *shared = vs__set_intersect(&forest->geometry,
                                               vs__piece(use->partition, *piece)->points, owned);
            vs__look(coherence, field, (vs_area){root, shared});
            tell(coherence, letters, rank, index, field);
        }
        return;
    }
    if (shape) owned = vs__set_intersect(&forest->geometry, use->region->points, owned);
    if (!owned) return;
    vs__look(coherence, field, (vs_area){root, owned});
    for (int64_t piece = 0, last = VS_NO_RANK; piece < (shape ? shape->pieces : forest->ranks);
         piece++) {
        int rank = shape ? vs__task_rank(forest, shape, piece) : (int)piece;
        if (rank != last) tell(coherence, letters, rank, index, field);
        last = rank;
    }
}

/* Pieces may overlap, so points may be told twice; each telling starts with a write, and so hides
 * the one before. */
static void read_letter(vs_coherence *coherence, vs_region *root, const vs_bytes *letter) {
    vs_geometry *geometry = &coherence->forest->geometry;
    for (const char *cursor = letter->items; cursor < letter->items + letter->count;) {
        heading head;
        vs__take(&cursor, &head, sizeof head);
        vs_copies *copies = root->as_root->fields.items[head.field]->copies;
        vs_area area = {
            root, vs__set_subtract(geometry, vs__set_read(geometry, &cursor), copies->tracked)};
        head.entry.clock = copies->clock - head.entry.clock;
        if (area.points) copies->history->algorithm->commit(copies->history, area, &head.entry);
    }
}

static int64_t seen_pending(const vs_coherence *coherence) {
    int64_t volume = 0;
    VS_EACH (const vs_sighting, seen, coherence->seen)
        if (seen->entry.mode > VS_MODE_READ) volume += seen->points->volume;
    return volume;
}

void vs__hand_over(vs_coherence *coherence, vs_region *root, const vs_shape *shape,
                   const vs_declared_use *use, vs_set *gained) {
    vs_geometry *geometry = &coherence->forest->geometry;
    vs_letters letters = {0};
    bool changed = false;
    for (size_t i = 0; i < root->as_root->fields.count; i++) {
        if (root->as_root->fields.items[i]->copies->version == 1) continue;
        changed = true;
        tell_of_field(coherence, &letters, root, i, shape, use);
    }
    if (changed) vs__net_exchange(coherence->net, &letters);
    VS_EACH (const vs_letter, letter, letters) read_letter(coherence, root, &letter->bytes);
    vs__letters_discard(geometry->heap, &letters);

    VS_EACH (vs_field *, field, root->as_root->fields) {
        vs_copies *copies = (*field)->copies;
        vs__look(coherence, *field,
                 (vs_area){root, vs__set_subtract(geometry, gained, copies->tracked)});
        copies->pending += seen_pending(coherence);
        vs__set_assign(&copies->tracked, vs__set_unite(geometry, copies->tracked, gained));
        vs__set_assign(&copies->charge, vs__set_unite(geometry, copies->charge, gained));
        vs__set_assign(&copies->trimmed, NULL);
    }
}

static vs_set *seen_buffers_here(vs_coherence *coherence) {
    coherence->sets.count = 0;
    VS_EACH (const vs_sighting, seen, coherence->seen)
        if (seen->entry.mode > VS_MODE_READ && seen->entry.rank == coherence->forest->rank)
            VS_PUSH(coherence->forest->heap, coherence->sets, seen->points);
    return vs__set_unite_all(&coherence->forest->geometry, coherence->sets.items,
                             coherence->sets.count);
}

static void forget_in_field(vs_coherence *coherence, vs_field *field, vs_set *viewed) {
    vs_geometry *geometry = &coherence->forest->geometry;
    vs_copies *copies = field->copies;
    vs_region *root = field->root;
    int rank = coherence->forest->rank;
    vs__look(coherence, field,
             (vs_area){root, vs__set_subtract(geometry, copies->tracked, viewed)});
    vs_set *held =
        vs__set_unite(geometry, vs__seen_valid(coherence, rank), seen_buffers_here(coherence));
    vs_set *tracked = vs__set_unite(geometry, viewed, held);
    vs__set_assign(&copies->charge,
                   vs__set_unite(geometry, viewed, vs__seen_owned(coherence, rank)));

    vs_area lost = {root, vs__set_subtract(geometry, copies->tracked, tracked)};
    if (!lost.points) return;
    vs__look(coherence, field, lost);
    copies->pending -= seen_pending(coherence);
    copies->history->algorithm->commit(copies->history, lost,
                                       &(vs_entry){.mode = VS_MODE_WRITE, .rank = VS_NO_RANK});
    vs__set_assign(&copies->tracked, tracked);
    if (copies->version == 1) return;
    vs_set *untracked = vs__set_retain(vs__set_subtract(geometry, root->points, tracked));
    VS_PUSH(geometry->heap, coherence->trims,
            (vs_step){.kind = VS_STEP_TRIM, .field = field, .region = root, .points = untracked});
}

vs_set *vs__forget_outside(vs_coherence *coherence, vs_region *root, vs_set *viewed) {
    vs_set *tracked = viewed;
    VS_EACH (vs_field *, field, root->as_root->fields) {
        forget_in_field(coherence, *field, viewed);
        tracked = vs__set_unite(&coherence->forest->geometry, tracked, (*field)->copies->tracked);
    }
    return tracked;
}
