#include "coherence/handover.h"

#include "coherence/supply.h"

/* Followed by a set. The entry's clock is its age, since a rank that replays stops its own. */
typedef struct heading {
    uint64_t field; /* among the root's */
    vs_entry entry;
} heading;

static bool is_others_copy(const vs_entry *entry, int rank) {
    return entry->mode == VS_MODE_READ && entry->rank != rank && entry->rank != VS_EVERY_RANK;
}

/* Writes come first, because they hide what was recorded before them. */
void vs__tell(vs_coherence *coherence, vs_letters *letters, int rank, size_t index, vs_area area,
              bool all_copies) {
    vs_heap *heap = coherence->forest->heap;
    vs_field *field = area.region->as_root->fields.items[index];
    vs__look(coherence, field, area);
    if (coherence->seen.count == 0) return;
    vs_bytes *letter = vs__letter_to(heap, letters, rank);
    for (int writes = 1; writes >= 0; writes--)
        VS_EACH (const vs_sighting, seen, coherence->seen) {
            if ((seen->entry.mode == VS_MODE_WRITE) != writes) continue;
            if (!all_copies && is_others_copy(&seen->entry, rank)) continue;
            heading head = {index, seen->entry};
            head.entry.clock = field->copies->clock - seen->entry.clock;
            vs__append(heap, letter, &head, sizeof head);
            vs__set_write(heap, letter, seen->points);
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

void vs__deliver_histories(vs_coherence *coherence, vs_region *root, vs_letters *letters) {
    vs__net_exchange(coherence->net, letters);
    VS_EACH (const vs_letter, letter, *letters) read_letter(coherence, root, &letter->bytes);
    vs__letters_discard(coherence->forest->heap, letters);
}

void vs__start_tracking(vs_coherence *coherence, vs_field *field, vs_set *points) {
    vs_geometry *geometry = &coherence->forest->geometry;
    vs_copies *copies = field->copies;
    vs__look(coherence, field,
             (vs_area){field->root, vs__set_subtract(geometry, points, copies->tracked)});
    VS_EACH (const vs_sighting, seen, coherence->seen)
        if (seen->entry.mode > VS_MODE_READ) copies->pending += seen->points->volume;
    vs__set_assign(&copies->tracked, vs__set_unite(geometry, copies->tracked, points));
    vs__set_assign(&copies->trimmed, NULL);
}

static void tell_pieces(vs_coherence *coherence, vs_letters *letters, size_t index, vs_area owned,
                        const vs_shape *shape, vs_partition *partition) {
    vs_forest *forest = coherence->forest;
    vs__partition_search(partition, owned.points, &coherence->found);
    if (coherence->found.count == 0) return;
    const int64_t *piece = coherence->found.items, *end = piece + coherence->found.count;
    while (piece != end) {
        int rank = vs__task_rank(forest, shape, *piece);
        coherence->sets.count = 0;
        for (; piece != end && vs__task_rank(forest, shape, *piece) == rank; piece++)
            if (rank != forest->rank)
                VS_PUSH(forest->heap, coherence->sets, vs__piece(partition, *piece)->points);
        vs_set *wanted =
            vs__set_unite_all(&forest->geometry, coherence->sets.items, coherence->sets.count);
        vs_area shared = {owned.region, vs__set_intersect(&forest->geometry, wanted, owned.points)};
        vs__tell(coherence, letters, rank, index, shared, false);
    }
}

/* The ranks that the shape has tasks on; with no shape, all. */
static void tell_ranks(vs_coherence *coherence, vs_letters *letters, size_t index, vs_area owned,
                       const vs_shape *shape) {
    vs_forest *forest = coherence->forest;
    int64_t count = shape ? shape->pieces : forest->ranks;
    for (int64_t piece = 0, last = VS_NO_RANK; piece < count; piece++) {
        int rank = shape ? vs__task_rank(forest, shape, piece) : (int)piece;
        if (rank != last && rank != forest->rank)
            vs__tell(coherence, letters, rank, index, owned, false);
        last = rank;
    }
}

static void tell_of_field(vs_coherence *coherence, vs_letters *letters, vs_region *root,
                          size_t index, const vs_shape *shape, const vs_declared_use *use) {
    vs_forest *forest = coherence->forest;
    vs_field *field = root->as_root->fields.items[index];
    vs__look(coherence, field, (vs_area){root, field->copies->tracked});
    vs_area owned = {root, vs__seen_owned(coherence, forest->rank)};
    if (shape && use->region)
        owned.points = vs__set_intersect(&forest->geometry, use->region->points, owned.points);
    if (!owned.points) return;
    if (shape && use->partition)
        tell_pieces(coherence, letters, index, owned, shape, use->partition);
    else
        tell_ranks(coherence, letters, index, owned, shape);
}

void vs__hand_over(vs_coherence *coherence, vs_region *root, const vs_shape *shape,
                   const vs_declared_use *use, vs_set *gained) {
    vs_letters letters = {0};
    bool any = false;
    for (size_t i = 0; i < root->as_root->fields.count; i++) {
        if (!vs__has_history(root->as_root->fields.items[i])) continue;
        any = true;
        tell_of_field(coherence, &letters, root, i, shape, use);
    }
    if (any) vs__deliver_histories(coherence, root, &letters);
    VS_EACH (vs_field *, field, root->as_root->fields)
        vs__start_tracking(coherence, *field, gained);
}
