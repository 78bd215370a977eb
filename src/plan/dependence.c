#include "plan/dependence.h"

void vs__step_touches(vs_heap *heap, const vs_plan *plan, const vs_step *step,
                      vs_touches *touches) {
    const vs_shape *shape = plan->shape;
    touches->count = 0;
    if (step->kind == VS_STEP_TASK || step->kind == VS_STEP_GATE || step->kind == VS_STEP_JOIN) {
        size_t first = (size_t)step->task * shape->use_count;
        VS_RESERVE(heap, *touches, shape->use_count);
        for (uint32_t i = 0; i < shape->use_count; i++)
            if (shape->uses[i].shared == (step->kind != VS_STEP_TASK))
                touches->items[touches->count++] =
                    (vs_touch){shape->uses[i].field,
                               {shape->regions[first + i], shape->points[first + i]},
                               shape->uses[i].mode};
        return;
    }
    if (!step->field) return;
    bool sends = step->kind == VS_STEP_SEND;
    VS_PUSH(heap, *touches,
            (vs_touch){
                step->field, {step->region, step->points}, sends ? VS_MODE_READ : VS_MODE_WRITE});
    if (!sends && step->kind != VS_STEP_RECEIVE) return;
    /* A buffer leaves once its reducer has run, and arrives as if its reducer ran here. */
    for (uint32_t i = 0; i < step->part_count; i++) {
        const vs_part *part = &plan->parts.items[step->first_part + i];
        VS_PUSH(heap, *touches,
                (vs_touch){
                    step->field, {step->region, part->points}, sends ? VS_MODE_READ : part->mode});
    }
}

static void find_interference(const vs_touches *touches, vs_ids *ids) {
    VS_EACH (const vs_touch, touch, *touches) {
        vs_analysis *analysis = touch->field->dependences;
        if (touch->area.points)
            analysis->algorithm->interfering(analysis, touch->area, touch->mode, ids);
    }
}

static void commit_touches(const vs_touches *touches, uint64_t id) {
    VS_EACH (const vs_touch, touch, *touches) {
        vs_analysis *analysis = touch->field->dependences;
        if (touch->area.points)
            analysis->algorithm->commit(analysis, touch->area,
                                        &(vs_entry){.id = id, .mode = touch->mode});
    }
}

/* Edges that no field explains: tasks follow their gate, and a join or a future follows them. */
static void add_launch_edges(vs_heap *heap, const vs_plan *plan, const vs_step *step,
                             uint64_t first, vs_ids *ids) {
    if (step->kind == VS_STEP_TASK && vs__has_gate(plan->shape))
        VS_PUSH(heap, *ids, first + plan->gate);
    if (step->kind != VS_STEP_JOIN && step->kind != VS_STEP_COMBINE) return;
    for (size_t i = 0; i < plan->steps.count; i++)
        if (plan->steps.items[i].kind == VS_STEP_TASK) VS_PUSH(heap, *ids, first + i);
}

/* A shared use is looked at by the gate and recorded by the join, so an all-to-all costs in
 * proportion to its tasks, and not to their square. */
void vs__dependences_find(vs_dependences *dependences, const vs_plan *plan, uint64_t first) {
    vs_heap *heap = dependences->forest->heap;
    vs_ids *ids = &dependences->edges.ids;
    ids->count = dependences->edges.ends.count = 0;
    for (size_t i = 0; i < plan->steps.count; i++) {
        const vs_step *step = &plan->steps.items[i];
        size_t start = ids->count;
        vs__step_touches(heap, plan, step, &dependences->touches);
        if (step->kind != VS_STEP_JOIN) find_interference(&dependences->touches, ids);
        if (step->kind != VS_STEP_GATE) commit_touches(&dependences->touches, first + i);
        add_launch_edges(heap, plan, step, first, ids);
        if (ids->count > start + 1)
            ids->count = start + vs__sort_unique(ids->items + start, ids->count - start);
        VS_PUSH(heap, dependences->edges.ends, ids->count);
    }
}

void vs__dependences_record(vs_dependences *dependences, const vs_plan *plan, uint64_t first) {
    for (size_t i = 0; i < plan->steps.count; i++) {
        const vs_step *step = &plan->steps.items[i];
        if (first + i < dependences->horizon || step->kind == VS_STEP_GATE) continue;
        vs__step_touches(dependences->forest->heap, plan, step, &dependences->touches);
        commit_touches(&dependences->touches, first + i);
    }
}
