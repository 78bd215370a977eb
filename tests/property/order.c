#include "order.h"

#include <string.h>

enum { NOT_A_TASK = -1, EVERYWHERE = -1, WORD_BITS = 64 };

/* What a use does to a point: writes, reads, or reduces with the operator of this number. */
enum { WRITING = 0, READING = -1 };

/* The latest uses of a point, which do not interfere with each other, and those before them. */
typedef struct groups {
    numbers latest, before;
    int doing;
} groups;

typedef struct history {
    groups must, may;
    int unfolded_since; /* the field's age at the first reduction since a read or write, or 0 */
} history;

typedef struct node {
    const task *task; /* or NULL */
    numbers must;     /* rows of earlier nodes */
    numbers may;
    int must_mark, may_mark; /* one more than the last row that listed this one */
} node;

struct order {
    world *world;
    int fold_limit;
    node *nodes;
    int node_count, capacity;
    numbers task_rows;
};

order *order_create(world *world, int fold_limit) {
    order *made = NEW(order, 1);
    made->world = world;
    made->fold_limit = fold_limit;
    return made;
}

history *order_histories(const space *space) { return NEW(history, space->volume); }

/* ---- Building the graphs: edges always lead to the newest node ---- */

static void add_node(order *order, const task *task) {
    if (order->node_count == order->capacity) {
        order->capacity = 2 * order->capacity + 64;
        node *nodes = NEW(node, order->capacity);
        if (order->node_count > 0)
            memcpy(nodes, order->nodes, (size_t)order->node_count * sizeof(node));
        order->nodes = nodes;
    }
    order->nodes[order->node_count++].task = task;
}

static void add_edge(order *order, int from, bool must) {
    int row = order->node_count - 1;
    int *mark = must ? &order->nodes[from].must_mark : &order->nodes[from].may_mark;
    if (from == row || *mark == row + 1) return;
    *mark = row + 1;
    numbers_add(must ? &order->nodes[row].must : &order->nodes[row].may, from);
}

static void join(order *order, groups *uses, int doing, bool must) {
    if (doing == WRITING || doing != uses->doing) {
        numbers spare = uses->before;
        spare.count = 0;
        *uses = (groups){spare, uses->latest, doing};
    }
    for (int i = 0; i < uses->before.count; i++) add_edge(order, uses->before.items[i], must);
    numbers_add(&uses->latest, order->node_count - 1);
}

/* The newest node may fold those of the points whose reductions have waited so long. */
static void fold_where_waiting(order *order, const field *field, const set *points, int age) {
    for (int i = 0; i < points->count; i++) {
        history *history = &field->histories[points->points[i]];
        bool due = history->unfolded_since > 0 && field->age + 1 - history->unfolded_since >= age;
        if (due || age == EVERYWHERE) join(order, &history->may, WRITING, false);
    }
}

static void add_folds_before(order *order, const task *task) {
    const launch *launch = task->launch;
    for (int i = 0; i < launch->use_count; i++) {
        if (!reads(launch->uses[i].privilege)) continue;
        add_node(order, NULL);
        for (int j = i; j < launch->use_count; j++)
            if (reads(launch->uses[j].privilege) && launch->uses[j].field == launch->uses[i].field)
                fold_where_waiting(order, launch->uses[j].field, task->visits[j].points, 0);
    }
}

/* A launch that reduces may first fold the old reductions under each of its pieces. */
static void add_early_folds(order *order, const launch *launch) {
    for (int i = 0; i < launch->use_count; i++) {
        const use *use = &launch->uses[i];
        for (int piece = 0; use->privilege == VS_REDUCE && piece < launch->task_count; piece++) {
            add_node(order, NULL);
            fold_where_waiting(order, use->field, launch->tasks[piece].visits[i].points,
                               order->fold_limit);
        }
    }
}

static void add_use_of_task(order *order, const use *use, const set *points) {
    int doing = use->privilege == VS_READ ? READING : use->op;
    for (int i = 0; i < points->count; i++) {
        history *history = &use->field->histories[points->points[i]];
        join(order, &history->must, doing, true);
        join(order, &history->may, doing, false);
        if (use->privilege != VS_REDUCE) history->unfolded_since = 0;
        if (use->privilege == VS_REDUCE && history->unfolded_since == 0)
            history->unfolded_since = use->field->age + 1;
    }
}

static void add_task(order *order, task *task) {
    const launch *launch = task->launch;
    add_folds_before(order, task);
    task->node = order->task_rows.count;
    numbers_add(&order->task_rows, order->node_count);
    add_node(order, task);
    for (int i = 0; i < launch->use_count; i++)
        add_use_of_task(order, &launch->uses[i], task->visits[i].points);
    for (int i = 0; i < launch->input_count; i++)
        for (int j = launch->inputs[i]->first_node; j < launch->inputs[i]->end_node; j++) {
            add_edge(order, order->task_rows.items[j], true);
            add_edge(order, order->task_rows.items[j], false);
        }
}

void order_launch(order *order, launch *launch) {
    add_early_folds(order, launch);
    for (int piece = 0; piece < launch->task_count; piece++) add_task(order, &launch->tasks[piece]);
    for (int i = 0; i < launch->use_count; i++)
        if (launch->uses[i].privilege == VS_REDUCE)
            launch->uses[i].field->age += launch->task_count > 1 ? launch->task_count : 1;
}

int order_task_count(const order *order) { return order->task_rows.count; }

void order_also(order *order, const field *field, const set *points) {
    fold_where_waiting(order, field, points, EVERYWHERE);
    for (int i = 0; i < points->count; i++) field->histories[points->points[i]].unfolded_since = 0;
}

void order_call(order *order, const field *field, const set *points) {
    add_node(order, NULL);
    if (field != NULL) order_also(order, field, points);
}

void order_wait(order *order, const field *field, const set *points) {
    add_node(order, NULL);
    fold_where_waiting(order, field, points, EVERYWHERE);
}

/* ---- Comparing ---- */

closure closure_create(int tasks, int rows) {
    size_t words = (size_t)tasks / WORD_BITS + 1;
    return (closure){tasks, words, arena_take(rows, words * sizeof(uint64_t))};
}

uint64_t *closure_row(const closure *closure, int row) {
    return closure->rows + (size_t)row * closure->words;
}

/* `from_task` is the task in row `from_row`, or negative. */
void closure_inherit(const closure *closure, int row, int from_row, int from_task) {
    uint64_t *bits = closure_row(closure, row);
    const uint64_t *inherited = closure_row(closure, from_row);
    for (size_t i = 0; i < closure->words; i++) bits[i] |= inherited[i];
    if (from_task >= 0) bits[from_task / WORD_BITS] |= UINT64_C(1) << from_task % WORD_BITS;
}

static void report(const order *order, const task *first, const char *problem, const task *second) {
    mismatch(order->world, "piece %d of launch #%d %s piece %d of launch #%d", first->piece,
             first->launch->number, problem, second->piece, second->launch->number);
}

static bool reduces(const task *task) {
    for (int i = 0; i < task->launch->use_count; i++)
        if (task->launch->uses[i].privilege == VS_REDUCE) return true;
    return false;
}

/* A rank sees only its own tasks, and not what orders them by way of other ranks. */
static bool can_be_judged(const order *order, const task *first, const task *second) {
    return order->world->ranks == 1 || (first->runs > 0 && second->runs > 0 && !reduces(first) &&
                                        !reduces(second) && second->launch->input_count == 0);
}

void order_check_times(const order *order) {
    for (const node *later = order->nodes; later < order->nodes + order->node_count; later++)
        for (int i = 0; i < later->must.count && later->task->runs > 0; i++) {
            const task *earlier = order->nodes[later->must.items[i]].task;
            if (can_be_judged(order, earlier, later->task) && earlier->ended > later->task->started)
                report(order, earlier, "ended after the start of", later->task);
        }
}

static closure close_may(const order *order) {
    closure may = closure_create(order->task_rows.count, order->node_count);
    for (int row = 0; row < order->node_count; row++)
        for (int i = 0; i < order->nodes[row].may.count; i++) {
            int from = order->nodes[row].may.items[i];
            const task *task = order->nodes[from].task;
            closure_inherit(&may, row, from, task != NULL ? task->node : NOT_A_TASK);
        }
    return may;
}

/* Reports the latest task that is in `bits` and not in `allowed`. */
static void check_subset(const order *order, const task *later, const uint64_t *bits,
                         const uint64_t *allowed, const char *problem) {
    for (int word = later->node / WORD_BITS; word >= 0; word--) {
        uint64_t extra = bits[word] & ~allowed[word];
        if (extra == 0) continue;
        int earlier = word * WORD_BITS + WORD_BITS - 1 - __builtin_clzll(extra);
        report(order, order->nodes[order->task_rows.items[earlier]].task, problem, later);
        return;
    }
}

void order_check(const order *order, const closure *observed, const closure *earlier) {
    closure may = close_may(order);
    for (int number = 0; number < order->task_rows.count; number++) {
        int row = order->task_rows.items[number];
        const node *later = &order->nodes[row];
        const uint64_t *bits = closure_row(observed, number);
        for (int i = 0; i < later->must.count; i++) {
            const task *needed = order->nodes[later->must.items[i]].task;
            if (can_be_judged(order, needed, later->task) &&
                (bits[needed->node / WORD_BITS] >> needed->node % WORD_BITS & 1U) == 0)
                report(order, needed, "is not ordered before", later->task);
        }
        if (order->world->ranks == 1)
            check_subset(order, later->task, bits, closure_row(&may, row), "needlessly precedes");
        if (earlier == NULL) continue;
        const uint64_t *first = closure_row(earlier, number);
        check_subset(order, later->task, bits, first, "precedes, unlike in the first run,");
        check_subset(order, later->task, first, bits, "precedes, only in the first run,");
    }
}
