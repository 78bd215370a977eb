/* The paper's running example, and what each algorithm makes of it.
 *
 * Tasks 0 to 2 write up[own[i]] and add into down[ghost[i]], tasks 3 to 5 do the same with the
 * fields swapped, and tasks 6 to 8 repeat the first three. Task t has the id t + 1. */
#include "analysis/canvas.h"
#include "stage.h"

enum { PIECES = 3, TASKS = 9, SUM = 1, UP = 0, DOWN = 1 };

typedef struct example {
    stage stage;
    vs_analysis *fields[2];
    vs_partition *own, *ghost;
    unsigned follows[TASKS]; /* a bit for each task that the analysis named */
    int next;
} example;

/* Each ghost piece has two points in each of the other owned pieces, and shares one of them. */
static void open_example(example *self, int algorithm) {
    *self = (example){0};
    stage_open(&self->stage, algorithm, vs_box1(0, 6 * (int64_t)PIECES));
    self->fields[UP] = self->stage.analysis;
    self->fields[DOWN] = vs__analysis_create(algorithm, self->stage.root, NULL);
    self->own = stage_equal(self->stage.root, PIECES);
    self->ghost = vs__partition_create(self->stage.root, VS_LISTED, PIECES);
    for (int64_t i = 0; i < PIECES; i++) {
        int64_t next = 6 * ((i + 1) % PIECES), previous = 6 * ((i + 2) % PIECES);
        vs_range runs[] = {{next + 1, next + 3}, {previous + 2, previous + 4}};
        vs__piece_set(self->ghost, i, vs__set_from_boxes(&self->stage.forest.geometry, 1, runs, 2),
                      false);
    }
}

static void close_example(example *self) {
    self->fields[DOWN]->algorithm->destroy(self->fields[DOWN]);
    vs__partition_release(self->own);
    vs__partition_release(self->ghost);
    stage_close(&self->stage);
}

static void run_through(example *self, int last) {
    for (; self->next <= last; self->next++) {
        int task = self->next, written = task / PIECES % 2;
        vs_analysis *fields[] = {self->fields[written], self->fields[!written]};
        vs_region *regions[] = {vs__piece(self->own, task % PIECES),
                                vs__piece(self->ghost, task % PIECES)};
        int modes[] = {VS_MODE_WRITE, SUM};
        self->stage.ids.count = 0;
        for (int use = 0; use < 2; use++)
            fields[use]->algorithm->interfering(fields[use],
                                                (vs_area){regions[use], regions[use]->points},
                                                modes[use], &self->stage.ids);
        VS_EACH (uint64_t, id, self->stage.ids) self->follows[task] |= 1U << (*id - 1);
        for (int use = 0; use < 2; use++)
            fields[use]->algorithm->commit(
                fields[use], (vs_area){regions[use], regions[use]->points},
                &(vs_entry){.id = (uint64_t)task + 1, .mode = modes[use]});
        stage_verify(&self->stage);
    }
}

static void a_task_follows_the_two_others_of_the_group_before(void **state) {
    example self;
    open_example(&self, *(int *)*state);
    run_through(&self, TASKS - 1);
    unsigned ancestors[TASKS] = {0};
    for (int task = 0; task < TASKS; task++) {
        for (int earlier = 0; earlier < task; earlier++)
            if (self.follows[task] >> earlier & 1) ancestors[task] |= ancestors[earlier];
        unsigned reduced = self.follows[task] & ~ancestors[task];
        unsigned others = 7 & ~(1U << task % PIECES);
        assert_int_equal(reduced, task < PIECES ? 0 : others << (task / PIECES - 1) * PIECES);
        ancestors[task] |= self.follows[task];
    }
    close_example(&self);
}

static void the_painter_makes_views_at_t3_and_t6(void **state) {
    (void)state;
    static const uint64_t views[] = {0, 0, 0, 1, 1, 1, 2, 2, 2};
    example self;
    open_example(&self, VS_PAINTER);
    for (int task = 0; task < TASKS; task++) {
        run_through(&self, task);
        assert_int_equal(((vs_canvas *)self.fields[UP])->views_made, views[task]);
    }
    /* The next view, of three writes, covers the two before it. */
    assert_int_equal(stage_size(&self.stage), 9);
    stage_use(&self.stage, vs__piece(self.ghost, 0), SUM);
    assert_int_equal(stage_size(&self.stage), 4);
    close_example(&self);
}

static void the_painter_nests_views(void **state) {
    (void)state;
    stage stage;
    stage_open(&stage, VS_PAINTER, vs_box1(0, 24));
    vs_partition *halves = stage_equal(stage.root, 2);
    vs_partition *thirds = stage_equal(vs__piece(halves, 0), 3);
    stage_use_pieces(&stage, thirds, VS_MODE_WRITE);
    stage_use(&stage, vs__piece(halves, 0), VS_MODE_READ);
    stage_use(&stage, stage.root, SUM);
    assert_int_equal(stage.ids.count, 4);

    const vs_tree_node *top = ((vs_canvas *)stage.analysis)->top;
    assert_null(top->children);
    const vs_tree_node *first_half = vs__map_get(&vs__tree_node_of(top->views)->children_by_key, 0);
    assert_int_equal(vs__tree_node_of(first_half->views)->children_by_key.count, 3);
    vs__partition_release(thirds);
    vs__partition_release(halves);
    stage_close(&stage);
}

static void expect_sets(int algorithm, const size_t *sets) {
    example self;
    open_example(&self, algorithm);
    for (int task = 0; task < TASKS; task++) {
        run_through(&self, task);
        assert_int_equal(stage_size(&self.stage), sets[task]);
    }
    close_example(&self);
}

static void warnock_stops_cutting_after_t5(void **state) {
    (void)state;
    expect_sets(VS_WARNOCK, (size_t[]){2, 3, 3, 5, 8, 12, 12, 12, 12});
}

static void ray_casting_merges_at_t6(void **state) {
    (void)state;
    expect_sets(VS_RAYCAST, (size_t[]){1, 2, 3, 5, 8, 12, 9, 6, 3});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        UNDER_EACH_ALGORITHM(a_task_follows_the_two_others_of_the_group_before),
        cmocka_unit_test(the_painter_makes_views_at_t3_and_t6),
        cmocka_unit_test(the_painter_nests_views),
        cmocka_unit_test(warnock_stops_cutting_after_t5),
        cmocka_unit_test(ray_casting_merges_at_t6),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
