/* What a rank knows of a partition that none holds all of. */
#include "derive/derive.h"
#include "directory/atlas.h"
#include "shadow.h"

static vs_status learn(vs_partition *partition, vs_region *points) {
    vs_call call;
    VS_ENTER(call, VS_RUNTIME_OF(partition), VS_READS, call.status);
    vs__partition_learn(vs__net(call.runtime), partition, points->points);
    return vs__leave(&call);
}

/* Every rank draws every rank's region, so that all make the same calls. */
static shadow_region draw_own_region(fixture *f, const shadow_region *root) {
    shadow_region own = *root;
    for (int rank = 0; rank < f->ranks; rank++) {
        shadow_region some = draw_subregion(root), fewer = draw_subregion(&some);
        if (rank == f->rank) own = fewer;
    }
    return own;
}

static void expect_known(const shadow_partition *partition, const shadow_region *asked) {
    vs_integers found = {0};
    bool reported[MOST_PIECES] = {false};
    vs__partition_search(partition->handle, asked->handle->points, &found);
    VS_EACH (int64_t, piece, found) reported[*piece] = true;
    VS_DISCARD(partition->handle->forest->heap, found);
    for (int i = 0; i < partition->count; i++) {
        bitmap known = bitmap_of_set(asked->frame, vs__piece(partition->handle, i)->points);
        bitmap needed = combined(BOTH, partition->pieces + i, &asked->points);
        bitmap missing = combined(FIRST_ONLY, &needed, &known);
        bitmap invented = combined(FIRST_ONLY, &known, partition->pieces + i);
        assert_int_equal(count_of(&missing), 0);
        assert_int_equal(count_of(&invented), 0);
        assert_true(reported[i] || count_of(&needed) == 0);
    }
}

static void learn_in_steps(fixture *f) {
    shadow_region root = draw_root(f, 0), parent = draw_subregion(&root);
    shadow_partition partition = draw_colouring(f, &parent, 1 + (int)draw(MOST_PIECES), false);
    if (draw(2)) scatter_pieces(f, &partition);
    if (draw(2)) {
        partition.handle = vs_partition_grow(partition.handle, 1);
        for (int i = 0; i < partition.count; i++) {
            bitmap near = dilated(root.frame, partition.pieces + i, 1);
            partition.pieces[i] = combined(BOTH, &near, &parent.points);
        }
    }
    for (int step = 0; step < 3; step++) {
        shadow_region asked = draw_own_region(f, &root);
        expect_ok(f, learn(partition.handle, asked.handle));
        expect_known(&partition, &asked);
    }
    expect_partition(f, &partition);
    vs_partition_destroy(partition.handle);
}

static void a_rank_learns_the_true_pieces(fixture *f) { for_seeds(f, 80, learn_in_steps); }

static void a_rank_learns_only_its_neighbours(fixture *f) {
    enum { EACH = 10 };
    if (f->ranks <= 2) return;
    int64_t pieces = EACH * f->ranks;
    vs_region *root = vs_region_create(f->rt, "ring", vs_box1(0, 100 * pieces));
    vs_partition *own = vs_partition_equal(root, pieces);
    vs_partition *rims = vs_partition_difference(vs_partition_grow(own, 2), own);
    expect_ok(f, learn(rims, vs_piece(vs_partition_equal(root, f->ranks), 1)));
    assert_int_equal(rims->kind, VS_SPREAD);
    expect_between((int64_t)rims->pieces.count, EACH, 2 * EACH + 2);
}

/* ---- The atlas of a large machine, worked out on one rank that is given all the pieces ---- */

enum { MANY_RANKS = 4096, SIDE = 64, MOST_LETTERS = 24 };

typedef vs_set *(*piece_function)(vs_geometry *geometry, int64_t rank);

static vs_set *block(vs_geometry *geometry, int64_t rank) {
    return vs__set_box(geometry, vs_box1(rank * 1000, rank * 1000 + 1000));
}

/* A million points of its own, and four among the few that are shared, which come first. */
static vs_set *block_and_shared(vs_geometry *geometry, int64_t rank) {
    int64_t own = 4 * MANY_RANKS + rank * 1000000, next = (rank + 1) % MANY_RANKS;
    vs_range runs[] = {
        {own, own + 1000000}, {4 * rank, 4 * rank + 3}, {4 * next + 1, 4 * next + 2}};
    return vs__set_from_boxes(geometry, 1, runs, 3);
}

static vs_set *shuffled_points(vs_geometry *geometry, int64_t rank) {
    vs_range runs[8];
    for (int64_t i = 0; i < 8; i++) {
        int64_t point = (rank * 8 + i) * 12347 % (8 * MANY_RANKS);
        runs[i] = (vs_range){point, point + 1};
    }
    return vs__set_from_boxes(geometry, 1, runs, 8);
}

static vs_set *flat_tile(vs_geometry *geometry, int64_t rank) {
    int64_t row = rank / SIDE * 10, column = rank % SIDE * 5000;
    return vs__set_box(geometry, vs_box2(row - 1, row + 11, column - 1, column + 5001));
}

static void expect_few_letters(fixture *f, piece_function piece_of) {
    vs_forest machine = {.heap = &(vs_heap){0}, .ranks = MANY_RANKS};
    machine.geometry.heap = machine.heap;
    vs_sets pieces = {0};
    for (int rank = 0; rank < MANY_RANKS; rank++)
        VS_PUSH(machine.heap, pieces, piece_of(&machine.geometry, rank));
    vs_atlas atlas;
    vs_region parent = {.forest = &machine, .dims = pieces.items[0]->dims};
    vs__atlas_survey(vs__net(f->rt), &parent, &pieces, &atlas);

    int received[MANY_RANKS] = {0};
    VS_EACH (vs_set *, piece, pieces) {
        vs_letters letters = {0};
        vs__atlas_post(&machine, &atlas, 0, *piece, &letters);
        expect_between((int64_t)letters.count, 1, MOST_LETTERS);
        VS_EACH (vs_letter, letter, letters)
            expect_between(++received[letter->rank], 1, MOST_LETTERS);
    }
    vs__heap_clear(machine.heap);
}

static void no_rank_of_thousands_hears_from_many(fixture *f) {
    if (f->ranks > 1) return;
    expect_few_letters(f, block);
    expect_few_letters(f, block_and_shared);
    expect_few_letters(f, shuffled_points);
    expect_few_letters(f, flat_tile);
}

const test directory_tests[] = {TEST(no_rank_of_thousands_hears_from_many),
                                TEST(a_rank_learns_the_true_pieces),
                                TEST(a_rank_learns_only_its_neighbours),
                                {0}};
