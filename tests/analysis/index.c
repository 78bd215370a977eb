/* Where ray casting files its sets. */
#include "analysis/cells.h"
#include "stage.h"

/* The cell of the one set that a region has just been written as. */
static const vs_cell *cell_of(stage *self, const vs_region *region) {
    const vs_reach *reach =
        vs__map_get(&((vs_equivalence *)self->analysis)->reaches, (uintptr_t)region->points);
    assert_int_equal(reach->contacts.count, 1);
    return reach->contacts.items->set->cell;
}

static void it_follows_nested_partitions_to_their_leaves(void **state) {
    (void)state;
    stage self;
    stage_open(&self, VS_RAYCAST, vs_box1(0, 100));
    vs_partition *halves = stage_equal(self.root, 2),
                 *fifths = stage_equal(vs__piece(halves, 1), 5);
    vs_partition *halos = stage_grown(fifths, 1);
    stage_use_pieces(&self, fifths, VS_MODE_WRITE);
    const vs_cell *leaf = cell_of(&self, vs__piece(fifths, 3));
    assert_int_equal(leaf->piece, 3);
    assert_ptr_equal(leaf->parent->partition, fifths);
    assert_ptr_equal(leaf->parent->parent->partition, halves);

    /* An aliased partition is never followed. */
    stage_use(&self, vs__piece(halos, 0), VS_MODE_WRITE);
    assert_ptr_equal(cell_of(&self, vs__piece(halos, 0)), leaf->parent);
    vs__partition_release(halos);
    vs__partition_release(fifths);
    vs__partition_release(halves);
    stage_close(&self);
}

static void it_moves_only_when_the_program_does(void **state) {
    (void)state;
    stage self;
    stage_open(&self, VS_RAYCAST, vs_box2(0, 12, 0, 12));
    vs_partition *rows = stage_tiles(self.root, 12, 1), *columns = stage_tiles(self.root, 1, 12);
    stage_use_pieces(&self, rows, VS_MODE_WRITE);
    const vs_cell *top = cell_of(&self, vs__piece(rows, 0))->parent;
    for (int round = 0; round < 100; round++) {
        stage_use_pieces(&self, round % 2 ? rows : columns, VS_MODE_WRITE);
        assert_ptr_equal(top->partition, rows);
    }
    rows->destroyed = true;
    vs_partition *tiles = stage_tiles(self.root, 3, 3);
    stage_use_pieces(&self, tiles, VS_MODE_WRITE);
    assert_ptr_equal(cell_of(&self, vs__piece(tiles, 0))->parent->partition, tiles);
    assert_int_equal(rows->references, 1);
    vs__partition_release(tiles);
    vs__partition_release(rows);
    vs__partition_release(columns);
    stage_close(&self);
}

static vs_set *every(stage *self, int64_t stride) {
    vs_range runs[1000];
    size_t count = 0;
    for (int64_t point = 0; point < 1000; point += stride)
        runs[count++] = (vs_range){point, point + 1};
    return vs__set_from_boxes(&self->forest.geometry, 1, runs, count);
}

/* The set is ragged and lies in one piece, so there is nothing to deal it out to. */
static void an_area_may_name_a_piece_as_it_was_once_known(void **state) {
    (void)state;
    stage self;
    stage_open(&self, VS_RAYCAST, vs_box1(0, 1000));
    vs_partition *spread = vs__partition_create(self.root, VS_SPREAD, 2);
    spread->disjoint = spread->complete = VS_YES;
    vs__piece_set(spread, 0, every(&self, 100), true);
    vs_region *as_first_known = vs__piece(spread, 0);
    vs__piece_set(spread, 0, every(&self, 2), false);
    stage_use(&self, vs__piece(spread, 0), VS_MODE_WRITE);
    stage_use(&self, as_first_known, VS_MODE_WRITE);
    assert_int_equal(self.ids.count, 1);
    assert_int_equal(stage_size(&self), 2);
    vs__partition_release(spread);
    stage_close(&self);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_follows_nested_partitions_to_their_leaves),
        cmocka_unit_test(it_moves_only_when_the_program_does),
        cmocka_unit_test(an_area_may_name_a_piece_as_it_was_once_known),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
