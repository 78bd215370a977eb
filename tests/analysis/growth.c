/* Memory and work in long loops and on many pieces. Both are counted, so nothing here is timed. */
#include "stage.h"

enum { SUM = 1, PRODUCT = 2, LAG = 64 };

typedef void (*loop_body)(stage *self, int64_t round, const void *context);

/* The last third of a loop must take no more memory and work than the third before it. */
static void expect_flat(stage *self, int64_t rounds, loop_body body, const void *context) {
    size_t peak[3] = {0};
    int64_t work[3] = {0};
    for (int64_t round = 0; round < rounds; round++) {
        int64_t third = 3 * round / rounds, before = self->forest.work;
        body(self, round, context);
        if (self->next_id > LAG) self->horizon = self->next_id - LAG;
        work[third] += self->forest.work - before;
        peak[third] = VS_MOST(peak[third], self->heap.bytes);
    }
    assert_in_range(peak[2], 0, peak[1] + peak[1] / 4);
    assert_in_range(work[2], 0, work[1] + work[1] / 4);
}

typedef struct alternation {
    vs_partition *partitions[2];
    int modes[2];
} alternation;

static void alternate(stage *self, int64_t round, const void *context) {
    const alternation *loop = context;
    stage_use_pieces(self, loop->partitions[round % 2], loop->modes[round % 2]);
}

static void loops_over_partitions_stay_flat(void **state) {
    static const int modes[][2] = {{VS_MODE_READ, VS_MODE_READ},  {SUM, SUM},
                                   {VS_MODE_READ, SUM},           {SUM, PRODUCT},
                                   {VS_MODE_WRITE, VS_MODE_READ}, {VS_MODE_WRITE, VS_MODE_WRITE}};
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        stage self;
        stage_open(&self, *(int *)*state, vs_box1(0, 64));
        vs_partition *own = stage_equal(self.root, 4), *halo = stage_grown(own, 2);
        stage_use(&self, self.root, VS_MODE_WRITE);
        expect_flat(&self, 2400, alternate,
                    &(alternation){{own, halo}, {modes[i][0], modes[i][1]}});
        vs__partition_release(halo);
        vs__partition_release(own);
        stage_close(&self);
    }
}

static void slide(stage *self, int64_t round, const void *context) {
    stage_use_box(self, vs_box1(round, round + 2), VS_MODE_READ);
    stage_use_box(self, vs_box1(round + 2, round + 3), *(const int *)context);
}

static void sliding_regions_stay_flat(void **state) {
    (void)state;
    /* Warnock's sets never merge, so its memory does grow with the regions that a program makes. */
    static const int algorithms[] = {VS_RAYCAST, VS_PAINTER}, modes[] = {VS_MODE_WRITE, SUM};
    for (int i = 0; i < 4; i++) {
        stage self;
        stage_open(&self, algorithms[i / 2], vs_box1(0, 1 << 20));
        stage_use(&self, self.root, VS_MODE_WRITE);
        expect_flat(&self, 36000, slide, modes + i % 2);
        stage_close(&self);
    }
}

static int64_t work_per_point(int algorithm, int64_t points) {
    stage self;
    stage_open(&self, algorithm, vs_box1(0, points + 2));
    stage_use(&self, self.root, VS_MODE_WRITE);
    for (int64_t point = 0; point < points; point++) slide(&self, point, &(int){VS_MODE_WRITE});
    int64_t work = self.forest.work / points;
    stage_close(&self);
    return work;
}

static void one_point_tasks_cost_at_most_a_logarithm(void **state) {
    int64_t few = work_per_point(*(int *)*state, 500);
    assert_in_range(work_per_point(*(int *)*state, 8000), 0, 2 * few);
}

static void repartition(stage *self, int64_t round, const void *context) {
    (void)context;
    vs_partition *pieces = stage_equal(self->root, 20 + round * 7 % 97);
    stage_use_pieces(self, pieces, VS_MODE_WRITE);
    assert_in_range(stage_size(self), 0, 2 * (size_t)pieces->count + 117);
    pieces->destroyed = true;
    vs__partition_release(pieces);
}

static void ray_casting_follows_the_present(void **state) {
    (void)state;
    stage self;
    stage_open(&self, VS_RAYCAST, vs_box1(0, 1 << 20));
    expect_flat(&self, 3 * (int64_t)97, repartition, NULL);
    stage_use(&self, self.root, VS_MODE_WRITE);
    assert_int_equal(stage_size(&self), 1);
    stage_close(&self);
}

static void writes_that_cross_settle(void **state) {
    (void)state;
    stage self;
    stage_open(&self, VS_RAYCAST, vs_box2(0, 16, 0, 16));
    alternation loop = {{stage_tiles(self.root, 16, 1), stage_tiles(self.root, 1, 16)},
                        {VS_MODE_WRITE, VS_MODE_WRITE}};
    int reshaped = 0;
    for (int64_t round = 0; round < 600; round++) {
        size_t before = stage_size(&self);
        alternate(&self, round, &loop);
        reshaped += stage_size(&self) != before;
    }
    assert_in_range(reshaped, 1, 20);
    vs__partition_release(loop.partitions[0]);
    vs__partition_release(loop.partitions[1]);
    stage_close(&self);
}

/* Each partition is cut a little further on than the one before. */
static int64_t work_per_write(int64_t partitions) {
    stage self;
    stage_open(&self, VS_RAYCAST, vs_box1(0, 5000));
    for (int64_t write = 0; write < 50 * partitions; write++)
        for (int64_t lo = write % partitions * 7; lo < 4000; lo += 1000)
            stage_use_box(&self, vs_box1(lo, lo + 1000), VS_MODE_WRITE);
    int64_t work = self.forest.work / (50 * partitions);
    stage_close(&self);
    return work;
}

static void a_write_costs_the_same_among_more_partitions(void **state) {
    (void)state;
    assert_in_range(work_per_write(80), 0, 3 * work_per_write(10) / 2);
}

static vs_partition *scattered(stage *self, int64_t pieces, int64_t points, uint64_t one_in) {
    vs_partition *partition = vs__partition_create(self->root, VS_LISTED, pieces);
    vs_ranges runs = {0};
    for (int64_t piece = 0; piece < pieces; piece++) {
        runs.count = 0;
        for (int64_t point = 0; point < points; point++)
            if (vs__mix(vs__mix(1, (uint64_t)piece), (uint64_t)point) % one_in == 0)
                VS_PUSH(&self->heap, runs, (vs_range){point, point + 1});
        vs__piece_set(partition, piece,
                      vs__set_from_boxes(&self->forest.geometry, 1, runs.items, runs.count), false);
    }
    VS_DISCARD(&self->heap, runs);
    return partition;
}

static void heavy_aliasing_does_not_shatter_the_sets(void **state) {
    (void)state;
    stage self;
    stage_open(&self, VS_RAYCAST, vs_box1(0, 8000));
    alternation loop = {{scattered(&self, 40, 8000, 3), stage_equal(self.root, 40)},
                        {SUM, VS_MODE_WRITE}};
    stage_use(&self, self.root, VS_MODE_WRITE);
    for (int64_t round = 0; round < 8; round++) {
        alternate(&self, round, &loop);
        assert_in_range(stage_size(&self), 1, 40);
    }
    vs__partition_release(loop.partitions[0]);
    vs__partition_release(loop.partitions[1]);
    stage_close(&self);
}

static void scattered_reductions_share_one_new_set(void **state) {
    (void)state;
    stage self;
    stage_open(&self, VS_RAYCAST, vs_box1(0, 8000));
    vs_partition *ghosts = scattered(&self, 400, 8000, 400), *own = stage_equal(self.root, 400);
    stage_use_pieces(&self, ghosts, SUM);
    assert_in_range(stage_size(&self), 1, 40);
    stage_use_pieces(&self, own, VS_MODE_WRITE);
    assert_int_equal(stage_size(&self), 400);
    assert_in_range(self.forest.work, 0, 100 * 400);
    vs__partition_release(ghosts);
    vs__partition_release(own);
    stage_close(&self);
}

/* One rank's view of a machine: a few pieces and their halos, out of very many. */
static void untouched_pieces_cost_nothing(void **state) {
    stage self;
    stage_open(&self, *(int *)*state, vs_box1(0, INT64_C(1) << 40));
    vs_partition *own = stage_equal(self.root, 1 << 24), *halo = stage_grown(own, 1);
    for (int round = 0; round < 4; round++) {
        stage_use(&self, self.root, round ? VS_MODE_READ : VS_MODE_WRITE);
        for (int64_t piece = 1000; piece < 1020; piece++) {
            stage_use(&self, vs__piece(halo, piece), VS_MODE_READ);
            stage_use(&self, vs__piece(own, piece), VS_MODE_WRITE);
        }
    }
    assert_in_range(self.heap.bytes, 0, 200000);
    assert_in_range(self.forest.work, 0, 20000);
    vs__partition_release(halo);
    vs__partition_release(own);
    stage_close(&self);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        UNDER_EACH_ALGORITHM(loops_over_partitions_stay_flat),
        UNDER_EACH_ALGORITHM(one_point_tasks_cost_at_most_a_logarithm),
        UNDER_EACH_ALGORITHM(untouched_pieces_cost_nothing),
        cmocka_unit_test(sliding_regions_stay_flat),
        cmocka_unit_test(ray_casting_follows_the_present),
        cmocka_unit_test(writes_that_cross_settle),
        cmocka_unit_test(scattered_reductions_share_one_new_set),
        cmocka_unit_test(a_write_costs_the_same_among_more_partitions),
        cmocka_unit_test(heavy_aliasing_does_not_shatter_the_sets),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
