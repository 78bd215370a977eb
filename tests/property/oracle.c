/* Runs tasks one after another on plain arrays, and invents the children of those that spawn. */
#include <string.h>

#include "tasks.h"

enum { MOST_NAPS = 24, DEEPEST = 3, MOST_CHILD_PIECES = 16 };

task *make_tasks(launch *launch, task *ancestor) {
    world *world = launch->world;
    launch->task_count = launch_pieces(launch);
    launch->tasks = NEW(task, launch->task_count);
    world->tasks += launch->task_count;
    for (int piece = 0; piece < launch->task_count; piece++) {
        task *made = &launch->tasks[piece];
        made->launch = launch;
        made->ancestor = ancestor != NULL ? ancestor : made;
        made->piece = piece;
        made->slow = launch->slow && roll_below(&world->fresh, launch->task_count) == 0 &&
                     world->naps++ < MOST_NAPS;
        for (int i = 0; i < launch->use_count; i++)
            made->visits[i].points = where_points(launch->uses[i].where, piece);
    }
    return launch->tasks;
}

static uint8_t *gather(const uint8_t *memory, const set *points, size_t size) {
    uint8_t *packed = arena_take(points->count, size);
    for (int i = 0; i < points->count; i++)
        memcpy(packed + (size_t)i * size, memory + (size_t)points->points[i] * size, size);
    return packed;
}

static void scatter(uint8_t *memory, const set *points, size_t size, const uint8_t *packed) {
    for (int i = 0; i < points->count; i++)
        memcpy(memory + (size_t)points->points[i] * size, packed + (size_t)i * size, size);
}

static void random_index(dice *dice, const domain *domain, const element *element, void *value) {
    int64_t index[VS_MAX_DIMS] = {0};
    box_point(domain->box, roll_below(dice, box_volume(domain->box)), index);
    if (domain->ranges) {
        int64_t end = index[0] + roll_below(dice, 4);
        index[1] = end < domain->box.hi[0] ? end : domain->box.hi[0];
    }
    memcpy(value, index, element->size);
}

static uint8_t *invent(const launch *launch, const use *use, int count, int op) {
    const element *element = use->field->element;
    uint8_t *packed = arena_take(count, element->size);
    for (int i = 0; i < count; i++) {
        uint8_t *value = packed + (size_t)i * element->size;
        if (launch->domain != NULL)
            random_index(&launch->world->fresh, launch->domain, element, value);
        else
            random_value(&launch->world->fresh, element, op, value);
    }
    launch->world->bytes += count * (int64_t)(element->size + sizeof(int64_t));
    return packed;
}

/* ---- Children ---- */

static bool is_region_inside(const void *candidate, const void *whole) {
    return set_includes(whole, &((const region *)candidate)->points);
}

static bool is_partition_inside(const void *candidate, const void *whole) {
    const partition *partition = candidate;
    for (int i = 0; i < partition->count; i++)
        if (!is_region_inside(&partition->pieces[i], whole)) return false;
    return partition->entry.space == ((const set *)whole)->space && partition->plain &&
           partition->count <= MOST_CHILD_PIECES;
}

static void choose_part(world *world, use *part, const set *whole) {
    dice *dice = &world->fresh;
    part->where = (where){NULL, NULL};
    part->box.dims = 0;
    int way = roll_below(dice, 4);
    if (way == 0) part->where.region = choose(&world->regions, dice, is_region_inside, whole);
    if (way == 1)
        part->where.partition = choose(&world->partitions, dice, is_partition_inside, whole);
    if (part->where.region != NULL) {
        part->where.region->entry.pinned = true;
    } else if (part->where.partition != NULL) {
        part->where.partition->entry.pinned = true;
    } else {
        part->box = careless_box(dice, set_bounds(whole), 1);
        part->where.region = NEW(region, 1);
        part->where.region->points = set_clip(whole, part->box);
    }
}

/* Of two reductions that overlap, the model does not say whose buffer a child would join. */
static bool is_ambiguous(const task *parent, int index) {
    const use *uses = parent->launch->uses;
    for (int i = 0; i < parent->launch->use_count; i++)
        if (i != index && uses[i].privilege == VS_REDUCE && uses[i].field == uses[index].field &&
            set_overlaps(parent->visits[i].points, parent->visits[index].points))
            return true;
    return false;
}

static launch *invent_child(const task *parent) {
    world *world = parent->launch->world;
    dice *dice = &world->fresh;
    launch *child = begin_launch(world);
    child->number = ++world->launches;
    child->depth = parent->launch->depth + 1;
    child->spawns = child->depth < DEEPEST && roll_percent(dice, 25);
    child->slow = parent->launch->slow;
    child->long_arguments = roll_percent(dice, 20);
    for (int left = roll_between(dice, 1, MAX_USES - 1); left > 0; left--) {
        int index = roll_below(dice, parent->launch->use_count);
        if (is_ambiguous(parent, index)) continue;
        use part = parent->launch->uses[index];
        part.parent_use = index;
        choose_part(world, &part, parent->visits[index].points);
        if (overwrites(part.privilege)) {
            part.privilege = (vs_clause_kind)roll_below(dice, VS_REDUCE + 1);
            part.op = random_operator(dice, part.field->element);
        }
        add_use(child, part);
    }
    return child;
}

static void predict_children(task *parent, uint8_t *const *memory) {
    parent->child_count = roll_between(&parent->launch->world->fresh, 1, MAX_CHILDREN);
    for (int i = 0; i < parent->child_count; i++) {
        launch *child = parent->children[i] = invent_child(parent);
        say(child->world, "    piece %d of #%d spawns", parent->piece, parent->launch->number);
        say_launch(child);
        uint8_t *parts[MAX_USES] = {NULL};
        for (int j = 0; j < child->use_count; j++) parts[j] = memory[child->uses[j].parent_use];
        task *tasks = make_tasks(child, parent->ancestor);
        for (int j = 0; j < child->task_count; j++) predict_task(&tasks[j], parts);
    }
}

/* ---- One task ---- */

static void predict_finds(task *task, int index, const uint8_t *memory) {
    const use *use = &task->launch->uses[index];
    visit *visit = &task->visits[index];
    if (reads(use->privilege)) {
        visit->before = gather(memory, visit->points, use->field->element->size);
        task->launch->world->bytes += visit->points->count * (int64_t)use->field->element->size;
    }
    if (use->privilege == VS_REDUCE) visit->before = invent(task->launch, use, 1, VS_NO_OPERATOR);
}

/* Returns the memory that the use's children work on. */
static uint8_t *predict_stores(task *task, int index, uint8_t *memory) {
    const use *use = &task->launch->uses[index];
    visit *visit = &task->visits[index];
    size_t size = use->field->element->size;
    if (use->privilege == VS_READ) return memory;
    visit->after = invent(task->launch, use, visit->points->count, use->op);
    if (use->privilege == VS_REDUCE) {
        if (!task->launch->spawns) return NULL;
        memory = arena_take(visit->points->space->volume, size);
    }
    scatter(memory, visit->points, size, visit->after);
    return memory;
}

static void predict_fold(const use *use, const visit *visit, const uint8_t *buffer,
                         uint8_t *memory) {
    size_t size = use->field->element->size;
    const uint8_t *shares = buffer != NULL ? gather(buffer, visit->points, size) : visit->after;
    for (int i = 0; i < visit->points->count; i++)
        fold_value(use->field->element, use->op, memory + (size_t)visit->points->points[i] * size,
                   shares + (size_t)i * size);
}

void predict_task(task *task, uint8_t *const *memory) {
    const launch *launch = task->launch;
    uint8_t *own[MAX_USES] = {NULL};
    for (int i = 0; i < launch->use_count; i++) predict_finds(task, i, memory[i]);
    for (int i = 0; i < launch->use_count; i++) own[i] = predict_stores(task, i, memory[i]);
    for (int i = 0; i < launch->use_count; i++)
        if (launch->uses[i].privilege == VS_READ)
            task->visits[i].after =
                gather(memory[i], task->visits[i].points, launch->uses[i].field->element->size);
    if (launch->spawns && launch->use_count > 0 && !task->fails && !task->skipped &&
        task->piece < MOST_CHILD_PIECES)
        predict_children(task, own);
    for (int i = 0; i < launch->use_count; i++)
        if (launch->uses[i].privilege == VS_REDUCE)
            predict_fold(&launch->uses[i], &task->visits[i], own[i], memory[i]);
    if (launch->result != NULL) {
        task->result = arena_take(1, launch->result->size);
        random_value(&launch->world->fresh, launch->result, launch->result_op, task->result);
    }
}

uint8_t *predict_result(const launch *launch) {
    size_t size = launch->result->size;
    size_t count = (size_t)launch->task_count;
    uint8_t *tree = arena_take(launch->task_count, size);
    for (size_t i = 0; i < count; i++) memcpy(tree + i * size, launch->tasks[i].result, size);
    for (size_t gap = 1; gap < count; gap *= 2)
        for (size_t i = 0; i + gap < count; i += 2 * gap)
            fold_value(launch->result, launch->result_op, tree + i * size, tree + (i + gap) * size);
    return tree;
}
