#include "ghosts.h"

#include "bench.h"

#include <stdlib.h>
#include <viewshed.h>

enum { NODES = 1000, GHOSTS = 20, EDGES = 2 * GHOSTS }; /* of a piece; GHOSTS in each neighbour */

typedef struct ring {
    int64_t pieces;
    int64_t *source, *target; /* of each edge; a piece's first GHOSTS lead to the piece before */
    double *values;           /* of each node, at the start */
} ring;

static ring ring_create(int64_t pieces) {
    enum { SPACING = NODES / GHOSTS };
    size_t count = (size_t)pieces;
    ring self = {pieces, bench_allocate(count * EDGES, sizeof(int64_t)),
                 bench_allocate(count * EDGES, sizeof(int64_t)),
                 bench_allocate_huge(count * NODES, sizeof(double))};
    unsigned short seed[3] = {1, 2, 3};
    for (int64_t edge = 0; edge < pieces * EDGES; edge++) {
        int64_t piece = edge / EDGES, side = edge % EDGES < GHOSTS ? -1 : 1;
        int64_t neighbour = (piece + side + pieces) % pieces;
        self.source[edge] = piece * NODES + nrand48(seed) % NODES;
        self.target[edge] = neighbour * NODES + edge % GHOSTS * SPACING + nrand48(seed) % SPACING;
    }
    for (int64_t node = 0; node < pieces * NODES; node++) self.values[node] = (double)(node % 7);
    return self;
}

/* Gives the answer that `values` now holds, which is exact in any order of folding. */
static void ring_finish(ring *self) {
    double sum = 0;
    for (int64_t node = 0; node < self->pieces * NODES; node++)
        sum += self->values[node] * (double)(node % 13);
    bench_answer(sum, 0);
    free(self->source);
    free(self->target);
    free(self->values);
}

/* A step is two launches. Its tasks are empty, except in the steps that make the answer. */
typedef void run_steps(void *state, int64_t steps, bool empty);

static void time_steps(run_steps *run, void *state, int64_t pieces) {
    int64_t tasks = bench_quick() ? 1 << 17 : 1 << 19, steps = tasks / (2 * pieces);
    run(state, steps, true);
    for (int sample = 0; sample < 3; sample++) {
        double start = bench_now_us();
        run(state, steps, true);
        bench_record((bench_now_us() - start) / (double)tasks);
    }
    run(state, 2, false);
}

/* ---- Viewshed ---- */

typedef struct program {
    vs_runtime *runtime;
    vs_field *up, *down, *source, *target;
    vs_partition *own, *out, *ghost;
} program;

static int do_nothing(vs_task *task) {
    (void)task;
    return 0;
}

static int push(vs_task *task) {
    double *own = VS_DATA(double, task, 0), *ghost = VS_DATA(double, task, 1);
    const int64_t *source = VS_DATA(const int64_t, task, 2);
    const int64_t *target = VS_DATA(const int64_t, task, 3);
    VS_FOR_POINTS (node, task, 0) own[node] *= 0.5;
    VS_FOR_POINTS (edge, task, 2) ghost[target[edge]] += own[source[edge]];
    return 0;
}

static void launch(const program *self, vs_task_function body, vs_field *from, vs_field *to) {
    VS_LAUNCH(self->runtime, body, vs_read_write(from, self->own),
              vs_reduce(to, self->ghost, VS_SUM), vs_read(self->source, self->out),
              vs_read(self->target, self->out));
}

static void run_program(void *state, int64_t steps, bool empty) {
    const program *self = state;
    for (int64_t step = 0; step < steps; step++) {
        launch(self, empty ? do_nothing : push, self->up, self->down);
        launch(self, empty ? do_nothing : push, self->down, self->up);
    }
    vs_wait(self->runtime);
}

static vs_field *field_from(vs_region *root, const char *name, vs_type type, const void *values) {
    vs_field *field = vs_field_create(root, name, type);
    vs_import(field, vs_region_bounds(root), values, NULL);
    return field;
}

void measure_ghosts(const void *context) {
    const ghosts_case *chosen = context;
    ring input = ring_create(chosen->pieces);
    program self = {.runtime = vs_start(chosen->settings)};
    vs_region *nodes = vs_region_create(self.runtime, "nodes", vs_box1(0, input.pieces * NODES));
    vs_region *edges = vs_region_create(self.runtime, "edges", vs_box1(0, input.pieces * EDGES));
    self.up = field_from(nodes, "up", VS_DOUBLE, input.values);
    self.down = field_from(nodes, "down", VS_DOUBLE, input.values);
    self.source = field_from(edges, "source", VS_INT64, input.source);
    self.target = field_from(edges, "target", VS_INT64, input.target);
    self.own = vs_partition_equal(nodes, input.pieces);
    self.out = vs_partition_preimage(edges, self.source, self.own);
    self.ghost = vs_partition_image(nodes, self.target, self.out);

    time_steps(run_program, &self, input.pieces);
    vs_export(self.up, vs_region_bounds(nodes), input.values, NULL);
    if (vs_stop(self.runtime) != VS_OK) bench_fail("the program did not run");
    ring_finish(&input);
}

/* ---- The floor ---- */

typedef struct loops {
    const ring *input;
    double *fields[2];
    double *saved[2];          /* for each edge, what waits to be folded into that field */
    uint16_t *slots;           /* for each edge, its target's place in the scratch */
    double scratch[2 * NODES]; /* a piece's two neighbours; reused, so it stays in cache */
} loops;

/* Folds what both neighbours left for this piece. */
static void fold_into(const loops *self, int field, int64_t piece) {
    int64_t last = self->input->pieces - 1;
    int64_t before = piece > 0 ? piece - 1 : last, after = piece < last ? piece + 1 : 0;
    int64_t firsts[2] = {before * EDGES + GHOSTS, after * EDGES};
    for (int side = 0; side < 2; side++)
        for (int64_t edge = firsts[side]; edge < firsts[side] + GHOSTS; edge++)
            self->fields[field][self->input->target[edge]] += self->saved[field][edge];
}

static void push_piece(loops *self, double *own, int64_t piece) {
    for (int64_t node = piece * NODES; node < (piece + 1) * NODES; node++) own[node] *= 0.5;
    for (int64_t edge = piece * EDGES; edge < (piece + 1) * EDGES; edge++)
        self->scratch[self->slots[edge]] += own[self->input->source[edge]];
}

static void run_piece(loops *self, int field, int64_t piece, bool empty) {
    const uint16_t *slots = &self->slots[piece * EDGES];
    double *saved = &self->saved[1 - field][piece * EDGES];
    fold_into(self, field, piece);
    for (int i = 0; i < EDGES; i++) self->scratch[slots[i]] = 0;
    if (!empty) push_piece(self, self->fields[field], piece);
    __asm__ volatile("" ::: "memory"); /* a runtime cannot know that the task was empty */
    for (int i = 0; i < EDGES; i++) saved[i] = self->scratch[slots[i]];
}

static void run_loops(void *state, int64_t steps, bool empty) {
    loops *self = state;
    for (int64_t half = 0; half < 2 * steps; half++)
        for (int64_t piece = 0; piece < self->input->pieces; piece++)
            run_piece(self, (int)(half % 2), piece, empty);
}

void measure_ghosts_floor(const void *context) {
    const ghosts_case *chosen = context;
    ring input = ring_create(chosen->pieces);
    size_t nodes = (size_t)input.pieces * NODES, edges = (size_t)input.pieces * EDGES;
    loops self = {
        .input = &input,
        .fields = {input.values, bench_allocate_huge(nodes, sizeof(double))},
        .saved = {bench_allocate(edges, sizeof(double)), bench_allocate(edges, sizeof(double))},
        .slots = bench_allocate(edges, sizeof(uint16_t))};
    for (size_t node = 0; node < nodes; node++) self.fields[1][node] = input.values[node];
    for (size_t edge = 0; edge < edges; edge++)
        self.slots[edge] =
            (uint16_t)(input.target[edge] % NODES + (edge % EDGES < GHOSTS ? 0 : NODES));

    time_steps(run_loops, &self, input.pieces);
    for (int64_t piece = 0; piece < input.pieces; piece++) fold_into(&self, 0, piece);
    free(self.fields[1]);
    free(self.saved[0]);
    free(self.saved[1]);
    free(self.slots);
    ring_finish(&input);
}
