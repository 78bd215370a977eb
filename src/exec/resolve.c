/* Finding the buffers that a draft's parts name, in the records of earlier launches. */
#include "exec/exec.h"

#include "geometry/order.h"

static uint32_t source_index(vs_heap *heap, vs_plan *draft, uint64_t distance) {
    size_t index = draft->sources.count;
    while (index > 0 && draft->sources.items[index - 1].distance != distance) index--;
    if (index > 0) return (uint32_t)index - 1;
    VS_PUSH(heap, draft->sources, (vs_source){.distance = distance});
    return (uint32_t)draft->sources.count - 1;
}

static void resolve_part(vs_exec *exec, vs_plan *draft, uint64_t launch, vs_part *part) {
    const vs_record *holder =
        part->distance ? vs__map_get(&exec->holders, launch - part->distance) : NULL;
    const vs_shape *shape = holder ? holder->plan->shape : draft->shape;
    uint32_t task = vs__local_task(shape, part->piece);
    part->slot = task * shape->buffer_count + shape->uses[part->use].buffer;
    part->positions = vs__set_positions(&exec->forest->geometry, part->points,
                                        shape->points[(size_t)task * shape->use_count + part->use]);
    if (!holder) {
        draft->volume -= part->points->volume;
        return;
    }
    part->source = source_index(exec->forest->heap, draft, part->distance);
    draft->sources.items[part->source].volume += part->points->volume;
}

void vs__exec_resolve(vs_exec *exec, vs_plan *draft, uint64_t launch) {
    draft->volume = draft->shape->buffer_volume;
    VS_EACH (vs_part, part, draft->parts)
        if (!part->remote) resolve_part(exec, draft, launch, part);
}
