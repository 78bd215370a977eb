#include "workloads.h"

enum { READ = VS_MODE_READ, WRITE = VS_MODE_WRITE, SUM = VS_SUM };
enum { OWN, GHOST, SHARED };

typedef struct clause {
    vs_partition *partition;
    int field, mode;
} clause;

static void add_use(program *self, vs_region *region, int field, int mode, bool ends_task) {
    VS_PUSH(&self->heap, self->uses, (use){{region, region->points}, field, mode, ends_task});
}

static void launch(program *self, const clause *clauses, size_t count) {
    for (int64_t piece = 0; piece < self->pieces; piece++)
        for (size_t i = 0; i < count; i++)
            add_use(self, vs__piece(clauses[i].partition, piece), clauses[i].field, clauses[i].mode,
                    i + 1 == count);
}

#define LAUNCH(self, ...)                                                                          \
    launch(self, (clause[]){__VA_ARGS__}, sizeof((clause[]){__VA_ARGS__}) / sizeof(clause))

static void write_fields(program *self, vs_partition *partition) {
    LAUNCH(self, {partition, 0, WRITE}, {partition, 1, WRITE});
}

static void make_line(program *self, int64_t points_per_piece) {
    self->root =
        vs__root_create(&self->forest, "line", vs_box1(0, self->pieces * points_per_piece));
    self->partitions[OWN] = vs__partition_create(self->root, VS_EQUAL, self->pieces);
    write_fields(self, self->partitions[OWN]);
}

static int64_t random_below(int64_t limit, int64_t a, int64_t b) {
    return (int64_t)(vs__mix(vs__mix(vs__mix(7, (uint64_t)a), (uint64_t)b), 0) % (uint64_t)limit);
}

/* Does the work that a partition puts off until it is first used. */
static vs_partition *finished(vs_partition *partition) {
    vs_integers none = {0};
    vs__partition_classify(partition);
    vs__partition_search(partition, vs__piece(partition, 0)->points, &none);
    return partition;
}

typedef void (*ghost_function)(int64_t piece, int64_t pieces, int64_t ghosts[GHOSTS]);

static vs_partition *ghost_partition(program *self, vs_region *parent, ghost_function list) {
    vs_partition *partition = vs__partition_create(parent, VS_LISTED, self->pieces);
    for (int64_t piece = 0; piece < self->pieces; piece++) {
        int64_t ghosts[GHOSTS];
        vs_range runs[GHOSTS];
        list(piece, self->pieces, ghosts);
        for (int i = 0; i < GHOSTS; i++) runs[i] = (vs_range){ghosts[i], ghosts[i] + 1};
        vs__piece_set(partition, piece, vs__set_from_boxes(&self->forest.geometry, 1, runs, GHOSTS),
                      false);
    }
    return finished(partition);
}

/* Each field in turn is written through one partition while the other is used through another. */
static void swap_fields(program *self, int other_mode) {
    for (int field = 0; field < FIELDS; field++)
        LAUNCH(self, {self->partitions[OWN], field, WRITE},
               {self->partitions[GHOST], !field, other_mode});
}

static void push_step(program *self, int64_t step) {
    (void)step;
    swap_fields(self, SUM);
}

static void pull_step(program *self, int64_t step) {
    (void)step;
    swap_fields(self, READ);
}

/* ---- Graphs ---- */

static void ghosts_among(int64_t piece, int64_t pieces, int64_t nodes, int64_t ghosts[GHOSTS]) {
    for (int i = 0; i < GHOSTS; i++) {
        int64_t neighbour = (piece + (i % 2 ? 1 : pieces - 1)) % pieces;
        ghosts[i] = neighbour * GHOST_NODES + random_below(nodes, piece, i);
    }
}

void ring_ghosts(int64_t piece, int64_t pieces, int64_t ghosts[GHOSTS]) {
    ghosts_among(piece, pieces, GHOST_NODES, ghosts);
}

static void set_up_ghosts(program *self) {
    make_line(self, GHOST_NODES);
    self->partitions[GHOST] = ghost_partition(self, self->root, ring_ghosts);
}

/* On average a node is in four ghost pieces. */
enum { RANDOM_NODES = GHOSTS / 4 };

static void random_ghosts(int64_t piece, int64_t pieces, int64_t ghosts[GHOSTS]) {
    for (int i = 0; i < GHOSTS; i++) ghosts[i] = random_below(pieces * RANDOM_NODES, piece, i);
}

static void set_up_random(program *self) {
    make_line(self, RANDOM_NODES);
    self->partitions[GHOST] = ghost_partition(self, self->root, random_ghosts);
}

/* The first nodes of each piece of a circuit are shared with its neighbours. */
enum { SHARED_NODES = 100, VOLTAGE = 0, CHARGE = 1 };

static void circuit_ghosts(int64_t piece, int64_t pieces, int64_t ghosts[GHOSTS]) {
    ghosts_among(piece, pieces, SHARED_NODES, ghosts);
}

static void set_up_nested(program *self) {
    vs_geometry *geometry = &self->forest.geometry;
    self->root = vs__root_create(&self->forest, "nodes", vs_box1(0, self->pieces * GHOST_NODES));
    vs_ranges runs = {0};
    for (int64_t first = 0; first < self->pieces * GHOST_NODES; first += GHOST_NODES)
        VS_PUSH(&self->heap, runs, (vs_range){first, first + SHARED_NODES});
    vs_set *shared = vs__set_from_bands(geometry, 1, runs.items, runs.count);
    vs_partition *kinds = vs__partition_create(self->root, VS_LISTED, 2);
    vs__piece_set(kinds, 0, vs__set_subtract(geometry, self->root->points, shared), false);
    vs__piece_set(kinds, 1, shared, false);
    finished(kinds);
    self->partitions[OWN] = vs__partition_create(vs__piece(kinds, 0), VS_EQUAL, self->pieces);
    self->partitions[SHARED] = vs__partition_create(vs__piece(kinds, 1), VS_EQUAL, self->pieces);
    self->partitions[GHOST] = ghost_partition(self, vs__piece(kinds, 1), circuit_ghosts);
    write_fields(self, self->partitions[OWN]);
    write_fields(self, self->partitions[SHARED]);
}

static void circuit_step(program *self, int64_t step) {
    (void)step;
    vs_partition *own = self->partitions[OWN], *shared = self->partitions[SHARED];
    vs_partition *ghost = self->partitions[GHOST];
    LAUNCH(self, {own, VOLTAGE, READ}, {shared, VOLTAGE, READ}, {ghost, VOLTAGE, READ});
    LAUNCH(self, {own, CHARGE, WRITE}, {shared, CHARGE, SUM}, {ghost, CHARGE, SUM});
    LAUNCH(self, {own, VOLTAGE, WRITE}, {shared, VOLTAGE, WRITE}, {own, CHARGE, WRITE},
           {shared, CHARGE, WRITE});
}

/* ---- Grids. Piece counts are powers of two. ---- */

enum { TILE = 16 };

static vs_partition *tiles(program *self, const int64_t *counts) {
    vs_partition *partition = vs__partition_create(self->root, VS_TILES, self->pieces);
    memcpy(partition->tiles, counts, sizeof partition->tiles);
    return partition;
}

static vs_partition *halos(vs_partition *source) {
    vs_partition *partition = vs__partition_create(source->parent, VS_GROWN, source->count);
    partition->source = vs__partition_retain(source);
    partition->radius = 1;
    return partition;
}

static void set_up_halos(program *self, int dims) {
    int64_t counts[VS_MAX_DIMS] = {1, 1, 1};
    for (int bit = 0; self->pieces >> bit > 1; bit++) counts[bit % dims] *= 2;
    vs_box bounds = vs_box3(0, counts[0] * TILE, 0, counts[1] * TILE, 0, counts[2] * TILE);
    bounds.dims = dims;
    self->root = vs__root_create(&self->forest, "grid", bounds);
    self->partitions[OWN] = tiles(self, counts);
    self->partitions[GHOST] = halos(self->partitions[OWN]);
    write_fields(self, self->partitions[OWN]);
}

static void set_up_halo2d(program *self) { set_up_halos(self, 2); }
static void set_up_halo3d(program *self) { set_up_halos(self, 3); }

enum { ROWS, COLUMNS };

static void set_up_transpose(program *self) {
    int64_t side = self->pieces * TILE;
    self->root = vs__root_create(&self->forest, "matrix", vs_box2(0, side, 0, side));
    self->partitions[ROWS] = tiles(self, (int64_t[VS_MAX_DIMS]){self->pieces, 1});
    self->partitions[COLUMNS] = tiles(self, (int64_t[VS_MAX_DIMS]){1, self->pieces});
    write_fields(self, self->partitions[ROWS]);
}

/* Sweeps along rows and then along columns, both in place, as in an ADI solver or a 2-D FFT. */
static void transpose_step(program *self, int64_t step) {
    (void)step;
    LAUNCH(self, {self->partitions[ROWS], 0, WRITE}, {self->partitions[ROWS], 1, READ});
    LAUNCH(self, {self->partitions[COLUMNS], 0, WRITE}, {self->partitions[COLUMNS], 1, READ});
}

/* ---- Regions that keep changing ---- */

enum { WIDTH = 1024, REPARTITION_STEPS = 10 };

static void set_up_line(program *self) { make_line(self, WIDTH); }

static vs_region *window(program *self, int64_t lo, int64_t hi) {
    vs_geometry *geometry = &self->forest.geometry;
    vs_set *points =
        vs__set_intersect(geometry, self->root->points, vs__set_box(geometry, vs_box1(lo, hi)));
    VS_PUSH(&self->heap, self->windows, vs__subregion_create(self->root, points));
    return VS_LAST(self->windows);
}

static void sliding_step(program *self, int64_t step) {
    while (self->windows.count > 0) vs__region_release(self->windows.items[--self->windows.count]);
    int field = (int)(step % FIELDS);
    for (int64_t piece = 0; piece < self->pieces; piece++) {
        int64_t lo = piece * WIDTH + 1 + step % (WIDTH - 1);
        add_use(self, window(self, lo, lo + WIDTH), field, WRITE, false);
        add_use(self, window(self, lo - 1, lo + WIDTH + 1), !field, READ, true);
    }
}

/* As a load balancer would, moves every boundary by up to a quarter of a piece. */
static void repartition(program *self, int64_t step) {
    vs_geometry *geometry = &self->forest.geometry;
    self->partitions[OWN]->destroyed = true;
    vs_partition *own = vs__partition_create(self->root, VS_LISTED, self->pieces);
    vs_partition *ghost = vs__partition_create(self->root, VS_LISTED, self->pieces);
    for (int64_t piece = 0, lo = 0, hi; piece < self->pieces; piece++, lo = hi) {
        hi = (piece + 1) * WIDTH;
        if (piece + 1 < self->pieces) hi += random_below(WIDTH / 2, step, piece) - WIDTH / 4;
        vs_set *points = vs__set_box(geometry, vs_box1(lo, hi));
        vs__piece_set(own, piece, points, false);
        vs__piece_set(ghost, piece, vs__set_dilate(geometry, points, 1, self->root->points), false);
    }
    self->partitions[OWN] = finished(own);
    self->partitions[GHOST] = finished(ghost);
}

static void repartition_step(program *self, int64_t step) {
    if (step % REPARTITION_STEPS == 0) repartition(self, step);
    swap_fields(self, READ);
}

/* A transpose has a dependence for every pair of pieces: at 16,384, 2^28 in each launch. */
const workload workloads[] = {
    {"ghosts", set_up_ghosts, push_step, 1, VS_MAX_PIECES, false},
    {"nested", set_up_nested, circuit_step, 1, VS_MAX_PIECES, false},
    {"halo2d", set_up_halo2d, pull_step, 1, VS_MAX_PIECES, false},
    {"halo3d", set_up_halo3d, pull_step, 1, VS_MAX_PIECES, true},
    {"transpose", set_up_transpose, transpose_step, 1, 512, true},
    {"random", set_up_random, push_step, 1, VS_MAX_PIECES, true},
    {"sliding", set_up_line, sliding_step, 1, VS_MAX_PIECES, false},
    {"repartition", set_up_line, repartition_step, REPARTITION_STEPS, VS_MAX_PIECES, true},
};

const size_t workload_count = sizeof workloads / sizeof *workloads;
