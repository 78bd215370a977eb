/* The public calls for spawning, and what a child may ask for. */
#include "check/check.h"
#include "geometry/order.h"
#include "launch/clauses.h"
#include "spawn/draft.h"

#include <inttypes.h>

/* Whatever has raised on the draft's heap fails the task. */
static VS_COLD _Noreturn void abort_task(vs_task *task) {
    const vs_failure *failure = &vs__draft_of(task)->call.guard.failure;
    vs__task_abort(task, failure->status == VS_ERROR_ARGUMENT ? VS_ERROR_TASK : failure->status,
                   "%s", failure->message);
}

vs_field *vs_task_field(vs_task *task, int use) {
    vs_task_box_count(task, use); /* refuses a use that there is not */
    return task->shape->uses[use].field;
}

/* A task's region has no parent though it is no root. Its `piece` is the use that it is from. */
static vs_region *region_in(vs_draft *draft, const vs_field *field, int use, vs_box box) {
    vs_geometry *geometry = &draft->forest.geometry;
    vs_set *held = vs__draft_held(draft, (uint32_t)use);
    for (int axis = 0; held && axis < box.dims; axis++) {
        box.lo[axis] = VS_MOST(box.lo[axis], held->bounds[axis].lo);
        box.hi[axis] = VS_LEAST(box.hi[axis], held->bounds[axis].hi);
    }
    vs_set *points = held ? vs__set_intersect(geometry, held, vs__set_box(geometry, box)) : NULL;
    vs_region *region = vs__family_allocate(draft->family, sizeof *region);
    *region = (vs_region){.forest = field->forest,
                          .points = points == held ? draft->parent->points[use]
                                                   : vs__family_keep(draft->family, points),
                          .root = field->root,
                          .piece = use,
                          .dims = box.dims};
    return region;
}

vs_region *vs_task_region(vs_task *task, int use, vs_box box) {
    const vs_field *field = vs_task_field(task, use);
    if (box.dims != field->root->dims)
        vs__task_abort(task, VS_ERROR_TASK,
                       "it asked for a %d-D box of use %d, field '%s', which is %d-D", box.dims,
                       use, field->name, field->root->dims);
    if (_setjmp(vs__draft_of(task)->call.guard.escape)) abort_task(task);
    return region_in(vs__draft_of(task), field, use, box);
}

/* ---- A launch's clauses ---- */

static void declare_use(vs_draft *draft, const vs_launch_info *info, const vs_clause *clause,
                        vs_shape *shape) {
    vs__check_use(&draft->call, info, clause);
    const vs_partition *partition = clause->as.use.where.partition;
    if (partition && partition->spreads)
        VS_REFUSE_LAUNCH(&draft->call, info, VS_ERROR_ARGUMENT,
                         "use %" PRIu32
                         " has a derived partition, of which no rank need have every piece; "
                         "give children regions from vs_task_region, or pieces from vs_piece",
                         shape->use_count);
    vs__declare_use(&draft->call, info, clause, shape);
}

static vs_shape *read_clauses(vs_draft *draft, const vs_launch_info *info, vs_values *values) {
    vs_call *call = &draft->call;
    vs__check_info(call, info);
    size_t uses = info->clause_count ? vs__use_number(info, info->clauses + info->clause_count) : 0;
    vs_shape *shape =
        vs__family_allocate(draft->family, sizeof *shape + uses * sizeof *shape->uses);
    shape->function = info->function;
    shape->name = info->name ? info->name : "(unnamed)";
    shape->file = info->file;
    shape->line = info->line;
    shape->uses = (vs_declared_use *)(shape + 1);
    shape->pieces = 1;
    for (int i = 0; i < info->clause_count; i++) {
        const vs_clause *clause = info->clauses + i;
        if (vs__is_use(clause))
            declare_use(draft, info, clause, shape);
        else if (clause->kind == VS_ARGUMENTS)
            vs__take_arguments(call, info, clause, values);
        else if (clause->kind == VS_INPUT_FUTURE || clause->kind == VS_RESULT_TYPE)
            VS_REFUSE_LAUNCH(call, info, VS_ERROR_ARGUMENT, "a spawned task can have no %s",
                             clause->kind == VS_RESULT_TYPE ? "result" : "input future");
        else
            vs__refuse_clause(call, info, clause);
    }
    if (values->argument_size)
        values->arguments = memcpy(vs__family_allocate(draft->family, values->argument_size),
                                   values->arguments, values->argument_size);
    return shape;
}

/* ---- One child's points ---- */

static void check_conflicts(vs_draft *draft, const vs_child *child) {
    const vs_shape *shape = child->shape;
    vs_set *const *points = draft->points.items;
    for (uint32_t a = 0; a < shape->use_count; a++)
        for (uint32_t b = a + 1; b < shape->use_count; b++) {
            if (shape->uses[a].field != shape->uses[b].field ||
                vs__may_share(shape->uses + a, shape->uses + b) ||
                !vs__sets_meet(&draft->forest.geometry, points[a], points[b]))
                continue;
            vs_failure failure;
            vs__describe_conflict(&failure, shape, shape->uses + a, shape->uses + b, child->piece,
                                  vs__set_intersect(&draft->forest.geometry, points[a], points[b]));
            vs__raise_failure(&draft->heap, &failure);
        }
}

static VS_COLD _Noreturn void refuse_points(vs_draft *draft, const vs_shape *shape,
                                            const vs_declared_use *use, const vs_set *points) {
    const vs_shape *parent = draft->parent->shape;
    vs_box first = vs__box_of(points->ranges, points->dims);
    const char *holding = "does not have it", *operator_name = "";
    for (uint32_t i = 0; i < parent->use_count; i++) {
        const vs_declared_use *held = parent->uses + i;
        if (held->field != use->field || !vs__set_contains(draft->parent->points[i], first.lo))
            continue;
        holding = held->reduction ? "may only reduce into it, with " : "may only read it";
        operator_name = held->reduction ? held->reduction->name : "";
    }
    VS_REFUSE_LAUNCH(&draft->call, shape, VS_ERROR_ARGUMENT,
                     "use %td (%s) has point %s of field '%s' in region '%s', but its parent %s%s",
                     use - shape->uses, vs__privilege_name(use->privilege),
                     vs__first_point_text(points).text, use->field->name,
                     vs__root_name(use->field->root), holding, operator_name);
}

/* Where the contributions to `part`, which one of the parent's uses has, are folded. */
static vs_target *target_for(vs_draft *draft, uint32_t use, vs_set *part, vs_set *reduced) {
    vs_geometry *geometry = &draft->forest.geometry;
    const vs_declared_use *held = draft->parent->shape->uses + use;
    vs_target *target = vs__family_allocate(draft->family, sizeof *target);
    target->positions = vs__family_keep(draft->family, vs__set_positions(geometry, part, reduced));
    target->memory = held->field->storage->memory;
    if (held->reduction) {
        target->memory =
            vs__packed_memory(draft->parent->buffers[held->buffer].data, held->field->size);
        part = vs__set_positions(geometry, part, vs__draft_held(draft, use));
    }
    target->points = vs__family_keep(draft->family, part);
    return target;
}

/* Finds each of a use's points among the parent's uses, and returns a reduction's targets. If the
 * parent reduces into a point twice, the use that the region was taken from gets it. */
static vs_target *claim(vs_draft *draft, const vs_shape *shape, const vs_declared_use *use,
                        vs_set *points) {
    vs_geometry *geometry = &draft->forest.geometry;
    const vs_shape *parent = draft->parent->shape;
    uint32_t first = use->region && !use->region->parent ? (uint32_t)use->region->piece : 0;
    vs_target *targets = NULL;
    vs_set *rest = points;
    for (uint32_t tried = 0; rest && tried < parent->use_count; tried++) {
        uint32_t i = (first + tried) % parent->use_count;
        const vs_declared_use *held = parent->uses + i;
        if (held->field != use->field || (held->mode != VS_MODE_WRITE && held->mode != use->mode))
            continue;
        vs_set *part = vs__set_intersect(geometry, rest, vs__draft_held(draft, i));
        rest = vs__set_subtract(geometry, rest, part);
        if (!part || !use->reduction) continue;
        vs_target *target = target_for(draft, i, part, points);
        target->next = targets;
        targets = target;
    }
    if (rest) refuse_points(draft, shape, use, rest);
    return targets;
}

/* A named region outlasts the family, so only a piece's points are copied. */
static void find_points(vs_draft *draft, vs_child *child) {
    vs_geometry *geometry = &draft->forest.geometry;
    draft->points.count = 0;
    for (uint32_t i = 0; i < child->shape->use_count; i++) {
        const vs_declared_use *use = child->shape->uses + i;
        vs_set *points = use->region ? vs__set_adopt(geometry, use->region->points)
                                     : vs__piece_points_in(geometry, use->partition, child->piece);
        child->points[i] =
            use->region ? use->region->points : vs__family_keep(draft->family, points);
        VS_PUSH(&draft->heap, draft->points, points);
    }
}

static void spawn(vs_draft *draft, const vs_launch_info *info) {
    vs_values values = {0};
    const vs_shape *shape = read_clauses(draft, info, &values);
    vs_target **targets = vs__family_allocate(draft->family, shape->buffer_count * sizeof *targets);
    for (int64_t piece = 0; piece < shape->pieces; piece++) {
        vs_child *child = vs__child_create(draft->family, shape);
        child->piece = piece;
        child->arguments = values.arguments;
        child->argument_size = values.argument_size;
        find_points(draft, child);
        check_conflicts(draft, child);
        for (uint32_t i = 0; i < shape->use_count; i++) {
            const vs_declared_use *use = shape->uses + i;
            vs_target *found = claim(draft, shape, use, draft->points.items[i]);
            if (use->reduction) targets[use->buffer] = found;
            if (use->mode == VS_MODE_WRITE)
                vs__check_delegate(draft->parent, use->field, child->points[i]);
        }
        vs__draft_add(draft, child, targets);
        if (vs__collection_due(&draft->forest.geometry))
            vs__geometry_collect(&draft->forest.geometry);
    }
}

void vs_spawn(vs_task *task, const vs_launch_info *launch) {
    if (_setjmp(vs__draft_of(task)->call.guard.escape)) abort_task(task);
    spawn(vs__draft_of(task), launch);
}
