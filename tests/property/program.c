#include "program.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "observed.h"
#include "steps.h"

enum { ALWAYS = FEATURE_COUNT };

typedef struct step_kind {
    void (*run)(world *world, dice *dice);
    int feature;
    int weight, weight_in_loops;
} step_kind;

static const step_kind kinds[] = {
    {step_root, ALWAYS, 0, 0},
    {step_field, ALWAYS, 2, 0},
    {step_equal_partition, ALWAYS, 2, 0},
    {step_partition, ALWAYS, 10, 1},
    {step_region, ALWAYS, 5, 1},
    {step_destroy, WITH_DESTROY, 4, 1},
    {step_place, WITH_PLACE, 1, 1},
    {step_index_launch, ALWAYS, 30, 50},
    {step_single_launch, ALWAYS, 16, 20},
    {step_sweep, ALWAYS, 5, 10},
    {step_slide, ALWAYS, 2, 0},
    {step_by_colour, WITH_DERIVE, 1, 0},
    {step_image, WITH_DERIVE, 2, 0},
    {step_preimage, WITH_DERIVE, 1, 0},
    {step_regroup, WITH_REGROUP, 1, 0},
    {step_fill, WITH_FILL, 3, 4},
    {step_copy, WITH_COPY, 3, 3},
    {step_access, WITH_ACCESS, 2, 1},
    {step_import, WITH_IMPORT, 2, 1},
    {step_export, WITH_EXPORT, 1, 1},
    {step_evict, WITH_EVICT, 2, 1},
    {step_wait, ALWAYS, 1, 2},
    {step_wait_for, WITH_ACCESS, 1, 1},
    {step_future_wait, WITH_FUTURES, 2, 4},
};

/* Every program opens with these kinds of step, so that the others have something to work on. */
static const int opening[] = {0, 1, 2, 1, 3, 3, 3};

typedef struct step {
    const step_kind *kind;
    uint64_t seed;
    int rounds; /* of the loop that it opens, or 1 */
    int length; /* of that loop */
    int cycle;  /* its choices repeat after so many rounds */
    int rarity; /* it runs in about one of so many rounds */
} step;

typedef struct program {
    step steps[MOST_STEPS];
    int count;
    bool with[FEATURE_COUNT];
    int usual_pieces, fold_limit, forget_after, churn_limit; /* these shape the order too */
} program;

/* ---- Inventing it ---- */

static step invent_step(dice *dice, const step_kind *kind) {
    return (step){kind, roll_bits(dice), .rounds = 1, .length = 1, .cycle = 1, .rarity = 1};
}

static const step_kind *roll_kind(dice *dice, bool in_loop) {
    const step_kind *chosen = kinds;
    int total = 0;
    for (const step_kind *kind = kinds; kind < kinds + sizeof kinds / sizeof *kinds; kind++) {
        int weight = in_loop ? kind->weight_in_loops : kind->weight;
        total += weight;
        if (roll_below(dice, total) < weight) chosen = kind;
    }
    return chosen;
}

static void add_loop(program *program, dice *dice) {
    step *body = &program->steps[program->count];
    int length = roll_between(dice, 1, 6);
    for (int i = 0; i < length; i++) {
        bool rare = roll_percent(dice, 20);
        body[i] = invent_step(dice, roll_kind(dice, !rare));
        if (rare) body[i].rarity = roll_between(dice, 5, 20);
        if (roll_percent(dice, rare ? 50 : 10)) body[i].cycle = rare ? MOST_ROUNDS : 2 + i % 2;
    }
    body->length = length;
    body->rounds = roll_between(dice, 8, program->with[WITH_LARGE] ? 12 : MOST_ROUNDS);
    program->count += length;
}

/* Features that change a program's whole character are on in only some programs. */
static void choose_character(program *program, dice *dice) {
    static const int large_counts[] = {64, 100, 144, 210, 256};
    program->with[WITH_LARGE] &= roll_percent(dice, 6);
    program->with[WITH_FAILURES] &= roll_percent(dice, 15);
    program->with[WITH_SLOW] &= roll_percent(dice, 25);
    program->with[WITH_SPAWN] &= roll_percent(dice, 35);
    int large = large_counts[roll_below(dice, sizeof large_counts / sizeof *large_counts)];
    int small = roll_percent(dice, 15) ? roll_between(dice, 7, 24) : roll_between(dice, 2, 6);
    program->usual_pieces = program->with[WITH_LARGE] ? large : small;
    program->fold_limit = roll_percent(dice, 50) ? roll_between(dice, 1, 4) : 16;
    program->forget_after = roll_percent(dice, 50) ? roll_between(dice, 1, 6) : 64;
    program->churn_limit = roll_percent(dice, 30) ? roll_below(dice, 3) : 64;
}

static program invent_program(const trial *trial) {
    dice dice = {scramble(trial->seed, 0)};
    program program = {0};
    memcpy(program.with, trial->with, sizeof program.with);
    choose_character(&program, &dice);
    for (int roots = roll_percent(&dice, 30) ? 2 : 1; roots > 0; roots--)
        for (size_t i = 0; i < sizeof opening / sizeof *opening; i++)
            program.steps[program.count++] = invent_step(&dice, &kinds[opening[i]]);
    for (int end = program.count + roll_between(&dice, 5, 60); program.count < end;) {
        if (roll_percent(&dice, 6))
            add_loop(&program, &dice);
        else
            program.steps[program.count++] = invent_step(&dice, roll_kind(&dice, false));
    }
    return program;
}

/* ---- Running it once ---- */

static void run_step(world *world, const step *step, int round, unsigned dropped) {
    if (world->ended || (step->kind->feature != ALWAYS && !world->with[step->kind->feature]))
        return;
    dice choices = {scramble(step->seed, (uint64_t)(round % step->cycle))};
    world->fresh = (dice){scramble(~step->seed, (uint64_t)round)};
    world->next_tag = roll_bits(&world->fresh);
    world->dropped = dropped;
    if (roll_below(&world->fresh, step->rarity) == 0) step->kind->run(world, &choices);
}

static void run_steps(world *world, const program *program, const cuts *cuts) {
    for (int first = 0; first < program->count; first += program->steps[first].length) {
        const step *opener = &program->steps[first];
        int rounds = world->with[WITH_LOOPS] ? opener->rounds : 1;
        for (int round = 0; round < rounds && round < cuts->rounds; round++)
            for (int i = first; i < first + opener->length; i++)
                if (!cuts->removed[i]) run_step(world, &program->steps[i], round, cuts->dropped[i]);
    }
}

/* Reads all that is left, before or after a wait for everything. */
static void read_results(world *world, bool wait_first) {
    if (wait_first) step_wait(world, NULL);
    for (int i = 0; i < world->futures.count; i++)
        wait_for_future(world, (future *)world->futures.entries[i]);
    for (int i = 0; i < world->fields.count && world->with[WITH_EXPORT]; i++)
        export_unspoilt(world, (field *)world->fields.entries[i]);
}

/* The environment is laid over the settings that a run asks for. */
static const char *find_in_environment(const char *setting) {
    const char *options = getenv("VIEWSHED_OPTIONS");
    return options != NULL ? strstr(options, setting) : NULL;
}

static int fold_limit_in_force(const program *program) {
    static const char key[] = "fold_limit=";
    const char *found = find_in_environment(key);
    return found != NULL ? (int)strtol(found + sizeof key - 1, NULL, 10) : program->fold_limit;
}

typedef struct run {
    char settings[160];
    bool observed, printing;
} run;

static world *start_world(const program *program, const run *run) {
    world *started = NEW(world, 1);
    started->runtime = vs_start(run->settings);
    started->rank = vs_rank(started->runtime);
    started->ranks = vs_ranks(started->runtime);
    memcpy(started->with, program->with, sizeof started->with);
    started->printing = run->printing && started->rank == 0;
    started->checking = find_in_environment("check=on") != NULL;
    started->usual_pieces = program->usual_pieces;
    started->order = order_create(started, fold_limit_in_force(program));
    if (run->observed) started->observed = observe(started);
    if (program->with[WITH_FAILURES]) vs_on_error(started->runtime, NULL, NULL);
    create_operators(started);
    return started;
}

/* The first run that is observed leaves its order in `first`, for the others to equal. */
static bool run_once(const program *program, const trial *trial, const run *run, closure *first,
                     totals *totals) {
    world *world = start_world(program, run);
    if (trial->printing && world->rank == 0)
        fprintf(stderr, "-- %s%s\n", run->settings, run->observed ? ", observed" : "");
    run_steps(world, program, &trial->cuts);
    read_results(world, trial->seed % 2 == 0);
    totals->runs++;
    totals->tasks += world->tasks;
    totals->launches += vs_count(world->runtime, VS_COUNT_LAUNCHES);
    totals->replayed += vs_count(world->runtime, VS_COUNT_LAUNCHES_REPLAYED);
    vs_status status = vs_stop(world->runtime);
    if (status != (world->first_failure != 0 ? VS_ERROR_TASK : VS_OK))
        mismatch(world, "stop gave status %d", status);
    for (const launch *launch = world->first_launch; launch != NULL; launch = launch->next)
        check_runs(launch);
    order_check_times(world->order);
    if (run->observed) check_observed(world, first);
    bool right = !world->wrong;
    arena_clear();
    return right;
}

/* ---- Running it in every way ---- */

static run choose_run(const program *program, dice *dice, const char *analysis, bool replay) {
    static const int windows[] = {1, 4, 16, 256, 65536, 65536};
    run chosen = {.observed = program->with[WITH_ORDER]};
    int workers = roll_between(dice, 1, 3);
    int window = windows[roll_below(dice, sizeof windows / sizeof *windows)];
    int delay = roll_percent(dice, 30) ? 100 : 0;

    bool verify = roll_percent(dice, program->with[WITH_LARGE] ? 10 : 50);
    snprintf(chosen.settings, sizeof chosen.settings,
             "analysis=%s,replay=%s,workers=%d,window=%d,fold_limit=%d,delay=%d,verify=%s,"
             "forget_after=%d,churn_limit=%d",
             analysis, replay ? "on" : "off", workers, window, program->fold_limit, delay,
             verify && program->with[WITH_VERIFY] ? "on" : "off", program->forget_after,
             program->churn_limit);
    return chosen;
}

bool try_program(const trial *trial, totals *totals) {
    static const struct {
        const char *name;
        int feature;
    } analyses[] = {{"raycast", ALWAYS}, {"warnock", WITH_WARNOCK}, {"painter", WITH_PAINTER}};
    enum { OBSERVED, OBSERVED_WITH_REPLAY, UNOBSERVED, WAYS };
    program program = invent_program(trial);
    closure first = {0};
    bool right = true;
    for (int i = 0; i < 3 * WAYS && right; i++) {
        int needed = analyses[i / WAYS].feature;
        if (needed != ALWAYS && !program.with[needed]) continue;
        dice dice = {scramble(trial->seed, (uint64_t)i + 1)};
        bool replay = i % WAYS == UNOBSERVED ? roll_percent(&dice, 75) : i % WAYS != OBSERVED;
        run run = choose_run(&program, &dice, analyses[i / WAYS].name,
                             replay && program.with[WITH_REPLAY]);
        run.observed &= i % WAYS != UNOBSERVED;
        run.printing = trial->printing && i == 0;

        right = run_once(&program, trial, &run, &first, totals);
    }
    free(first.rows);
    return right;
}
