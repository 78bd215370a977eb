#include "exec/record.h"

#include <stdlib.h>

static void *cut(char **next, size_t bytes) {
    *next += vs__round_up(bytes, VS_GRAIN);
    return *next - vs__round_up(bytes, VS_GRAIN);
}

static void claim_sources(vs_exec *exec, vs_record *record) {
    for (size_t i = 0; i < record->plan->sources.count; i++) {
        const vs_source *source = &record->plan->sources.items[i];
        vs_record *holder = vs__map_get(&exec->holders, record->launch - source->distance);
        record->sources[i] = holder;
        holder->unclaimed -= source->volume;
        /* The last to claim takes over the map's reference. */
        if (holder->unclaimed > 0)
            holder->references++;
        else
            vs__map_remove(&exec->holders, holder->launch);
    }
}

static void number_messages(vs_exec *exec, vs_record *record) {
    for (size_t i = 0; i < record->plan->peers.count; i++) {
        const vs_peer *peer = &record->plan->peers.items[i];
        vs_sequences *next = vs__map_get(&exec->sequences, (uint64_t)peer->rank);
        if (!next) {
            next = VS_NEW(exec->forest->heap, vs_sequences);
            vs__map_put(exec->forest->heap, &exec->sequences, (uint64_t)peer->rank, next);
        }
        record->sequences[i] = *next;
        next->sent += peer->sends;
        next->received += peer->receives;
    }
}

void vs__exec_forget_peers(vs_exec *exec) {
    vs_sequences *next;
    for (size_t at = 0; (next = vs__map_next(&exec->sequences, &at));)
        VS_DELETE(exec->forest->heap, next);
    vs__map_discard(exec->forest->heap, &exec->sequences);
}

static void add_future(vs_exec *exec, vs_record *record) {
    const vs_shape *shape = record->plan->shape;
    record->future = vs__allocate(exec->forest->heap, sizeof(vs_future) + shape->result_size);
    *record->future = (vs_future){.forest = exec->forest,
                                  .references = 2, /* the record's and the caller's */
                                  .type = shape->result_type,
                                  .size = shape->result_size,
                                  .step = record->first + record->plan->steps.count - 1};
    record->ticket = vs__gossip_ticket(exec->net);
    memset(record->results, 0, shape->here.count * vs__result_stride(shape));
}

vs_record *vs__record_create(vs_exec *exec, vs_plan *plan, uint64_t launch, const vs_values *values,
                             size_t spare_bytes, char **spare) {
    const vs_shape *shape = plan->shape;
    const size_t sizes[] = {sizeof(vs_record),
                            values->argument_size,
                            shape->input_count * sizeof(vs_future *),
                            plan->slots * sizeof(vs_buffer),
                            plan->sources.count * sizeof(vs_record *),
                            plan->peers.count * sizeof(vs_sequences),
                            shape->here.count * vs__result_stride(shape),
                            spare_bytes};
    size_t bytes = 0;
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
        bytes += vs__round_up(sizes[i], VS_GRAIN);
    char *next = vs__allocate(exec->forest->heap, bytes);
    vs_record *record = cut(&next, sizes[0]);
    void *arguments = cut(&next, sizes[1]);
    vs_future **inputs = cut(&next, sizes[2]);
    record->exec = exec;
    record->plan = plan;
    record->launch = launch;
    record->first = exec->sched.window.next;
    record->values =
        (vs_values){arguments, values->argument_size, inputs, values->context, values->release};
    record->buffers = cut(&next, sizes[3]);
    record->sources = cut(&next, sizes[4]);
    record->sequences = cut(&next, sizes[5]);
    record->results = cut(&next, sizes[6]);
    record->future = NULL;
    record->failure = NULL;
    record->next = NULL;
    record->bytes = bytes;
    record->references = 1;
    record->unclaimed = plan->volume;
    *spare = next;

    if (shape->has_result) add_future(exec, record);
    number_messages(exec, record);
    if (record->unclaimed > 0) {
        memset(record->buffers, 0, sizes[3]);
        vs__map_put(exec->forest->heap, &exec->holders, launch, record);
        record->references++;
    }
    /* Nothing raises from here on. */
    if (sizes[1]) memcpy(arguments, values->arguments, sizes[1]);
    for (uint32_t i = 0; i < shape->input_count; i++) (inputs[i] = values->inputs[i])->references++;
    claim_sources(exec, record);
    plan->references++;
    *(exec->oldest ? &exec->newest->next : &exec->oldest) = record;
    exec->newest = record;
    return record;
}

static void release_record(vs_heap *heap, vs_record *record) {
    if (--record->references > 0) return;
    vs__plan_release(heap, record->plan);
    vs__free(heap, record, record->bytes);
}

void vs__exec_retire(vs_exec *exec) {
    vs__window_retire(&exec->sched.window);
    for (vs_record *record = exec->oldest;
         record && record->first + record->plan->steps.count <= exec->sched.window.oldest;
         record = exec->oldest) {
        vs_heap *heap = exec->forest->heap;
        exec->oldest = record->next;
        const vs_plan *plan = record->plan;
        for (uint32_t i = 0; i < plan->shape->input_count; i++)
            vs__future_release(record->values.inputs[i]);
        for (size_t i = 0; i < plan->sources.count; i++) release_record(heap, record->sources[i]);
        if (record->future) vs__future_release(record->future);
        if (record->values.release) record->values.release(record->values.context);
        release_record(heap, record);
    }
}

void vs__records_clear(vs_exec *exec) {
    const vs_record *record;
    for (size_t at = 0; (record = vs__map_next(&exec->holders, &at));)
        for (uint32_t slot = 0; slot < record->plan->slots; slot++)
            free(record->buffers[slot].data);
}

void vs__future_release(vs_future *future) {
    if (future && --future->references == 0)
        vs__free(future->forest->heap, future, sizeof *future + future->size);
}
