/* Planning a launch: which of its tasks concern this rank, and their uses in order. */
#include "coherence/batch.h"
#include "coherence/supply.h"

static vs_area tracked_area(vs_coherence *coherence, const vs_field *field, vs_region *region) {
    return (vs_area){region, vs__set_intersect(&coherence->forest->geometry, region->points,
                                               field->copies->tracked)};
}

static vs_area area_of(vs_coherence *coherence, uint32_t use, int64_t piece) {
    const vs_shape *shape = coherence->draft.shape;
    const vs_declared_use *declared = &shape->uses[use];
    if (coherence->forest->ranks == 1) {
        size_t at = (size_t)piece * shape->use_count + use;
        return (vs_area){shape->regions[at], shape->points[at]};
    }
    return tracked_area(coherence, declared->field,
                        declared->region ? declared->region
                                         : vs__piece(declared->partition, piece));
}

/* A region that tasks on every rank read is supplied once, not task by task. */
static bool read_by_all(const vs_coherence *coherence, const vs_declared_use *use) {
    const vs_shape *shape = coherence->draft.shape;
    return use->region && use->privilege == VS_READ && shape->independent && shape->indexed &&
           !shape->placement && shape->pieces >= coherence->forest->ranks;
}

/* Reading again what has not changed needs nothing, so its owner need not look at the readers. */
static bool is_supplied(const vs_declared_use *use) {
    return !use->field->copies || use->supplied == use->field->copies->version;
}

/* The same few searches come round with every step, and among scattered points they are not cheap.
 */
static const vs_integers *pieces_near(vs_coherence *coherence, vs_partition *partition,
                                      vs_set *points) {
    uint64_t set = points ? points->id : 0;
    vs_search *search =
        &coherence->searches[vs__mix(vs__mix(0, partition->id), set) % VS_KEPT_SEARCHES];
    if (search->partition != partition->id || search->version != partition->version ||
        search->set != set) {
        *search = (vs_search){partition->id, partition->version, set, search->pieces};
        vs__partition_search(partition, points, &coherence->found);
        /* An index may let through every piece whose bounds meet the points. */
        search->pieces.count = 0;
        VS_EACH (const int64_t, piece, coherence->found)
            if (vs__sets_meet(&coherence->forest->geometry, vs__piece(partition, *piece)->points,
                              points))
                VS_PUSH(coherence->forest->heap, search->pieces, *piece);
    }
    return &search->pieces;
}

/* The tasks that run here or touch a point that is tracked here, ascending. */
static const vs_integers *tasks_of_concern(vs_coherence *coherence) {
    const vs_shape *shape = coherence->draft.shape;
    vs_heap *heap = coherence->forest->heap;
    vs_integers *pieces = &coherence->pieces;
    if ((int64_t)shape->here.count == shape->pieces) return &shape->here;
    pieces->count = 0;
    for (uint32_t i = 0; i < shape->use_count; i++) {
        const vs_declared_use *use = &shape->uses[i];
        if (is_supplied(use)) continue;
        vs_set *tracked = use->field->copies->tracked;
        if (use->partition) {
            const vs_integers *near = pieces_near(coherence, use->partition, tracked);
            VS_EACH (const int64_t, piece, *near) VS_PUSH(heap, *pieces, *piece);
        } else if (!read_by_all(coherence, use) &&
                   vs__sets_meet(&coherence->forest->geometry, use->region->points, tracked)) {
            for (pieces->count = 0; (int64_t)pieces->count < shape->pieces;)
                VS_PUSH(heap, *pieces, (int64_t)pieces->count);
            return pieces;
        }
    }
    VS_EACH (const int64_t, piece, shape->here) VS_PUSH(heap, *pieces, *piece);
    pieces->count = vs__sort_unique((uint64_t *)pieces->items, pieces->count);
    return pieces;
}

/* Keeps a loop that only reduces from piling up buffers. */
static void fold_old_buffers(vs_coherence *coherence, const vs_integers *pieces) {
    const vs_shape *shape = coherence->draft.shape;
    for (uint32_t i = 0; i < shape->use_count; i++) {
        vs_field *field = shape->uses[i].field;
        if (!shape->uses[i].reduction || !field->copies->pending) continue;
        for (size_t task = 0;
             task < (shape->uses[i].region ? VS_LEAST(pieces->count, 1) : pieces->count); task++)
            vs__fold_at_owners(coherence, field, area_of(coherence, i, pieces->items[task]),
                               (uint64_t)coherence->settings->fold_limit);
    }
    vs__batch_close(coherence);
}

static void add_task(vs_coherence *coherence, uint32_t task, size_t first_part) {
    size_t parts = coherence->draft.parts.count - first_part;
    VS_PUSH(coherence->forest->heap, coherence->tasks,
            (vs_step){.kind = VS_STEP_TASK,
                      .task = task,
                      .first_part = (uint32_t)first_part,
                      .part_count = (uint32_t)parts});
}

/* Read-write uses come last: their parts are the task's own, and so must be adjacent. */
static void plan_task(vs_coherence *coherence, int64_t piece) {
    const vs_shape *shape = coherence->draft.shape;
    int rank = vs__task_rank(coherence->forest, shape, piece);
    for (uint32_t i = 0; i < shape->use_count; i++) {
        const vs_declared_use *use = &shape->uses[i];
        if (is_supplied(use) || use->privilege == VS_READ_WRITE || read_by_all(coherence, use))
            continue;
        vs_area area = area_of(coherence, i, piece);
        if (use->privilege == VS_READ)
            vs__supply_read(coherence, use->field, area, rank);
        else if (use->privilege == VS_WRITE)
            vs__supply_write(coherence, use->field, area, rank);
        else
            vs__supply_reduce(
                coherence, use->field, area,
                (vs_entry){coherence->launch + 1, use->mode, rank, (uint32_t)piece, .use = i});
    }
    size_t first_part = coherence->draft.parts.count;
    for (uint32_t i = 0; i < shape->use_count; i++)
        if (shape->uses[i].field->copies && shape->uses[i].privilege == VS_READ_WRITE)
            vs__supply_read_write(coherence, shape->uses[i].field, area_of(coherence, i, piece),
                                  rank);
    if (rank == coherence->forest->rank)
        add_task(coherence, vs__local_task(shape, piece), first_part);
}

static void plan_tasks(vs_coherence *coherence) {
    const vs_shape *shape = coherence->draft.shape;
    const vs_integers *pieces = tasks_of_concern(coherence);
    if (shape->buffer_count) fold_old_buffers(coherence, pieces);
    for (uint32_t i = 0; i < shape->use_count; i++)
        if (read_by_all(coherence, &shape->uses[i]) && !is_supplied(&shape->uses[i]))
            vs__supply_read(coherence, shape->uses[i].field, area_of(coherence, i, 0),
                            VS_EVERY_RANK);
    VS_EACH (const int64_t, piece, *pieces) {
        plan_task(coherence, *piece);
        if (!shape->independent) vs__batch_close(coherence);
    }
    if (shape->independent) vs__batch_close(coherence);
    coherence->forest->work += (int64_t)pieces->count;
    for (vs_declared_use *use = shape->uses; use < shape->uses + shape->use_count; use++) {
        vs_copies *copies = use->field->copies;
        if (use->reduction) copies->clock += vs__coherence_tick(coherence, shape);
        if (use->privilege == VS_READ && !is_supplied(use)) use->supplied = copies->version;
    }
}

static void add_step(vs_coherence *coherence, vs_step_kind kind, vs_field *field, vs_set *points) {
    VS_PUSH(
        coherence->forest->heap, coherence->draft.steps,
        (vs_step){
            .kind = kind, .field = field, .region = field ? field->root : NULL, .points = points});
}

/* What a call that is not a launch of tasks does to its one use. */
static void plan_purpose(vs_coherence *coherence, vs_purpose purpose, const vs_declared_use *use) {
    vs_field *field = use->field;
    vs_area area = field->copies ? tracked_area(coherence, field, use->region) : (vs_area){0};
    if (purpose == VS_TO_SETTLE || purpose == VS_TO_EVICT)
        vs__fold_at_owners(coherence, field, area, 0);
    else if (use->privilege == VS_WRITE)
        vs__supply_write(coherence, field, area, VS_EVERY_RANK);
    else if (use->privilege == VS_READ_WRITE)
        vs__supply_read_write(coherence, field, area, VS_EVERY_RANK);
    else
        vs__supply_read(coherence, field, area, VS_EVERY_RANK);
    if (coherence->draft.shape->here.count) add_task(coherence, 0, coherence->draft.parts.count);
    if (purpose == VS_TO_SETTLE && coherence->forest->ranks > 1) {
        vs__look(coherence, field, area);
        VS_LAST(coherence->tasks).points = vs__seen_owned(coherence, coherence->forest->rank);
    }
    vs__batch_close(coherence);

    if (purpose == VS_TO_DESTROY) add_step(coherence, VS_STEP_UNMAP, field, use->region->points);
    if (purpose == VS_TO_EVICT && coherence->forest->ranks > 1)
        add_step(coherence, VS_STEP_TRIM, field,
                 vs__set_subtract(&coherence->forest->geometry, use->region->points,
                                  vs__invalidate_copies(coherence, field, area)));
}

/* False if the launch can need no fold or message: on one rank, with no reduction in play. */
static bool needs_coherence(vs_coherence *coherence, const vs_shape *shape) {
    bool needed = coherence->forest->ranks > 1;
    for (uint32_t i = 0; i < shape->use_count; i++) {
        vs_field *field = shape->uses[i].field;
        if (!field->copies && shape->uses[i].reduction)
            vs__copies_create(coherence, field, field->root->points);
        if (!field->copies) continue;
        field->copies->version += shape->uses[i].privilege != VS_READ;
        needed |= shape->uses[i].reduction || field->copies->pending;
    }
    return needed;
}

void vs__coherence_plan(vs_coherence *coherence, vs_shape *shape, uint64_t launch) {
    vs_heap *heap = coherence->forest->heap;
    vs_plan *draft = &coherence->draft;
    vs__plan_begin(draft, shape);
    coherence->launch = launch;
    coherence->first_part = 0;
    bool needed = needs_coherence(coherence, shape);
    if (shape->purpose != VS_TO_RUN)
        plan_purpose(coherence, shape->purpose, shape->uses);
    else if (needed)
        plan_tasks(coherence);
    else
        for (uint32_t task = 0; task < shape->here.count; task++)
            vs__plan_add(heap, draft, (vs_step){.kind = VS_STEP_TASK, .task = task});
    if (shape->shares) add_step(coherence, VS_STEP_JOIN, NULL, NULL);
    if (shape->has_result) add_step(coherence, VS_STEP_COMBINE, NULL, NULL);
}
