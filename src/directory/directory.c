/* A rendezvous. The atlas gives each point a rank. Holders post their pieces there once, and a rank
 * that wants to know what lies on some points asks there, so nobody has to know whom to ask. */
#include "directory/atlas.h"
#include "directory/pieces.h"

enum { SHORT_NOTICE_WORDS = 15 };

typedef struct vs_directory {
    vs_atlas atlas;
    vs_partition *posted; /* the parts of all pieces that lie in this rank's cell; NULL at first */
    vs_map published;     /* the pieces that every rank has */
} vs_directory;

static void close_directory(vs_partition *partition) {
    vs__partition_release(partition->directory->posted);
    vs__map_discard(partition->forest->heap, &partition->directory->published);
    VS_DELETE(partition->forest->heap, partition->directory);
}

static vs_directory *directory_of(vs_partition *partition) {
    if (!partition->directory) partition->directory = VS_NEW(partition->forest->heap, vs_directory);
    partition->close_directory = close_directory;
    return partition->directory;
}

/* The pieces that this rank holds. */
typedef struct holding {
    vs_integers numbers;
    vs_sets sets;
} holding;

static holding list_holding(vs_partition *partition) {
    holding held = {0};
    vs__placed_here(partition->forest, partition->holders, partition->count, &held.numbers);
    VS_EACH (int64_t, piece, held.numbers)
        VS_PUSH(partition->forest->heap, held.sets, vs__piece(partition, *piece)->points);
    return held;
}

static void discard_holding(vs_heap *heap, holding *held) {
    VS_DISCARD(heap, held->numbers);
    VS_DISCARD(heap, held->sets);
}

/* Sends each piece to the rank that a placement gives it. */
static void send_holding(vs_net *net, vs_partition *partition, const vs_placement *placement) {
    vs_forest *forest = partition->forest;
    holding held = list_holding(partition);
    vs_letters letters = {0};
    for (size_t i = 0; i < held.sets.count; i++) {
        int64_t piece = held.numbers.items[i];
        int rank = vs__placed_on(forest, placement, partition->count, piece);
        if (rank != forest->rank) vs__post_piece(forest, &letters, rank, piece, held.sets.items[i]);
    }
    discard_holding(forest->heap, &held);
    vs__deliver_pieces(net, &letters, partition, false);
}

static vs_directory *open_directory(vs_net *net, vs_partition *partition) {
    vs_directory *directory = directory_of(partition);
    if (directory->posted) return directory;
    holding held = list_holding(partition);
    vs_letters letters = {0};
    vs__atlas_survey(net, partition->parent, &held.sets, &directory->atlas);
    for (size_t i = 0; i < held.sets.count; i++)
        vs__atlas_post(partition->forest, &directory->atlas, held.numbers.items[i],
                       held.sets.items[i], &letters);
    discard_holding(partition->forest->heap, &held);
    directory->posted = vs__partition_create(partition->parent, VS_SPREAD, partition->count);
    vs__deliver_pieces(net, &letters, directory->posted, true);
    return directory;
}

/* `posted` has the pieces, as far as they lie where this rank is asked. */
static void answer(vs_partition *partition, vs_partition *posted, const vs_fragments *questions,
                   vs_letters *letters) {
    vs_forest *forest = partition->forest;
    vs_integers pieces = {0};
    VS_EACH (vs_fragment, question, *questions) {
        int asker = (int)question->number;
        vs__partition_search(posted, question->points, &pieces);
        VS_EACH (int64_t, piece, pieces) {
            if (vs__piece_holder(partition, *piece) == asker) continue;
            vs_set *part = vs__set_intersect(&forest->geometry, vs__piece(posted, *piece)->points,
                                             question->points);
            if (part) vs__post_piece(forest, letters, asker, *piece, part);
        }
    }
    VS_DISCARD(forest->heap, pieces);
}

static void ask(vs_net *net, vs_partition *partition, vs_set *points) {
    vs_forest *forest = partition->forest;
    vs_letters letters = {0};
    vs_fragments questions = {0};
    vs_partition *posted = partition;
    if (forest->ranks > 2) {
        vs_directory *directory = open_directory(net, partition);
        posted = directory->posted;
        vs__atlas_post(forest, &directory->atlas, forest->rank, points, &letters);
    } else if (points) { /* there is only one rank to ask */
        vs__post_piece(forest, &letters, 1 - forest->rank, forest->rank, points);
    }
    vs__deliver_fragments(net, forest, &letters, &questions);
    answer(partition, posted, &questions, &letters);
    VS_DISCARD(forest->heap, questions);
    vs__deliver_pieces(net, &letters, partition, true);
}

/* Where a piece of a disjoint partition lies, there is no other to learn of. */
static void know_own_pieces(vs_partition *partition) {
    holding held = list_holding(partition);
    vs__set_assign(&partition->known,
                   vs__set_merge(&partition->forest->geometry, held.sets.items, held.sets.count));
    discard_holding(partition->forest->heap, &held);
}

void vs__partition_learn(vs_net *net, vs_partition *partition, vs_set *points) {
    if (partition->kind != VS_SPREAD) return;
    vs_geometry *geometry = &partition->forest->geometry;
    bool wants_all = points == partition->parent->points;
    if (!partition->known && partition->disjoint == VS_YES && !wants_all)
        know_own_pieces(partition);
    vs_set *unknown = vs__set_subtract(geometry, points, partition->known);
    vs_set *wanted = vs__set_intersect(geometry, unknown, partition->parent->points);
    int64_t anyone_asks = wanted != NULL;
    vs__net_allreduce(net, &anyone_asks, sizeof anyone_asks, vs__merge_maxima);
    if (anyone_asks) ask(net, partition, wanted);
    vs__set_assign(&partition->known, vs__set_unite(geometry, partition->known, unknown));
}

void vs__partition_fetch(vs_net *net, vs_partition *partition, vs_placement *placement) {
    if (partition->kind != VS_SPREAD || placement == partition->holders) return;
    uint64_t id = placement ? placement->id : 0;
    VS_EACH (uint64_t, fetched, partition->fetched)
        if (*fetched == id) return;
    send_holding(net, partition, placement);
    VS_PUSH(partition->forest->heap, partition->fetched, id);
}

/* All ranks but one give zeros, so sums are a broadcast. A small set goes along with its size. */
static vs_set *broadcast(vs_net *net, vs_forest *forest, const vs_set *points, bool sender) {
    vs_bytes bytes = {0};
    int64_t notice[1 + SHORT_NOTICE_WORDS] = {0};
    size_t room = SHORT_NOTICE_WORDS * sizeof *notice;
    if (sender) {
        vs__set_write(forest->heap, &bytes, points);
        notice[0] = (int64_t)bytes.count;
        memcpy(notice + 1, bytes.items, VS_LEAST(bytes.count, room));
    }
    vs__net_allreduce(net, notice, sizeof notice, vs__merge_sums);
    size_t size = (size_t)notice[0];
    const char *cursor = (const char *)(notice + 1);
    if (size > room) {
        if (!sender) bytes = (vs_bytes){vs__allocate_zeroed(forest->heap, size), size, size};
        vs__net_allreduce(net, bytes.items, size, vs__merge_sums);
        cursor = bytes.items;
    }
    vs_set *received = vs__set_read(&forest->geometry, &cursor);
    VS_DISCARD(forest->heap, bytes);
    return received;
}

void vs__partition_publish(vs_net *net, vs_partition *partition, int64_t piece) {
    if (partition->kind != VS_SPREAD) return;
    vs_forest *forest = partition->forest;
    vs_map *published = &directory_of(partition)->published;
    if (vs__map_get(published, (uint64_t)piece)) return;
    bool holder = vs__piece_holder(partition, piece) == forest->rank;
    vs_set *points =
        broadcast(net, forest, holder ? vs__piece(partition, piece)->points : NULL, holder);
    vs__piece_set(partition, piece, points, false);
    vs__map_put(forest->heap, published, (uint64_t)piece, partition);
}

/* Cells do not overlap, so each rank can judge its own. */
static void settle_by_cells(vs_net *net, vs_partition *partition) {
    vs_coverage own = vs__partition_coverage(open_directory(net, partition)->posted);
    int64_t sums[] = {own.overlapping, vs__set_volume(own.points)};
    vs__net_allreduce(net, sums, sizeof sums, vs__merge_sums);
    partition->disjoint = sums[0] == 0 ? VS_YES : VS_NO;
    partition->complete = sums[1] == vs__set_volume(partition->parent->points) ? VS_YES : VS_NO;
}

void vs__partition_settle(vs_net *net, vs_partition *partition) {
    if (partition->disjoint && partition->complete) return;
    if (partition->kind != VS_SPREAD)
        vs__partition_classify(partition);
    else
        settle_by_cells(net, partition);
}
