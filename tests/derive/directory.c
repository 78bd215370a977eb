/* What a rank knows of a partition that none holds all of. */
#include "derive/derive.h"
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

const test directory_tests[] = {
    TEST(a_rank_learns_the_true_pieces), TEST(a_rank_learns_only_its_neighbours), {0}};
