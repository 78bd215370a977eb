/* Only what is needed and missing moves, and tasks run where the model says. */
#include <stdio.h>
#include <unistd.h>

#include "line.h"

enum { BLOCK = 1000, WORD = sizeof(int64_t) };

typedef struct traffic {
    int64_t sent, received, messages;
} traffic;

/* This rank's traffic since the last call with `so_far`. */
static traffic moved(fixture *f, traffic *so_far) {
    expect_ok(f, vs_wait(f->rt));
    traffic before = *so_far;
    *so_far =
        (traffic){vs_count(f->rt, VS_COUNT_BYTES_SENT), vs_count(f->rt, VS_COUNT_BYTES_RECEIVED),
                  vs_count(f->rt, VS_COUNT_MESSAGES_SENT)};
    return (traffic){so_far->sent - before.sent, so_far->received - before.received,
                     so_far->messages - before.messages};
}

/* This rank has sent and received so many points, and sent them in so many messages. */
#define expect_moved(f, so_far, points, message_count)                                             \
    do {                                                                                           \
        traffic lately = moved(f, so_far);                                                         \
        assert_int_equal(lately.sent, (points)*WORD);                                              \
        assert_int_equal(lately.received, (points)*WORD);                                          \
        assert_int_equal(lately.messages, message_count);                                          \
    } while (0)

static int neighbours(const fixture *f) { return (f->rank > 0) + (f->rank < f->ranks - 1); }

static void an_exchange_sends_exactly_the_missing_ghosts(fixture *f) {
    line line = make_line(f, BLOCK);
    vs_partition *narrow = vs_partition_grow(line.own, 2);
    vs_partition *wide = vs_partition_grow(line.own, 5);
    traffic so_far = {0};
    for (int round = 0; round < 8; round++) { /* analysed at first, and then replayed */
        VS_LAUNCH(f->rt, add, vs_read_write(line.values, line.own), BY(1));
        expect_moved(f, &so_far, 0, 0);
        VS_LAUNCH(f->rt, nothing, vs_read(line.values, narrow));
        expect_moved(f, &so_far, 2 * neighbours(f), neighbours(f));
        VS_LAUNCH(f->rt, nothing, vs_read(line.values, narrow));
        expect_moved(f, &so_far, 0, 0);
        VS_LAUNCH(f->rt, nothing, vs_read(line.values, wide));
        expect_moved(f, &so_far, 3 * neighbours(f), neighbours(f));
    }
}

static void only_changed_points_are_sent_again(fixture *f) {
    line line = make_line(f, BLOCK);
    traffic so_far = {0};
    VS_LAUNCH(f->rt, number, vs_write(line.values, line.own));
    VS_LAUNCH(f->rt, nothing, vs_read(line.values, line.next));
    expect_moved(f, &so_far, BLOCK, 1);
    int64_t sparse[BLOCK];
    int64_t count = 0;
    for (int64_t i = 3; i < (int64_t)BLOCK * f->ranks; i += 100) sparse[count++] = i;
    vs_partition *few = vs_partition_within(vs_region_points(line.all, sparse, count), line.own);
    VS_LAUNCH(f->rt, add, vs_read_write(line.values, few), BY(1));
    VS_LAUNCH(f->rt, nothing, vs_read(line.values, line.next));
    expect_moved(f, &so_far, BLOCK / 100, 1);
}

static void a_write_fetches_nothing_and_neither_does_a_new_field(fixture *f) {
    line line = make_line(f, BLOCK);
    traffic so_far = {0};
    VS_LAUNCH(f->rt, nothing, vs_read(line.values, line.next));
    VS_LAUNCH(f->rt, number, vs_write(line.values, line.own));
    VS_LAUNCH(f->rt, add, vs_reduce(line.values, line.own, VS_SUM), BY(1));
    VS_LAUNCH(f->rt, number, vs_write(line.values, line.next));
    expect_moved(f, &so_far, 0, 0);
    VS_LAUNCH(f->rt, add, vs_read_write(line.values, line.own), BY(1));
    expect_moved(f, &so_far, BLOCK, 1);
}

static void reductions_travel_as_buffers_when_they_are_needed(fixture *f) {
    line line = make_line(f, BLOCK);
    vs_partition *halos = vs_partition_grow(line.own, 3);
    traffic so_far = {0};
    VS_LAUNCH(f->rt, number, vs_write(line.values, line.own));
    VS_LAUNCH(f->rt, add, vs_reduce(line.values, halos, VS_SUM), BY(1));
    VS_LAUNCH(f->rt, add, vs_reduce(line.values, halos, VS_SUM), BY(1));
    expect_moved(f, &so_far, 0, 0);
    VS_LAUNCH(f->rt, nothing, vs_read(line.values, line.own));
    expect_moved(f, &so_far, 2 * 3 * neighbours(f), neighbours(f));
    VS_LAUNCH(f->rt, nothing, vs_read(line.values, line.own));
    expect_moved(f, &so_far, 0, 0);
}

static void many_pieces_share_one_message(fixture *f) {
    enum { EACH = 5, MOST = 16 * EACH };
    line line = make_line(f, BLOCK);
    vs_partition *dealt = vs_partition_equal(line.all, (int64_t)EACH * f->ranks);
    int ranks[MOST];
    for (int i = 0; i < MOST; i++) ranks[i] = i % f->ranks;
    expect_ok(f, vs_partition_place(dealt, ranks));
    traffic so_far = {0};
    VS_LAUNCH(f->rt, number, vs_write(line.values, dealt));
    VS_LAUNCH(f->rt, nothing, vs_read(line.values, vs_partition_grow(dealt, 1)));
    expect_moved(f, &so_far, 2 * (EACH - 1) + neighbours(f), f->ranks == 2 ? 1 : 2);
}

static void an_evicted_copy_is_fetched_again(fixture *f) {
    line line = make_line(f, BLOCK);
    traffic so_far = {0};
    VS_LAUNCH(f->rt, number, vs_write(line.values, line.own));
    VS_LAUNCH(f->rt, nothing, vs_read(line.values, line.next));
    expect_ok(f, vs_evict(line.values, line.all));
    VS_LAUNCH(f->rt, nothing, vs_read(line.values, line.own));
    expect_moved(f, &so_far, BLOCK, 1);
    VS_LAUNCH(f->rt, nothing, vs_read(line.values, line.next));
    expect_moved(f, &so_far, BLOCK, 1);
}

static void tasks_run_where_their_first_written_piece_is(fixture *f) {
    int64_t last = f->ranks - 1;
    VS_LAUNCH(f->rt, assign, vs_write(f->x, vs_partition_equal(f->all, POINTS)), BY(f->rank));
    int64_t blocks[POINTS];
    for (int i = 0; i < POINTS; i++) blocks[i] = i * f->ranks / POINTS;
    expect_values_at(f, f->x, blocks, POINTS, __FILE__, __LINE__);

    expect_ok(f, vs_partition_place(f->thirds, (int[]){(int)last, 0, 1}));
    VS_LAUNCH(f->rt, assign, vs_write(f->x, vs_partition_pick(f->thirds, LIST(2, 0, 1))),
              BY(f->rank));
    expect_values(f, f->x, last, last, last, last, 0, 0, 0, 0, 1, 1, 1, 1);

    atomic_int by_written = 0;
    atomic_int by_first = 0;
    VS_LAUNCH(f->rt, tally, vs_read(f->x, vs_piece(f->thirds, 1)),
              vs_read_write(f->y, vs_piece(f->thirds, 0)), TALLY(&by_written));
    VS_LAUNCH(f->rt, tally, vs_read(f->x, vs_piece(f->thirds, 2)),
              vs_read(f->y, vs_piece(f->thirds, 1)), TALLY(&by_first));
    expect_ok(f, vs_wait(f->rt));
    assert_int_equal(by_written, f->rank == last);
    assert_int_equal(by_first, f->rank == 1);
}

typedef struct path {
    char text[32];
} path;

static int create_file(vs_task *task) {
    FILE *file = fopen(VS_ARGS_OF(path, task)->text, "w");
    return file == NULL || fclose(file) != 0;
}

static int await_file(vs_task *task) {
    for (int naps = 0; naps < 10000; naps++) {
        if (unlink(VS_ARGS_OF(path, task)->text) == 0) return 0;
        usleep(1000);
    }
    return vs_task_fail(task, "rank 0 ran nothing while it waited for a message");
}

/* Rank 1 does not produce what rank 0 waits for until rank 0 has run a later task. */
static void computing_overlaps_with_waiting_for_messages(fixture *f) {
    line line = make_line(f, BLOCK);
    vs_region *here = vs_piece(line.own, 0);
    vs_region *there = vs_piece(line.own, 1);
    vs_field *other = vs_field_create(line.all, "other", VS_INT64);
    path sign;
    snprintf(sign.text, sizeof sign.text, "overlap-%d", (int)most_over_ranks(f, getpid()));
    VS_LAUNCH(f->rt, nothing, vs_read(line.values, there), vs_read_write(other, here));
    VS_LAUNCH(f->rt, nothing, vs_read_write(line.values, here));
    expect_ok(f, vs_wait(f->rt));
    VS_LAUNCH(f->rt, await_file, vs_read_write(line.values, there), VS_ARGS(sign));
    VS_LAUNCH(f->rt, nothing, vs_read(line.values, there), vs_read_write(other, here));
    VS_LAUNCH(f->rt, create_file, vs_read_write(line.values, here), VS_ARGS(sign));
    expect_ok(f, vs_wait(f->rt));
}

const test traffic_tests[] = {TEST(an_exchange_sends_exactly_the_missing_ghosts),
                              TEST(only_changed_points_are_sent_again),
                              TEST(a_write_fetches_nothing_and_neither_does_a_new_field),
                              TEST(reductions_travel_as_buffers_when_they_are_needed),
                              TEST(many_pieces_share_one_message),
                              TEST(an_evicted_copy_is_fetched_again),
                              TEST(tasks_run_where_their_first_written_piece_is),
                              TEST(computing_overlaps_with_waiting_for_messages),
                              {0}};
