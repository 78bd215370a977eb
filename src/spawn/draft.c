/* Ordering children.
 *
 * A child's buffer is folded as soon as it can be, which gives the same bits as folding it late.
 * Whatever interferes with a reduction waits for its fold. Reducers with one operator run together,
 * and a second analysis, in which folds are writes, keeps their folds in launch order. */
#include "spawn/draft.h"

#include "launch/runtime.h"

/* Most families are so small that comparing every pair of uses is cheaper than any analysis. */
enum { FEW_USES = 12 };

typedef struct past_use {
    vs_set *points;
    int mode;
    uint64_t id;
} past_use;

/* The uses of a field so far, or its folds. */
typedef struct tracker {
    const vs_field *field;
    vs_analysis *analysis; /* NULL while they are few */
    size_t count;
    past_use few[FEW_USES];
} tracker;

static void start(vs_sequel *sequel, vs_task *task, vs_ending_function ending, void *context) {
    vs_draft *draft = (vs_draft *)sequel;
    vs__family_start(draft->family, draft->members, ending, context);
    vs__heap_clear(&draft->heap);
    vs__pool_give(&vs__workspace(task->worker)->pool, draft, sizeof *draft);
}

vs_draft *vs__draft_of(vs_task *task) {
    if (task->sequel) return (vs_draft *)task->sequel;
    vs_pool *pool = &vs__workspace(task->worker)->pool;
    vs_runtime *runtime = ((vs_exec *)task->worker->sched->context)->forest->runtime;
    vs_family *family =
        vs__family_create(task, runtime->recording.lanes ? &runtime->recording : NULL);
    vs_draft *draft = vs__pool_take(pool, sizeof *draft);
    if (!draft) {
        vs__family_discard(family);
        vs__task_abort(task, VS_ERROR_MEMORY, "out of memory for its children");
    }
    *draft = (vs_draft){.sequel = {start},
                        .parent = task,
                        .family = family,
                        .heap.guard = &draft->call.guard,
                        .forest = {.runtime = runtime,
                                   .heap = &draft->heap,
                                   .geometry.heap = &draft->heap,
                                   .ranks = 1},
                        .call = {.runtime = runtime, .forest = &draft->forest, .name = "vs_spawn"}};
    task->sequel = &draft->sequel;
    return draft;
}

vs_set *vs__draft_held(vs_draft *draft, uint32_t use) {
    while (draft->held.count <= use) VS_PUSH(&draft->heap, draft->held, NULL);
    if (!draft->held.items[use])
        draft->held.items[use] =
            vs__set_retain(vs__set_adopt(&draft->forest.geometry, draft->parent->points[use]));
    return draft->held.items[use];
}

static tracker *tracker_of(vs_draft *draft, const vs_field *field, bool folds) {
    tracker *found = vs__map_get(&draft->trackers, (uintptr_t)field + folds);
    if (found) return found;
    found = vs__allocate(&draft->heap, sizeof *found);
    found->field = field;
    found->analysis = NULL;
    found->count = 0;
    vs__map_put(&draft->heap, &draft->trackers, (uintptr_t)field + folds, found);
    return found;
}

static void look(vs_draft *draft, const tracker *past, vs_set *points, int mode) {
    vs_analysis *analysis = past->analysis;
    if (analysis) {
        analysis->algorithm->interfering(analysis, (vs_area){analysis->root, points}, mode,
                                         &draft->after);
        return;
    }
    for (const past_use *use = past->few; use < past->few + past->count; use++)
        if (vs__modes_interfere(use->mode, mode) &&
            vs__sets_meet(&draft->forest.geometry, use->points, points))
            VS_PUSH(&draft->heap, draft->after, use->id);
}

static void commit(vs_analysis *analysis, past_use use) {
    analysis->algorithm->commit(analysis, (vs_area){analysis->root, use.points},
                                &(vs_entry){.id = use.id, .mode = use.mode});
}

static void begin_analysis(vs_draft *draft, tracker *past) {
    static const uint64_t horizon = 0;
    const vs_root *root = past->field->root->as_root;
    past->analysis =
        vs__analysis_create(draft->call.runtime->settings.analysis,
                            vs__root_create(&draft->forest, root->name, root->bounds), &horizon);
    for (size_t i = 0; i < past->count; i++) commit(past->analysis, past->few[i]);
}

/* With verify=on, every family puts the analysis to the test. */
static void record(vs_draft *draft, tracker *past, past_use use) {
    bool verify = draft->call.runtime->settings.verify;
    if (!past->analysis && past->count < FEW_USES && !verify) {
        vs__set_retain(use.points);
        past->few[past->count++] = use;
        return;
    }
    if (!past->analysis) begin_analysis(draft, past);
    commit(past->analysis, use);
    const char *fault = verify ? past->analysis->algorithm->verify(past->analysis) : NULL;
    if (fault) vs__raise(&draft->heap, VS_ERROR_CHECK, "its analysis is at fault: %s", fault);
}

/* Returns the member's number. */
static uint64_t add_member(vs_draft *draft, vs_member *member) {
    draft->after.count = vs__sort_unique(draft->after.items, draft->after.count);
    vs__family_add(draft->family, member, draft->members, draft->after);
    draft->after.count = 0;
    VS_PUSH(&draft->heap, draft->members, member);
    return draft->members.count - 1;
}

static uint64_t add_fold(vs_draft *draft, uint64_t child_id, const vs_declared_use *use,
                         vs_set *points, vs_target *targets) {
    vs_child *child = (vs_child *)draft->members.items[child_id];
    tracker *folds = tracker_of(draft, use->field, true);
    vs_fold *fold = vs__fold_create(draft->family);
    fold->buffer = child->buffers + use->buffer;
    fold->function = use->reduction->fold;
    fold->targets = targets;
    VS_PUSH(&draft->heap, draft->after, child_id);
    look(draft, folds, points, VS_MODE_WRITE);
    uint64_t id = add_member(draft, &fold->member);
    record(draft, folds, (past_use){points, VS_MODE_WRITE, id});
    return id;
}

void vs__draft_add(vs_draft *draft, vs_child *child, vs_target *const *targets) {
    const vs_shape *shape = child->shape;
    vs_set *const *points = draft->points.items;
    for (uint32_t i = 0; i < shape->use_count; i++)
        if (points[i])
            look(draft, tracker_of(draft, shape->uses[i].field, false), points[i],
                 shape->uses[i].mode);
    uint64_t id = add_member(draft, &child->member);
    for (uint32_t i = 0; i < shape->use_count; i++) {
        const vs_declared_use *use = shape->uses + i;
        if (!points[i]) continue;
        uint64_t last =
            use->reduction ? add_fold(draft, id, use, points[i], targets[use->buffer]) : id;
        record(draft, tracker_of(draft, use->field, false), (past_use){points[i], use->mode, last});
    }
}
