#include "plan/plan.h"

#include "geometry/order.h"

#define BYTES_OF(vector) ((vector).count * sizeof *(vector).items)

void vs__plan_begin(vs_plan *draft, vs_shape *shape) {
    draft->shape = shape;
    draft->steps.count = draft->parts.count = draft->sources.count = draft->peers.count = 0;
    draft->slots = (uint32_t)shape->here.count * shape->buffer_count;
    draft->volume = draft->gate = 0;
    draft->effect = draft->balance = draft->reach = 0;
}

static void *place(char **next, const void *items, size_t bytes) {
    *next += bytes;
    return bytes ? memcpy(*next - bytes, items, bytes) : *next;
}

static void keep(vs_geometry *geometry, vs_set *set) {
    if (set) vs__set_flatten(geometry, vs__set_retain(set));
}

vs_plan *vs__plan_finish(vs_geometry *geometry, const vs_plan *draft) {
    size_t bytes = sizeof(vs_plan) + BYTES_OF(draft->steps) + BYTES_OF(draft->parts) +
                   BYTES_OF(draft->sources) + BYTES_OF(draft->peers);
    vs_plan *plan = vs__allocate(geometry->heap, bytes);
    char *next = (char *)(plan + 1);
    *plan = *draft;
    plan->steps.items = place(&next, draft->steps.items, BYTES_OF(draft->steps));
    plan->parts.items = place(&next, draft->parts.items, BYTES_OF(draft->parts));
    plan->sources.items = place(&next, draft->sources.items, BYTES_OF(draft->sources));
    plan->peers.items = place(&next, draft->peers.items, BYTES_OF(draft->peers));
    plan->references = 1;
    plan->bytes = bytes;
    plan->shape->references++;
    VS_EACH (vs_step, step, plan->steps) keep(geometry, step->points);
    VS_EACH (vs_part, part, plan->parts) {
        keep(geometry, part->points);
        keep(geometry, part->positions);
    }
    return plan;
}

void vs__plan_free(vs_heap *heap, vs_plan *plan) {
    VS_EACH (vs_step, step, plan->steps) vs__set_release(step->points);
    VS_EACH (vs_part, part, plan->parts) {
        vs__set_release(part->points);
        vs__set_release(part->positions);
    }
    plan->shape->references--;
    vs__free(heap, plan->wiring, plan->steps.count * sizeof *plan->wiring);
    VS_DISCARD(heap, plan->successors);
    vs__free(heap, plan, plan->bytes);
}

bool vs__plans_equal(const vs_plan *a, const vs_plan *b) {
    return a->shape == b->shape && a->effect == b->effect && a->bytes == b->bytes &&
           a->steps.count == b->steps.count && a->parts.count == b->parts.count &&
           memcmp(a + 1, b + 1, a->bytes - sizeof *a) == 0;
}

size_t vs__message_bytes(const vs_plan *plan, const vs_step *step) {
    int64_t elements = vs__set_volume(step->points);
    for (uint32_t i = 0; i < step->part_count; i++)
        elements += plan->parts.items[step->first_part + i].points->volume;
    return (size_t)elements * step->field->size;
}
