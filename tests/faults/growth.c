/* Memory stays flat in a program that goes on and on, and never waits. */
#include <inttypes.h>

#include "common/kernels.h"
#include "common/process.h"

typedef void (*loop_body)(fixture *f, int64_t round);

/* Caches of things made and destroyed take this much to fill, and ranks drift apart by as much. */
#define CACHE_SLACK (2 * MIB)

typedef struct usage {
    int64_t books, resident, work;
} usage;

/* The most that was held during these rounds, and the analysis's work in them. */
static usage run_rounds(fixture *f, loop_body body, int64_t first, int64_t end) {
    usage most = {.work = -vs_count(f->rt, VS_COUNT_ANALYSIS_WORK)};
    reset_peak_resident_bytes();
    for (int64_t round = first; round < end; round++) {
        body(f, round);
        int64_t books = round % 16 == 0 ? vs_count(f->rt, VS_COUNT_RUNTIME_BYTES) : 0;
        if (books > most.books) most.books = books;
    }
    most.resident = peak_resident_bytes();
    most.work += vs_count(f->rt, VS_COUNT_ANALYSIS_WORK);
    return most;
}

/* The last quarter of a loop needs no more than the first, but for `slack` bytes. */
static void expect_flat(fixture *f, loop_body body, int64_t rounds, int64_t slack) {
    int64_t quarter = rounds / 4;
    usage early = run_rounds(f, body, 0, quarter);
    run_rounds(f, body, quarter, rounds - quarter);
    usage late = run_rounds(f, body, rounds - quarter, rounds);
    expect_ok(f, vs_wait(f->rt));
    print_message("%" PRId64 " tasks: books %" PRId64 " -> %" PRId64 " bytes, resident %" PRId64
                  " -> %" PRId64 " KiB\n",
                  vs_count(f->rt, VS_COUNT_TASKS), early.books, late.books, early.resident / 1024,
                  late.resident / 1024);
    expect_between(late.books, 1, early.books + slack);
    expect_between(late.work, 0, early.work + early.work / 2 + 1000);
    if (!sanitized()) expect_between(late.resident, 0, early.resident + slack + 2 * MIB);
}

static void expect_flat_analysis(fixture *f, loop_body body) {
    int64_t slack = f->ranks == 1 ? scaled(MIB / 4, MIB) : CACHE_SLACK;
    restart(f, "replay=off,window=64");
    expect_flat(f, body, scaled(8000, 1000000), slack);
    restart(f, "replay=on,window=64");
    expect_flat(f, body, scaled(8000, 1000000), slack);
}

static void only_read(fixture *f, int64_t round) {
    VS_LAUNCH(f->rt, nothing, vs_read(f->x, round % 3 == 0 ? f->halves : f->halos));
}

static void only_reduce(fixture *f, int64_t round) {
    VS_LAUNCH(f->rt, add, vs_reduce(f->x, round % 3 == 0 ? f->halves : f->halos, VS_SUM), BY(1));
}

static void read_and_reduce(fixture *f, int64_t round) {
    (round % 2 == 0 ? only_read : only_reduce)(f, round);
}

static void alternate_operators(fixture *f, int64_t round) {
    VS_LAUNCH(f->rt, nothing, vs_reduce(f->x, f->halos, round % 2 == 0 ? VS_SUM : VS_MAX));
}

static void write_part_and_read_all(fixture *f, int64_t round) {
    VS_LAUNCH(f->rt, assign, vs_write(f->x, vs_piece(f->thirds, round % 2)), BY(1));
    VS_LAUNCH(f->rt, nothing, vs_read(f->x, f->halves));
}

static void reading_does_not_grow(fixture *f) { expect_flat_analysis(f, only_read); }

static void reducing_does_not_grow(fixture *f) { expect_flat_analysis(f, only_reduce); }

static void alternating_does_not_grow(fixture *f) {
    expect_flat_analysis(f, read_and_reduce);
    expect_flat_analysis(f, alternate_operators);
    expect_flat_analysis(f, write_part_and_read_all);
}

enum { TASKS_IN_CHURN = 25 };

static void churn(fixture *f, int64_t round) {
    vs_region *part = vs_region_box(f->all, vs_box1(round % 5, 7 + round % 6));
    vs_partition *pieces = vs_partition_equal(part, 8);
    vs_partition *halos = vs_partition_grow(pieces, 1 + round % 2);
    VS_LAUNCH(f->rt, add, vs_reduce(f->x, halos, VS_SUM), BY(1));
    vs_future *sum = VS_LAUNCH(f->rt, total, vs_read(f->x, pieces), SUMMED);
    VS_LAUNCH(f->rt, nothing, vs_read_write(f->y, pieces), vs_input(sum));
    VS_LAUNCH(f->rt, nothing, vs_read(f->y, vs_piece(halos, round % 8)));
    vs_future_destroy(sum);
    vs_partition_destroy(halos);
    vs_partition_destroy(pieces);
    vs_region_destroy(part);
}

static void handles_that_come_and_go_leave_nothing(fixture *f) {
    if (scaled(true, false)) restart(f, "window=256");
    expect_flat(f, churn, scaled(200000, 100000000) / TASKS_IN_CHURN, CACHE_SLACK);
}

static void churn_roots(fixture *f, int64_t round) {
    vs_region *root = vs_region_create(f->rt, "brief", vs_box1(round, round + POINTS));
    vs_field *field = vs_field_create(root, "brief", VS_INT64);
    vs_partition *pieces = vs_partition_equal(root, 2);
    VS_LAUNCH(f->rt, add, vs_reduce(field, root, VS_SUM), BY(1));
    VS_LAUNCH(f->rt, add, vs_read_write(field, pieces), BY(1));
    vs_partition_destroy(pieces);
    vs_field_destroy(field);
    vs_region_destroy(root);
}

static void roots_and_fields_that_come_and_go_leave_nothing(fixture *f) {
    restart(f, "window=64");
    expect_flat(f, churn_roots, scaled(3000, 1000000), CACHE_SLACK);
}

enum { CELLS = 1000 };
static vs_field *cells;
static vs_partition *each_cell;

/* Every round is a short loop that was never seen before, and is worth replaying. */
static void run_a_new_loop(fixture *f, int64_t round) {
    vs_region *written = vs_piece(each_cell, round % CELLS);
    vs_region *read = vs_piece(each_cell, round / CELLS % CELLS);
    for (int i = 0; i < 12; i++)
        VS_LAUNCH(f->rt, nothing, vs_read_write(cells, written), vs_read(cells, read));
}

static void the_replay_cache_is_bounded(fixture *f) {
    restart(f, "window=64");
    vs_region *root = vs_region_create(f->rt, "cells", vs_box1(0, CELLS));
    cells = vs_field_create(root, "cells", VS_INT64);
    each_cell = vs_partition_equal(root, CELLS);
    expect_flat(f, run_a_new_loop, scaled(40000, 1000000), CACHE_SLACK);
    assert_true(vs_count(f->rt, VS_COUNT_LAUNCHES_REPLAYED) > 0);
}

int main(int argc, char **argv) {
    static const test tests[] = {TEST(reading_does_not_grow),
                                 TEST(reducing_does_not_grow),
                                 TEST(alternating_does_not_grow),
                                 TEST(handles_that_come_and_go_leave_nothing),
                                 TEST(roots_and_fields_that_come_and_go_leave_nothing),
                                 TEST_ONCE(the_replay_cache_is_bounded),
                                 {0}};
    return run_suites(argc, argv, (const test *const[]){tests, NULL});
}
