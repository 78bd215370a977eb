/* The scheduler's short cuts keep the order: tasks that run at their launch, steps that wait
 * through one join, and successors that a worker reserves.
 *
 * Each program is mirrored in plain arrays, and any two of its interfering tasks give other values
 * if they swap. Now and then a task is late, so that whatever fails to wait for it overtakes it. */
#include <unistd.h>

#include "common/kernels.h"

enum { MOST_POINTS = 24, LATE_MICROSECONDS = 200, NOBODY = -1 };

typedef struct stirring {
    uint64_t salt;
    int64_t late_piece;
    int spins; /* of each piece, times its number */
    bool fails, spawns;
} stirring;

static void stir_points(uint64_t *to, vs_box own, const uint64_t *from, vs_box read,
                        uint64_t salt) {
    for (int64_t i = read.lo[0]; i < read.hi[0]; i++) salt = 31 * salt + from[i];
    for (int64_t i = own.lo[0]; i < own.hi[0]; i++) to[i] = 37 * to[i] + (salt ^ salt >> 32);
}

static int stir(vs_task *task) {
    stirring how = *VS_ARGS_OF(stirring, task);
    const vs_box own = vs_task_bounds(task, 0), read = vs_task_bounds(task, 1);
    if (how.fails) return vs_task_fail(task, "spilt");
    if (how.spawns) {
        how = (stirring){.salt = how.salt, .late_piece = 0};
        VS_SPAWN(task, stir, vs_read_write(vs_task_field(task, 0), vs_task_region(task, 0, own)),
                 vs_read(vs_task_field(task, 1), vs_task_region(task, 1, read)), VS_ARGS(how));
        return 0;
    }
    if (vs_task_piece(task) == how.late_piece) usleep(LATE_MICROSECONDS);
    for (volatile int64_t left = how.spins * vs_task_piece(task); left > 0; left--) continue;
    stir_points(VS_DATA(uint64_t, task, 0), own, VS_DATA(const uint64_t, task, 1), read, how.salt);
    return 0;
}

/* Two fields, and what they should hold. */
typedef struct pot {
    fixture *f;
    vs_region *root;
    vs_field *fields[2];
    uint64_t mirror[2][MOST_POINTS], launches;
} pot;

static pot open_pot(fixture *f, int64_t points) {
    pot made = {f, vs_region_create(f->rt, "pot", vs_box1(0, points)), .launches = 1};
    for (int i = 0; i < 2; i++) made.fields[i] = vs_field_create(made.root, "stirred", VS_UINT64);
    return made;
}

static void launch_single(pot *self, int to, vs_region *own, int from, vs_region *read,
                          stirring how) {
    how.salt = self->launches++;
    VS_LAUNCH(self->f->rt, stir, vs_read_write(self->fields[to], own),
              vs_read(self->fields[from], read), VS_ARGS(how));
    stir_points(self->mirror[to], vs_region_bounds(own), self->mirror[from], vs_region_bounds(read),
                how.salt);
}

static void launch_index(pot *self, int to, vs_partition *own, int from, vs_partition *read,
                         stirring how) {
    how.salt = self->launches++;
    VS_LAUNCH(self->f->rt, stir, vs_read_write(self->fields[to], own),
              vs_read(self->fields[from], read), VS_ARGS(how));
    for (int64_t piece = 0; piece < vs_partition_pieces(own); piece++)
        stir_points(self->mirror[to], vs_region_bounds(vs_piece(own, piece)), self->mirror[from],
                    vs_region_bounds(vs_piece(read, piece)), how.salt);
}

static void expect_mirrored(const pot *self, int field) {
    uint64_t found[MOST_POINTS] = {0};
    expect_ok(self->f, vs_export(self->fields[field], vs_region_bounds(self->root), found, NULL));
    assert_memory_equal(found, self->mirror[field], sizeof found);
}

static void with_and_without_replay(fixture *f, test_function run) {
    run(f);
    assert_true(f->ranks > 1 || vs_count(f->rt, VS_COUNT_LAUNCHES_REPLAYED) > 0);
    restart(f, "replay=off");
    run(f);
}

/* Where ranks share cores, each exchange takes a time slice. */
static int rounds_of(const fixture *f, int on_one_rank) { return f->ranks == 1 ? on_one_rank : 12; }

/* ---- Tasks that run at their launch ---- */

static const stirring prompt = {.late_piece = NOBODY};

/* Another function, so that it has a pace of its own. */
static int stir_and_spin(vs_task *task) {
    for (volatile int left = 5000; left > 0; left--) continue;
    return stir(task);
}

static void launch_long(pot *self) {
    const stirring how = {.salt = self->launches++, .late_piece = 0};
    VS_LAUNCH(self->f->rt, stir_and_spin, vs_read_write(self->fields[0], self->root),
              vs_read(self->fields[1], self->root), VS_ARGS(how));
    const vs_box all = vs_region_bounds(self->root);
    stir_points(self->mirror[0], all, self->mirror[1], all, how.salt);
}

/* The function turns brief in each quiet stretch. Then it meets a long task, is late itself, or
 * spawns, and so goes back and forth between the graph and the launching thread. */
static void stir_briefly(fixture *f) {
    pot self = open_pot(f, 3);
    vs_partition *own = vs_partition_equal(self.root, 3), *halo = vs_partition_grow(own, 1);
    for (int round = 1; round <= rounds_of(f, 2000); round++) {
        stirring first = prompt;
        if (round % 300 == 0) launch_long(&self);
        if (round % 300 / 10 == 12) first.late_piece = round % 3;
        first.spawns = round % 300 == 220;
        launch_index(&self, 1, own, 0, halo, first);
        launch_index(&self, 0, own, 0, halo, prompt);
        for (int piece = 0; piece < 3; piece++)
            launch_single(&self, 0, vs_piece(own, piece), 1, vs_piece(halo, piece), prompt);
        if (round % 50 == 25) expect_ok(f, vs_wait(f->rt));
    }
    expect_mirrored(&self, 0);
    expect_mirrored(&self, 1);
}

static void brief_tasks_keep_their_order(fixture *f) { with_and_without_replay(f, stir_briefly); }

static void a_brief_task_that_fails_spoils_only_its_points(fixture *f) {
    pot self = open_pot(f, 1);
    for (int round = 0; round < rounds_of(f, 300); round++) {
        launch_single(&self, 0, self.root, 1, self.root, prompt);
        expect_ok(f, vs_wait(f->rt));
    }
    launch_single(&self, 0, self.root, 1, self.root, (stirring){.fails = true});
    launch_single(&self, 1, self.root, 1, self.root, prompt);
    expect_mirrored(&self, 1);
    launch_single(&self, 1, self.root, 0, self.root, prompt);
    assert_int_equal(vs_wait_for(self.fields[1], self.root), VS_ERROR_TASK);
    expect_error(f, VS_ERROR_TASK, "spilt");
}

/* ---- Many steps with the same many predecessors ---- */

/* One launch changes each piece of field 0, and the next reads many of them. So the first waits
 * for many readers, and the second for many writers. */
static void stir_many_to_many(pot *self, vs_partition *own, vs_partition *read, int rounds,
                              int spins) {
    const int64_t pieces = vs_partition_pieces(own);
    const int64_t late[] = {0, pieces - 1, pieces / 2, 1, pieces / 2 - 1};
    for (int step = 0; step < 2 * rounds; step++) {
        const bool is_late = step % 200 < 60 && (step % 200 >= 30 || step % 3 == 0);
        const stirring how = {.late_piece = is_late ? late[step % 5] : NOBODY,
                              .spins = spins * (step % 5)};
        launch_index(self, step % 2, own, 0, step % 2 ? read : own, how);
    }
    expect_mirrored(self, 0);
    expect_mirrored(self, 1);
}

/* Each piece reads every point; the other half; or all but a few at the start, or at the end. */
static void stir_all_to_all(fixture *f) {
    enum { PIECES = 24, HALF = PIECES / 2 };
    for (int pattern = 0; pattern < 4; pattern++) {
        pot self = open_pot(f, PIECES);
        vs_box boxes[PIECES];
        for (int64_t piece = 0; piece < PIECES; piece++) {
            const int64_t other = piece < HALF ? HALF : 0, few = 2 - piece / 2 % 3;
            const vs_box patterns[] = {vs_box1(0, PIECES), vs_box1(other, other + HALF),
                                       vs_box1(few, PIECES), vs_box1(0, PIECES - few)};
            boxes[piece] = patterns[pattern];
        }
        stir_many_to_many(&self, vs_partition_equal(self.root, PIECES),
                          vs_partition_boxes(self.root, boxes, PIECES), rounds_of(f, 30), 0);
    }
}

static void every_task_of_an_all_to_all_waits_for_all(fixture *f) {
    with_and_without_replay(f, stir_all_to_all);
}

/* ---- Successors that a worker reserves ---- */

/* So few tasks at a time, and so uneven, that a worker runs dry after each. */
static void stir_narrowly(fixture *f) {
    for (int64_t pieces = 2; pieces <= 3; pieces++) {
        pot self = open_pot(f, pieces);
        vs_partition *own = vs_partition_equal(self.root, pieces);
        stir_many_to_many(&self, own, vs_partition_grow(own, pieces), rounds_of(f, 300), 2000);
    }
}

static void a_reserved_task_waits_for_its_other_predecessors(fixture *f) {
    with_and_without_replay(f, stir_narrowly);
}

typedef struct turn {
    atomic_int *clock;
    int starts_at, ends_at;
} turn;

/* Moves the clock on by one, between two readings of it. Adds 1 and the sum of use 1 to use 0. */
static int take_turn(vs_task *task) {
    const turn *mine = VS_ARGS_OF(turn, task);
    if (!await_count(mine->clock, mine->starts_at))
        return vs_task_fail(task, "its turn never came");
    atomic_fetch_add(mine->clock, 1);
    if (!await_count(mine->clock, mine->ends_at)) return vs_task_fail(task, "the next never came");
    VS_FOR_POINTS (i, task, 0) VS_DATA(int64_t, task, 0)[i]++;
    return add_total(task);
}

static void launch_turn(fixture *f, int64_t point, vs_box read, turn when) {
    VS_LAUNCH(f->rt, take_turn,
              vs_read_write(f->x, vs_region_box(f->all, vs_box1(point, point + 1))),
              vs_read(f->x, vs_region_box(f->all, read)), VS_ARGS(when));
}

/* The program runs the second task, which leaves it holding the third, and then goes elsewhere. */
static void the_program_does_not_take_a_reserved_task_away(fixture *f) {
    if (f->ranks > 1) return;
    restart(f, "workers=2");
    const vs_box none = vs_box1(0, 0);
    atomic_int clock = 0;
    launch_turn(f, 0, none, (turn){&clock, 0, 2});
    assert_true(await_count(&clock, 1));
    vs_future *second =
        VS_LAUNCH(f->rt, total, vs_read_write(f->x, vs_region_box(f->all, vs_box1(1, 2))), SUMMED);
    launch_turn(f, 2, vs_box1(0, 2), (turn){&clock, 2, 3});
    assert_int_equal(value_of(f, second), 0);
    clock++;
    assert_true(await_count(&clock, 3));
    expect_values(f, f->x, 1, 0, 2);
}

/* The first task leaves its worker holding the fourth, and the third, which outlasts the fourth. */
static void a_busy_worker_does_not_keep_a_reserved_task(fixture *f) {
    if (f->ranks > 1) return;
    restart(f, "workers=2");
    const vs_box none = vs_box1(0, 0);
    atomic_int clock = 0;
    launch_turn(f, 0, none, (turn){&clock, 0, 2});
    assert_true(await_count(&clock, 1));
    launch_turn(f, 1, none, (turn){&clock, 3, 4});
    launch_turn(f, 2, vs_box1(0, 1), (turn){&clock, 2, 5});
    launch_turn(f, 3, vs_box1(0, 2), (turn){&clock, 4, 5});
    clock++;
    assert_true(await_count(&clock, 3));
    expect_values(f, f->x, 1, 1, 2, 3);
}

const test shortcut_tests[] = {TEST(brief_tasks_keep_their_order),
                               TEST(a_brief_task_that_fails_spoils_only_its_points),
                               TEST(every_task_of_an_all_to_all_waits_for_all),
                               TEST(a_reserved_task_waits_for_its_other_predecessors),
                               TEST_ONCE(the_program_does_not_take_a_reserved_task_away),
                               TEST_ONCE(a_busy_worker_does_not_keep_a_reserved_task),
                               {0}};
