/* Random uses of random region trees, against a history kept for each point. */
#include "common/random.h"
#include "geometry/order.h"
#include "stage.h"

#include <stdlib.h>

enum { POINTS = 512, ENTRIES = 400, PARTITIONS = 8, DEFAULT_SEEDS = 24, KNOWN_AREAS = 12 };

typedef struct world {
    stage stage;
    uint64_t seed;
    random_stream random;
    int64_t side;
    int write_share; /* of 16 */
    vs_partition *partitions[PARTITIONS];
    vs_area areas[KNOWN_AREAS];
    int modes[ENTRIES];
    bool shows[ENTRIES][POINTS]; /* the model */
    bool seen[ENTRIES][POINTS];
} world;

static int64_t below(world *self, int64_t limit) { return random_below(&self->random, limit); }

/* Roots start at -3 on each axis. */
static void mark(const world *self, const vs_set *set, bool *marks) {
    for (vs_rows row = vs__rows(set); set && vs__next_row(&row);) {
        int64_t first = 0;
        for (int axis = 0; axis < set->dims; axis++)
            first = first * self->side + row.start[axis] + 3;
        for (int64_t point = first; point < first + row.length; point++) {
            if (marks[point]) fail_msg("seed %d: a point is reported twice", (int)self->seed);
            marks[point] = true;
        }
    }
}

/* One box, or many small ones. */
static vs_set *random_subset(world *self, vs_set *of) {
    vs_range ranges[100 * VS_MAX_DIMS];
    if (!of) return NULL;
    size_t count = below(self, 3) ? 1 : (size_t)below(self, 100) + 1, dims = (size_t)of->dims;
    int64_t longest = count > 1 || below(self, 2) ? 2 : self->side;
    for (size_t i = 0; i < count * dims; i++) {
        vs_range bounds = of->bounds[i % dims];
        ranges[i].lo = bounds.lo + below(self, bounds.hi - bounds.lo);
        ranges[i].hi = ranges[i].lo + 1 + below(self, longest);
    }
    vs_geometry *geometry = &self->stage.forest.geometry;
    return vs__set_intersect(geometry, of, vs__set_from_boxes(geometry, of->dims, ranges, count));
}

/* Returns a reference. A piece of a spread partition may become better known on the way. */
static vs_region *random_region(world *self) {
    vs_partition *partition = self->partitions[below(self, PARTITIONS)];
    vs_region *region = self->stage.root;
    if (partition && below(self, 12)) {
        int64_t piece = below(self, partition->count);
        if (partition->kind == VS_SPREAD && vs__piece(partition, piece)->partial) {
            vs_set *all = vs__piece(partition->source, piece)->points;
            bool partial = below(self, 2);
            vs_set *known =
                vs__set_unite(&self->stage.forest.geometry, vs__piece(partition, piece)->points,
                              partial ? random_subset(self, all) : all);
            vs__piece_set(partition, piece, known, partial);
        }
        region = vs__piece(partition, piece);
    }
    if (below(self, 6)) return vs__region_retain(region);
    return vs__subregion_create(region, random_subset(self, region->points));
}

static vs_partition *listed_partition(world *self, vs_region *parent, int64_t count, bool tiling) {
    vs_partition *partition = vs__partition_create(parent, VS_LISTED, count);
    vs_set *rest = parent->points;
    for (int64_t piece = 0; piece < count; piece++) {
        vs_set *points = tiling && piece == count - 1 ? rest : random_subset(self, rest);
        if (tiling) rest = vs__set_subtract(&self->stage.forest.geometry, rest, points);
        vs__piece_set(partition, piece, points, false);
    }
    return partition;
}

/* Its source holds the true pieces. */
static vs_partition *spread_partition(world *self, vs_region *parent, int64_t count) {
    vs_partition *partition = vs__partition_create(parent, VS_SPREAD, count);
    partition->source = listed_partition(self, parent, count, below(self, 3));
    vs__partition_classify(partition->source);
    partition->disjoint = partition->source->disjoint;
    partition->complete = partition->source->complete;
    return partition;
}

static vs_partition *random_partition(world *self, vs_region *parent) {
    int64_t count = 1 + below(self, below(self, 2) ? 4 : 24);
    switch (below(self, 6)) {
    case 0: return stage_equal(parent, count);
    case 1: return stage_tiles(parent, count, 1 + below(self, 3));
    case 2: return listed_partition(self, parent, count, true);
    case 3: return listed_partition(self, parent, count, false);
    case 4: return spread_partition(self, parent, count);
    default: break;
    }
    vs_partition *source = stage_equal(parent, count), *grown = stage_grown(source, 1);
    vs__partition_release(source);
    return grown;
}

static void replace_partition(vs_partition **slot, vs_partition *partition) {
    if (*slot) (*slot)->destroyed = true;
    vs__partition_release(*slot);
    *slot = partition;
}

static void add_partition(world *self) {
    vs_region *region = random_region(self);
    bool nested = !region->partial && !region->parent == !region->partition && below(self, 2);
    if (region->parent && !region->partition) nested = !region->parent->partial && below(self, 2);
    replace_partition(self->partitions + below(self, PARTITIONS),
                      random_partition(self, nested ? region : self->stage.root));
    vs__region_release(region);
}

static void replace_area(vs_area *slot, vs_area area) {
    vs__region_release(slot->region);
    vs__set_assign(&slot->points, area.points);
    slot->region = area.region;
}

/* Mostly one that was used before, as in a loop. */
static vs_area random_area(world *self) {
    vs_area *slot = self->areas + below(self, KNOWN_AREAS);
    for (bool fresh = below(self, 2); fresh || !slot->points; fresh = false) {
        vs_region *region = random_region(self);
        replace_area(slot, (vs_area){region, below(self, 4) ? region->points
                                                            : random_subset(self, region->points)});
    }
    return *slot;
}

static void check_interfering(world *self, vs_area area, const bool *inside, int mode) {
    stage *stage = &self->stage;
    bool reported[ENTRIES] = {false};
    stage->ids.count = 0;
    stage->analysis->algorithm->interfering(stage->analysis, area, mode, &stage->ids);
    VS_EACH (uint64_t, id, stage->ids) reported[*id] = true;
    for (uint64_t id = VS_MOST(stage->horizon, 1); id < stage->next_id; id++) {
        bool shows = false;
        for (int point = 0; point < POINTS; point++)
            shows |= self->shows[id][point] & inside[point];
        if (reported[id] != (shows && vs__modes_interfere(self->modes[id], mode)))
            fail_msg("seed %d: use %d is wrong about %d", (int)self->seed, (int)stage->next_id,
                     (int)id);
    }
}

static void check_visible(world *self, vs_area area, const bool *inside) {
    stage *stage = &self->stage;
    vs_sightings sightings = {0};
    memset(self->seen, 0, stage->next_id * sizeof *self->seen);
    stage->analysis->algorithm->visible(stage->analysis, area, &sightings);
    VS_EACH (vs_sighting, sighting, sightings) {
        assert_non_null(sighting->points);
        if (sighting->entry.id == 0) continue;
        assert_int_equal(sighting->entry.clock, 7 * sighting->entry.id);
        mark(self, sighting->points, self->seen[sighting->entry.id]);
    }
    VS_DISCARD(&stage->heap, sightings);
    for (uint64_t id = VS_MOST(stage->horizon, 1); id < stage->next_id; id++) {
        bool wrong = false;
        for (int point = 0; point < POINTS; point++)
            wrong |= self->seen[id][point] != (self->shows[id][point] & inside[point]);
        if (wrong)
            fail_msg("seed %d: use %d sees %d wrongly", (int)self->seed, (int)stage->next_id,
                     (int)id);
    }
}

static void commit(world *self, vs_area area, const bool *inside, int mode) {
    stage *stage = &self->stage;
    uint64_t id = stage->next_id++;
    for (uint64_t older = 1; mode == VS_MODE_WRITE && older < id; older++)
        for (int point = 0; point < POINTS; point++) self->shows[older][point] &= !inside[point];
    vs_entry entry = {.id = id, .mode = mode, .clock = 7 * id};
    memcpy(self->shows[id], inside, POINTS);
    self->modes[id] = mode;
    stage->analysis->algorithm->commit(stage->analysis, area, &entry);
}

static void step(world *self) {
    if (below(self, 25) == 0) add_partition(self);
    vs_area area = random_area(self);
    bool inside[POINTS] = {false};
    mark(self, area.points, inside);
    int mode = below(self, 16) < self->write_share ? VS_MODE_WRITE
               : below(self, 2)                    ? VS_MODE_READ
                                                   : 1 + (int)below(self, 2);
    if (below(self, 2)) check_interfering(self, area, inside, mode);
    if (below(self, 4) == 0) check_visible(self, area, inside);
    if (below(self, 8)) commit(self, area, inside, mode);
    if (below(self, 40) == 0) stage_verify(&self->stage);
    if (below(self, 10) == 0) vs__geometry_collect(&self->stage.forest.geometry);
    if (self->stage.analysis->horizon && below(self, 30) == 0)
        self->stage.horizon +=
            (uint64_t)below(self, (int64_t)(self->stage.next_id - self->stage.horizon) + 1);
}

static void run_seed(int algorithm, uint64_t seed) {
    static const int64_t sides[] = {POINTS, 22, 8};
    world *self = calloc(1, sizeof *self);
    assert_non_null(self);
    self->seed = seed;
    self->random = random_for(seed, 0);
    self->side = sides[seed % 3];
    self->write_share = 1 << below(self, 4);
    vs_box bounds = vs_box3(-3, self->side - 3, -3, self->side - 3, -3, self->side - 3);
    bounds.dims = (int)(seed % 3) + 1;
    stage_open(&self->stage, algorithm, bounds);
    if (below(self, 2)) self->stage.analysis->horizon = NULL;
    for (int64_t i = below(self, PARTITIONS); i > 0; i--) add_partition(self);
    while (self->stage.next_id < ENTRIES) step(self);
    for (int i = 0; i < PARTITIONS; i++) replace_partition(self->partitions + i, NULL);
    for (int i = 0; i < KNOWN_AREAS; i++) replace_area(self->areas + i, (vs_area){0});
    stage_close(&self->stage);
    free(self);
}

static void agrees_with_the_model(void **state) {
    const char *asked = getenv("SEEDS");
    uint64_t seeds = asked ? strtoull(asked, NULL, 10) : DEFAULT_SEEDS;
    for (uint64_t seed = 0; seed < seeds; seed++) run_seed(*(int *)*state, seed);
}

int main(void) {
    const struct CMUnitTest tests[] = {UNDER_EACH_ALGORITHM(agrees_with_the_model)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
