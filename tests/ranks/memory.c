/* A rank holds its pieces and ghosts, and gives back what it no longer needs. */
#include "common/process.h"
#include "line.h"

#define BLOCK_BYTES (32 * MIB)
#define SLACK (6 * MIB) /* MPI's own buffers, and the runtime's books */
#define BLOCK (BLOCK_BYTES / 8)

static int64_t resident_after_wait(fixture *f) {
    expect_ok(f, vs_wait(f->rt));
    return resident_bytes();
}

#define expect_blocks_held(f, before, blocks)                                                      \
    expect_between(resident_after_wait(f) - (before), (blocks)*BLOCK_BYTES - SLACK,                \
                   (blocks)*BLOCK_BYTES * 13 / 10 + SLACK)

static void a_rank_holds_its_piece_and_ghosts(fixture *f) {
    if (sanitized()) skip();
    int64_t before = resident_after_wait(f);
    reset_peak_resident_bytes();
    line line = make_line(f, BLOCK);
    vs_partition *halos = vs_partition_grow(line.own, 100);
    vs_partition *ghosts = vs_partition_difference(halos, line.own);
    VS_LAUNCH(f->rt, number, vs_write(line.values, line.own));
    for (int round = 0; round < 3; round++) {
        VS_LAUNCH(f->rt, add, vs_reduce(line.values, ghosts, VS_SUM), BY(1));
        VS_LAUNCH(f->rt, nothing, vs_read(line.values, halos));
    }
    expect_blocks_held(f, before, 1);
    expect_between(peak_resident_bytes() - before, 0, BLOCK_BYTES * 13 / 10 + SLACK);
}

static void evicted_copies_are_given_back(fixture *f) {
    if (sanitized()) skip();
    int64_t before = resident_after_wait(f);
    line line = make_line(f, BLOCK);
    VS_LAUNCH(f->rt, assign, vs_write(line.values, line.own), BY(1));
    VS_LAUNCH(f->rt, nothing, vs_read(line.values, line.next));
    expect_blocks_held(f, before, 2);
    expect_ok(f, vs_evict(line.values, line.all));
    expect_blocks_held(f, before, 1);
    assert_int_equal(value_of(f, VS_LAUNCH(f->rt, total, vs_read(line.values, line.own), SUMMED)),
                     BLOCK * f->ranks);
    vs_field_destroy(line.values);
    expect_blocks_held(f, before, 0);
}

/* A copy that goes stale may be needed again in the next step, so it need not go at once. */
static void stale_copies_are_given_back(fixture *f) {
    if (sanitized()) skip();
    int64_t before = resident_after_wait(f);
    line line = make_line(f, BLOCK);
    VS_LAUNCH(f->rt, assign, vs_write(line.values, line.next), BY(1));
    VS_LAUNCH(f->rt, add, vs_read_write(line.values, line.own), BY(1));
    for (int round = 0; round < 300; round++)
        VS_LAUNCH(f->rt, nothing, vs_read_write(line.values, line.own));
    expect_blocks_held(f, before, 1);
    assert_int_equal(value_of(f, VS_LAUNCH(f->rt, total, vs_read(line.values, line.own), SUMMED)),
                     2 * BLOCK * f->ranks);
}

const test memory_tests[] = {TEST_ONCE(a_rank_holds_its_piece_and_ghosts),
                             TEST_ONCE(evicted_copies_are_given_back),
                             TEST_ONCE(stale_copies_are_given_back),
                             {0}};
