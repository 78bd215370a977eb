/* Steps that launch tasks. */
#include "observed.h"
#include "steps.h"
#include "tasks.h"

enum { MOST_TASKS = 4000, MOST_BYTES = 4 << 20, LIVE_FUTURES = 4, TRIES = 3 };

/* The parts of a step that shrinking may drop, after one bit for each use. */
enum { DROP_INPUTS = 1U << MAX_USES, DROP_RESULT = 2 * DROP_INPUTS, DROP_SPAWN = 2 * DROP_RESULT };

launch *begin_launch(world *world) {
    launch *begun = NEW(launch, 1);
    begun->world = world;
    return begun;
}

static const partition *first_partition(const launch *launch) {
    for (int i = 0; i < launch->use_count; i++)
        if (launch->uses[i].where.partition != NULL) return launch->uses[i].where.partition;
    return NULL;
}

int launch_pieces(const launch *launch) {
    const partition *first = first_partition(launch);
    return first != NULL ? first->count : 1;
}

static bool may_overlap(const use *a, const use *b) {
    if (a->field != b->field) return true;
    if (a->privilege == VS_REDUCE) return b->privilege == VS_REDUCE && a->op == b->op;
    return reads(a->privilege) && reads(b->privilege) &&
           (a->privilege == VS_READ || b->privilege == VS_READ);
}

static bool conflict(const use *a, const use *b) {
    if (may_overlap(a, b)) return false;
    int pieces = where_pieces(a->where.partition != NULL ? a->where : b->where);
    for (int i = 0; i < pieces; i++)
        if (set_overlaps(where_points(a->where, i), where_points(b->where, i))) return true;
    return false;
}

/* Adds the use if the library has to accept it. */
bool add_use(launch *launch, use added) {
    const partition *first = first_partition(launch);
    const partition *pieces = added.where.partition;
    if (pieces == NULL && added.where.region == NULL) return false;
    if (pieces != NULL && first != NULL && pieces->count != first->count) return false;
    if (added.privilege == VS_REDUCE && !launch->world->with[WITH_REDUCE]) return false;
    for (int i = 0; i < launch->use_count; i++)
        if (conflict(&launch->uses[i], &added)) return false;
    if (added.privilege != VS_REDUCE) added.op = VS_NO_OPERATOR;
    launch->uses[launch->use_count++] = added;
    return true;
}

void say_launch(const launch *launch) {
    static const char *const privileges[] = {"read", "read_write", "write", "reduce"};
    const world *world = launch->world;
    say(world, "%*slaunch #%d:", 4 * launch->depth, "", launch->number);
    for (int i = 0; i < launch->use_count; i++) {
        const use *use = &launch->uses[i];
        say(world, " %s(%s, %s", privileges[use->privilege], use->field->entry.name,
            where_name(use->where));
        if (use->box.dims > 0) say_set(world, &use->where.region->points);
        if (use->privilege == VS_REDUCE) say(world, ", %s", operator_names[use->op]);
        say(world, ")");
    }
    for (int i = 0; i < launch->input_count; i++)
        say(world, " input(%s)", launch->inputs[i]->entry.name);
    if (launch->result != NULL)
        say(world, " returns(%s, %s)", launch->result->name, operator_names[launch->result_op]);
    say(world, "%s%s\n", launch->slow ? " slow" : "", launch->fails ? " fails" : "");
}

/* ---- Making a launch in the oracle and in the library ---- */

/* Where the model says that a task runs, if every use is a piece. */
static int predict_rank(const task *task) {
    const launch *launch = task->launch;
    bool indexed = first_partition(launch) != NULL;
    const region *deciding = NULL;
    bool written = false;
    for (int i = 0; i < launch->use_count; i++) {
        where where = launch->uses[i].where;
        const partition *owner = indexed ? where.partition : where.region->owner;
        if (owner == NULL || (!indexed && owner->picked)) return UNKNOWN_RANK;
        if (written || (i > 0 && !overwrites(launch->uses[i].privilege))) continue;
        deciding = indexed ? &where.partition->pieces[task->piece] : where.region;
        written = overwrites(launch->uses[i].privilege);
    }
    return deciding != NULL ? deciding->rank : UNKNOWN_RANK;
}

static bool needs_spoilt_data(const task *task) {
    const launch *launch = task->launch;
    for (int i = 0; i < launch->input_count; i++)
        if (launch->inputs[i]->spoilt) return true;
    for (int i = 0; i < launch->use_count; i++)
        if (reads(launch->uses[i].privilege) &&
            any_spoilt(launch->uses[i].field, task->visits[i].points))
            return true;
    return false;
}

static void spread_failure(const task *task) {
    bool spoilt = task->fails || task->skipped;
    for (int i = 0; i < task->launch->use_count; i++) {
        const use *use = &task->launch->uses[i];
        const set *points = task->visits[i].points;
        if (use->privilege == VS_READ || (use->privilege == VS_REDUCE && !spoilt)) continue;
        for (int j = 0; j < points->count; j++) use->field->spoilt[points->points[j]] = spoilt;
    }
}

/* Returns whether any task fails or is skipped. */
static bool predict_tasks(launch *launch) {
    world *world = launch->world;
    uint8_t *memory[MAX_USES] = {NULL};
    for (int i = 0; i < launch->use_count; i++) memory[i] = launch->uses[i].field->values;
    int failing = launch->fails ? roll_below(&world->fresh, launch->task_count) : -1;
    bool spoilt = false;
    for (task *task = launch->tasks; task < launch->tasks + launch->task_count; task++) {
        task->rank = world->ranks == 1 ? 0 : predict_rank(task);
        task->skipped = needs_spoilt_data(task);
        task->fails = task->piece == failing && !task->skipped;
        if (task->fails && world->first_failure == 0) world->first_failure = launch->number;
        spoilt |= task->fails || task->skipped;
        predict_task(task, memory);
        spread_failure(task);
    }
    return spoilt;
}

static void keep_future(world *world, future made) {
    future *kept = NEW(future, 1);
    *kept = made;
    kept->entry = new_entry(world, 'u', NULL);
    say(world, "%s = its future\n", kept->entry.name);
    pool_add(&world->futures, &kept->entry);
    if (world->futures.count > LIVE_FUTURES)
        destroy_future(world, (future *)world->futures.entries[0]);
}

void perform(launch *launch) {
    world *world = launch->world;
    launch->number = ++world->launches;
    *(world->last_launch != NULL ? &world->last_launch->next : &world->first_launch) = launch;
    world->last_launch = launch;
    say_launch(launch);
    make_tasks(launch, NULL);
    future result = {.element = launch->result, .spoilt = predict_tasks(launch)};
    order_launch(world->order, launch);
    observe_launch(world->observed, launch);
    result.handle = submit(launch, NULL);
    observe_launch(world->observed, NULL);
    expect_status(world, "launch", vs_error(world->runtime), VS_OK);
    if (launch->result == NULL) return;
    result.value = predict_result(launch);
    result.first_node = launch->tasks[0].node;
    result.end_node = launch->tasks[launch->task_count - 1].node + 1;
    keep_future(world, result);
}

/* ---- Choosing what to launch ---- */

static use random_use(world *world, dice *dice, int partition_percent, int pieces) {
    static const vs_clause_kind privileges[] = {VS_READ,       VS_READ,  VS_READ,   VS_READ_WRITE,
                                                VS_READ_WRITE, VS_WRITE, VS_REDUCE, VS_REDUCE};
    use chosen = {.field = choose_field(world, dice, NULL)};
    if (chosen.field == NULL) return chosen;
    chosen.privilege = privileges[roll_below(dice, sizeof privileges / sizeof *privileges)];
    chosen.op = random_operator(dice, chosen.field->element);
    if (roll_percent(dice, partition_percent))
        chosen.where.partition = choose_partition(world, dice, chosen.field->entry.space, pieces);
    else
        chosen.where.region = choose_region(world, dice, chosen.field->entry.space);
    return chosen;
}

static void add_random_uses(launch *launch, dice *dice, bool indexed) {
    int count = roll_percent(dice, 2) ? 0 : roll_between(dice, 1, MAX_USES);
    for (int i = 0; i < MAX_USES; i++) {
        struct dice own = fork_dice(dice);
        if (i >= count || (launch->world->dropped >> (unsigned)i & 1U) != 0) continue;
        int percent = !indexed ? 0 : i == 0 || launch->world->with[WITH_LARGE] ? 99 : 85;
        int pieces = first_partition(launch) != NULL ? launch_pieces(launch) : 0;
        for (int tries = 0; tries < TRIES; tries++)
            if (add_use(launch, random_use(launch->world, &own, percent, pieces))) break;
    }
}

/* Inputs are chosen by age, so that each round of a loop takes the futures of the round before. */
static void add_futures(launch *launch, dice dice) {
    const world *world = launch->world;
    if (!world->with[WITH_FUTURES]) return;
    for (int i = 0; i < MAX_INPUTS; i++) {
        int index = world->futures.count - 1 - roll_below(&dice, LIVE_FUTURES);
        if (roll_percent(&dice, 15) && index >= 0 && (world->dropped & DROP_INPUTS) == 0)
            launch->inputs[launch->input_count++] = (future *)world->futures.entries[index];
    }
    if (!roll_percent(&dice, 25) || launch_pieces(launch) == 0) return;
    if ((world->dropped & DROP_RESULT) != 0) return;
    launch->result = random_element(&dice);
    if (first_partition(launch) != NULL) launch->result_op = random_operator(&dice, launch->result);
}

static void perform_with_extras(launch *launch, dice dice) {
    world *world = launch->world;
    if (world->tasks > MOST_TASKS || world->bytes > MOST_BYTES) return;
    add_futures(launch, fork_dice(&dice));
    launch->long_arguments = roll_percent(&dice, 20);
    launch->slow = roll_percent(&dice, 30) && world->with[WITH_SLOW];
    launch->spawns =
        roll_percent(&dice, 20) && world->with[WITH_SPAWN] && (world->dropped & DROP_SPAWN) == 0;
    launch->fails = roll_percent(&world->fresh, 4) && world->with[WITH_FAILURES];
    perform(launch);
}

static launch *random_launch(world *world, dice *dice, bool indexed) {
    launch *chosen = begin_launch(world);
    add_random_uses(chosen, dice, indexed);
    return chosen;
}

void step_single_launch(world *world, dice *dice) {
    launch *chosen = random_launch(world, dice, false);
    perform_with_extras(chosen, *dice);
}

void step_index_launch(world *world, dice *dice) {
    launch *chosen = random_launch(world, dice, true);
    perform_with_extras(chosen, *dice);
}

/* An index launch written out as a loop of single launches. */
void step_sweep(world *world, dice *dice) {
    const launch *pattern = random_launch(world, dice, true);
    int pieces = launch_pieces(pattern);
    bool backwards = roll_percent(dice, 30);
    for (int i = 0; i < pieces; i++) {
        launch *single = begin_launch(world);
        for (int j = 0; j < pattern->use_count; j++) {
            use use = pattern->uses[j];
            if (use.where.partition != NULL)
                use.where =
                    (where){&use.where.partition->pieces[backwards ? pieces - 1 - i : i], 0};
            add_use(single, use);
        }
        perform_with_extras(single, *dice);
    }
}

/* Many launches, each on a small region that is made for it and destroyed at once. */
void step_slide(world *world, dice *dice) {
    use use = random_use(world, dice, 0, 0);
    region *parent = use.where.region;
    if (parent == NULL) return;
    vs_box bounds = parent->entry.space->box;
    int fraction = !world->with[WITH_LARGE] ? 3 : bounds.dims == 1 ? 100 : 8;
    for (int i = 0; i < world->usual_pieces && world->tasks <= MOST_TASKS; i++) {
        launch *single = begin_launch(world);
        use.where.region = make_box_region(world, parent, random_box(dice, bounds, fraction));
        if (roll_percent(dice, 30)) use.privilege = (vs_clause_kind)roll_below(dice, VS_REDUCE + 1);
        if (add_use(single, use)) perform_with_extras(single, fork_dice(dice));
        pool_remove(&world->regions, &use.where.region->entry);
        destroy_region(world, use.where.region);
    }
}
