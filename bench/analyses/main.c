/* The three analyses side by side: their own time for each task, with no scheduler or replay. */
#include "base/settings.h"
#include "bench.h"
#include "steps.h"
#include "workloads.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* History is kept as if the window of unfinished tasks were always full. */
enum { WINDOW = 65536 };
enum { WARM_STEPS = 3, MOST_STEPS = 500, LEAST_SAMPLES = 7, MOST_SAMPLES = 15, NAME_SIZE = 64 };

enum { FIRST_BUDGET_US = 15000, STEADY_BUDGET_US = 25000 };

static const char *const systems[] = {
    [VS_RAYCAST] = "raycast", [VS_WARNOCK] = "warnock", [VS_PAINTER] = "painter"};

typedef struct trial {
    const workload *workload;
    int64_t pieces;
    int algorithm;
} trial;

typedef struct run {
    program program;
    vs_analysis *fields[FIELDS];
    uint64_t next_id, horizon;
    int64_t steps;
    vs_ids ids;
    bool summing; /* the dependences, for the systems to agree on */
    double sum;
} run;

static void add_to_sum(run *self) {
    self->ids.count = vs__sort_unique(self->ids.items, self->ids.count);
    VS_EACH (uint64_t, id, self->ids) self->sum += (double)(self->next_id - *id);
}

/* Analyses the program's tasks as the runtime would, and returns the time for each. */
static double analyse(run *self) {
    vs_geometry *geometry = &self->program.forest.geometry;
    const use *first = self->program.uses.items, *end = first + self->program.uses.count;
    uint64_t first_id = self->next_id;
    double start = bench_now_us();
    for (const use *next = first; next < end; next++) {
        vs_analysis *field = self->fields[next->field];
        field->algorithm->interfering(field, next->area, next->mode, &self->ids);
        if (!next->ends_task) continue;
        for (; first <= next; first++) {
            field = self->fields[first->field];
            field->algorithm->commit(field, first->area,
                                     &(vs_entry){.id = self->next_id, .mode = first->mode});
        }
        if (self->summing) add_to_sum(self);
        self->ids.count = 0;
        if (++self->next_id > WINDOW) self->horizon = self->next_id - WINDOW;
    }
    if (vs__collection_due(geometry)) vs__geometry_collect(geometry);
    self->program.uses.count = 0;
    return (bench_now_us() - start) / (double)(self->next_id - first_id);
}

/* A run is never freed, so that at every size a first step pays for memory that is new. */
static run *set_up(const trial *self) {
    run *made = bench_allocate(1, sizeof *made);
    program *program = &made->program;
    program->forest =
        (vs_forest){.heap = &program->heap, .geometry.heap = &program->heap, .ranks = 1};
    program->pieces = self->pieces;
    self->workload->set_up(program);
    for (int field = 0; field < FIELDS; field++)
        made->fields[field] = vs__analysis_create(self->algorithm, program->root, &made->horizon);
    made->next_id = 1;
    analyse(made);
    self->workload->step(program, made->steps++);
    vs__geometry_collect(&program->forest.geometry);
    return made;
}

static double next_step(const trial *self, run *state) {
    self->workload->step(&state->program, state->steps++);
    return analyse(state);
}

static void case_name(char *name, const trial *self, const char *suffix) {
    snprintf(name, NAME_SIZE, "%s-%" PRId64 "-%s", self->workload->name, self->pieces, suffix);
}

static bool is_long(const trial *self) {
    return self->pieces > 512 || (self->pieces == 512 && self->workload->heavy);
}

static void measure_first(const void *context) {
    const trial *self = context;
    double start = bench_now_us();
    for (int sample = 0; sample < MOST_SAMPLES && bench_now_us() - start < FIRST_BUDGET_US;
         sample++)
        bench_record(analyse(set_up(self)));
}

static void measure_steady(const void *context) {
    const trial *self = context;
    int period = self->workload->period;
    run *state = set_up(self);
    state->summing = true;
    analyse(state);
    next_step(self, state);
    bench_answer(state->sum, 0);
    state->summing = false;
    /* The first steps' garbage is not the steady state's. */
    vs__geometry_collect(&state->program.forest.geometry);
    while (state->steps < WARM_STEPS || state->steps % period) next_step(self, state);

    int least = bench_quick() && is_long(self) && self->algorithm == VS_PAINTER ? 1 : LEAST_SAMPLES;
    double start = bench_now_us();
    for (int sample = 0;
         sample < least || (state->steps < MOST_STEPS && bench_now_us() - start < STEADY_BUDGET_US);
         sample++) {
        double total = 0;
        for (int step = 0; step < period; step++) total += next_step(self, state);
        bench_record(total / period);
    }

    char name[NAME_SIZE];
    size_t size = 0;
    for (int field = 0; field < FIELDS; field++)
        size += state->fields[field]->algorithm->size(state->fields[field]);
    case_name(name, self, "size");
    bench_record_as(name, systems[self->algorithm], (double)size,
                    self->algorithm == VS_PAINTER ? "entries" : "sets");
}

static int do_nothing(vs_task *task) {
    (void)task;
    return 0;
}

static vs_partition *make_ring_ghosts(vs_region *nodes, int64_t pieces) {
    int64_t *ghosts = bench_allocate((size_t)pieces * GHOSTS, sizeof *ghosts);
    int64_t *starts = bench_allocate((size_t)pieces + 1, sizeof *starts);
    for (int64_t piece = 0; piece < pieces; piece++) {
        ring_ghosts(piece, pieces, ghosts + starts[piece]);
        starts[piece + 1] = starts[piece] + GHOSTS;
    }
    vs_partition *partition = vs_partition_points(nodes, ghosts, starts, pieces);
    free(ghosts);
    free(starts);
    return partition;
}

/* The whole first step of `ghosts`, through the public API, from its launch until it has run. */
static void measure_wall(const void *context) {
    const trial *self = context;
    char settings[NAME_SIZE];
    snprintf(settings, sizeof settings, "replay=off,analysis=%s", systems[self->algorithm]);
    vs_runtime *runtime = vs_start(settings);
    vs_region *nodes = vs_region_create(runtime, "nodes", vs_box1(0, self->pieces * GHOST_NODES));
    vs_field *up = vs_field_create(nodes, "up", VS_DOUBLE);
    vs_field *down = vs_field_create(nodes, "down", VS_DOUBLE);
    vs_partition *own = vs_partition_equal(nodes, self->pieces);
    vs_partition *ghost = make_ring_ghosts(nodes, self->pieces);
    double one = 1;
    VS_FILL(up, own, one);
    VS_FILL(down, own, one);
    vs_wait(runtime);

    double start = bench_now_us();
    VS_LAUNCH(runtime, do_nothing, vs_read_write(up, own), vs_reduce(down, ghost, VS_SUM));
    VS_LAUNCH(runtime, do_nothing, vs_read_write(down, own), vs_reduce(up, ghost, VS_SUM));
    vs_wait(runtime);
    bench_record(bench_now_us() - start);
    stop_or_fail(runtime);
}

static bool in_quick_run(const trial *self) {
    if (self->pieces == 16384) return self->algorithm == VS_RAYCAST || !self->workload->heavy;
    return self->pieces == 64 || self->pieces == 512;
}

static void add_case(trial self, const char *suffix, void (*measure)(const void *)) {
    char name[NAME_SIZE];
    case_name(name, &self, suffix);
    for (self.algorithm = VS_PAINTER; self.algorithm >= VS_RAYCAST; self.algorithm--)
        bench_add(&(bench_entry){
            .name = name,
            .system = systems[self.algorithm],
            .measure = measure,
            .context = &self,
            .context_size = sizeof self,
            .rounds = is_long(&self) && (bench_quick() || self.algorithm != VS_RAYCAST) ? 1 : 0,
            .full_only = !in_quick_run(&self)});
}

int main(int argc, char **argv) {
    static const int64_t sizes[] = {4, 16, 64, 256, 512, 4096, 16384};
    bench_start(argc, argv);
    for (size_t i = 0; i < workload_count; i++)
        for (size_t size = 0; size < sizeof sizes / sizeof *sizes; size++) {
            if (sizes[size] > workloads[i].most_pieces) continue;
            add_case((trial){workloads + i, sizes[size], 0}, "first", measure_first);
            add_case((trial){workloads + i, sizes[size], 0}, "steady", measure_steady);
        }
    add_case((trial){workloads, 512, 0}, "wall", measure_wall);
    return bench_finish();
}
