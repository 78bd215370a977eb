/* Sending and receiving steps.
 *
 * A message is its step's values and then its parts, packed, with no header: both ranks have worked
 * out what it holds. Data that a failure has spoiled goes instead as three messages: an empty one,
 * which no good message is; a size; and then what is spoiled, each part's failure, and the data. */
#include "exec/steps.h"

#include <stdlib.h>

/* An occasional synchronous send keeps a rank from running far ahead of its receiver. */
enum { SENDS_PER_HANDSHAKE = 64 };

static const vs_failure lost = {.status = VS_ERROR_DIVERGED, .message = "a message never came"};

typedef enum stage { DATA, SPOILED_NOTICE, SPOILED_SIZE, SPOILED_DATA } stage;

typedef struct message {
    vs_transfer transfer;
    vs_node *node;
    vs_record *record;
    const vs_step *step;
    const vs_part *parts;
    stage stage;
    size_t bytes;
    char *staging; /* NULL if the field's own memory is the message */
    char *spoiled;
    size_t spoiled_bytes;
} message;

static size_t bytes_of(const message *note, const vs_set *points) {
    return (size_t)vs__set_volume(points) * note->step->field->size;
}

static size_t failure_bytes(const message *note) {
    return note->step->part_count * sizeof(vs_failure);
}

/* Relaxed, and no exchange: only the workspace's worker writes its counts. */
static void add_to(_Atomic int64_t *count, size_t amount) {
    int64_t sum = atomic_load_explicit(count, memory_order_relaxed) + (int64_t)amount;
    atomic_store_explicit(count, sum, memory_order_relaxed);
}

static message *open_message(vs_worker *worker, vs_node *node, uint64_t sequence) {
    vs_record *record = node->context;
    const vs_step *step = node->job;
    message *note = vs__take_or_halt(record->exec, worker, sizeof *note);
    *note = (message){.transfer = {.peer = record->plan->peers.items[step->peer].rank,
                                   .tag = vs__net_tag(record->exec->net, VS_CHANNEL_DATA, sequence),
                                   .context = note},
                      .node = node,
                      .record = record,
                      .step = step,
                      .parts = record->plan->parts.items + step->first_part,
                      .bytes = vs__message_bytes(record->plan, step)};
    if (step->part_count == 0)
        note->transfer.data = vs__contiguous(&step->field->storage->memory, step->points);
    if (!note->transfer.data)
        note->transfer.data = note->staging = vs__take_or_halt(record->exec, worker, note->bytes);
    return note;
}

static void close_message(message *note, vs_worker *worker) {
    vs_pool *pool = &vs__workspace(worker)->pool;
    vs_node *node = note->node;
    vs__pool_give(pool, note->staging, note->bytes);
    free(note->spoiled);
    vs__pool_give(pool, note, sizeof *note);
    vs__step_finish(worker, node);
}

static void post(message *note, stage next, void *data, size_t bytes, vs_caller caller) {
    note->stage = next;
    note->transfer.data = data;
    note->transfer.bytes = bytes;
    vs__net_post(note->record->exec->net, &note->transfer, caller);
}

static void send_done(vs_transfer *transfer, vs_caller caller) {
    message *note = transfer->context;
    if (note->stage == SPOILED_NOTICE)
        post(note, SPOILED_SIZE, &note->spoiled_bytes, sizeof note->spoiled_bytes, caller);
    else if (note->stage == SPOILED_SIZE)
        post(note, SPOILED_DATA, note->spoiled, note->spoiled_bytes, caller);
    else
        close_message(note, caller.worker);
}

/* Fills in `spoiled`, but for the data, if a failure has reached any of the message. */
VS_COLD static void describe_spoilage(message *note) {
    vs_exec *exec = note->record->exec;
    const vs_step *step = note->step;
    bool any = vs__poison_find(&exec->failures, step->field, step->points);
    for (uint32_t i = 0; i < step->part_count; i++)
        any |= vs__part_buffer(note->record, &note->parts[i])->failure != NULL;
    if (!any || atomic_load_explicit(&exec->net->abandoned, memory_order_relaxed)) return;

    size_t spare = failure_bytes(note) + note->bytes, stains;
    note->spoiled = vs__poison_write(&exec->failures, step->field, step->points, spare);
    if (!note->spoiled) vs__transport_abort(exec->net->transport, "out of memory after a failure");
    memcpy(&stains, note->spoiled, sizeof stains);
    note->spoiled_bytes = stains + spare;
    for (uint32_t i = 0; i < step->part_count; i++) {
        const vs_failure *failure = vs__part_buffer(note->record, &note->parts[i])->failure;
        ((vs_failure *)(void *)(note->spoiled + stains))[i] = failure ? *failure : (vs_failure){0};
    }
}

static void pack(const message *note, vs_worker *worker, char *next) {
    const vs_step *step = note->step;
    vs__pack(&step->field->storage->memory, step->points, next);
    next += bytes_of(note, step->points);
    for (const vs_part *part = note->parts; part < note->parts + step->part_count; part++) {
        vs_buffer *buffer = vs__part_buffer(note->record, part);
        if (buffer->failure)
            memset(next, 0, bytes_of(note, part->points));
        else
            vs__buffer_gather(buffer, part->positions, step->field->size, next);
        next += bytes_of(note, part->points);
        vs__buffer_use_up(&vs__workspace(worker)->pool, buffer, part->points->volume);
    }
}

bool vs__run_send(vs_worker *worker, vs_node *node) {
    const vs_record *record = node->context;
    const vs_step *step = node->job;
    uint64_t sequence = record->sequences[step->peer].sent + step->sequence;
    message *note = open_message(worker, node, sequence);
    note->transfer.kind = (sequence + 1) % SENDS_PER_HANDSHAKE ? VS_SEND : VS_SEND_SYNCHRONOUS;
    note->transfer.done = send_done;
    add_to(&vs__workspace(worker)->bytes_sent, note->bytes);
    add_to(&vs__workspace(worker)->messages_sent, 1);
    if (vs__any_failure(&record->exec->failures)) describe_spoilage(note);
    if (note->spoiled) {
        pack(note, worker, note->spoiled + note->spoiled_bytes - note->bytes);
        post(note, SPOILED_NOTICE, note->spoiled, 0, vs__caller(worker));
        return false;
    }
    if (note->staging) pack(note, worker, note->staging);
    post(note, DATA, note->transfer.data, note->bytes, vs__caller(worker));
    return false;
}

/* Each part becomes a buffer like any other. `next` is NULL if the message never came. */
static void unpack_parts(message *note, vs_worker *worker, const char *next,
                         const vs_failure *failures) {
    vs_exec *exec = note->record->exec;
    for (uint32_t i = 0; i < note->step->part_count; i++) {
        vs_buffer *buffer = &note->record->buffers[note->parts[i].slot];
        *buffer = (vs_buffer){.bytes = bytes_of(note, note->parts[i].points)};
        atomic_init(&buffer->remaining, note->parts[i].points->volume);
        if (!next) {
            buffer->failure = &lost;
        } else if (next == note->staging && buffer->bytes == note->bytes) {
            buffer->data = note->staging;
            note->staging = NULL;
        } else {
            buffer->data =
                memcpy(vs__take_or_halt(exec, worker, buffer->bytes), next, buffer->bytes);
            if (failures && failures[i].status)
                buffer->failure = vs__failure_log(&exec->failures, &failures[i]);
            next += buffer->bytes;
        }
    }
}

static void unpack(message *note, vs_worker *worker) {
    const vs_step *step = note->step;
    vs_failures *failures = &note->record->exec->failures;
    const char *data =
        note->spoiled ? note->spoiled + note->spoiled_bytes - note->bytes : note->staging;
    add_to(&vs__workspace(worker)->bytes_received, note->bytes);
    if (vs__any_failure(failures)) vs__poison_set(failures, step->field, step->points, NULL);
    if (note->spoiled) vs__poison_read(failures, step->field, note->spoiled);
    if (!data) return;
    vs__unpack(&step->field->storage->memory, step->points, data);
    unpack_parts(note, worker, data + bytes_of(note, step->points),
                 note->spoiled ? (const void *)(data - failure_bytes(note)) : NULL);
}

static void receive_done(vs_transfer *transfer, vs_caller caller) {
    message *note = transfer->context;
    vs_exec *exec = note->record->exec;
    if (transfer->moved == VS_ABANDONED) {
        vs__failures_halt(&exec->failures, &lost);
        unpack_parts(note, caller.worker, NULL, NULL);
        close_message(note, caller.worker);
    } else if (note->stage == DATA && transfer->moved == 0) {
        post(note, SPOILED_SIZE, &note->spoiled_bytes, sizeof note->spoiled_bytes, caller);
    } else if (transfer->moved != transfer->bytes) {
        vs__net_park(exec->net, transfer);
    } else if (note->stage == SPOILED_SIZE) {
        note->spoiled = malloc(note->spoiled_bytes);
        if (!note->spoiled) vs__halt_for_memory(exec);
        post(note, SPOILED_DATA, note->spoiled, note->spoiled_bytes, caller);
    } else {
        unpack(note, caller.worker);
        close_message(note, caller.worker);
    }
}

bool vs__run_receive(vs_worker *worker, vs_node *node) {
    const vs_record *record = node->context;
    const vs_step *step = node->job;
    message *note =
        open_message(worker, node, record->sequences[step->peer].received + step->sequence);
    note->transfer.kind = VS_RECEIVE;
    note->transfer.done = receive_done;
    post(note, DATA, note->transfer.data, note->bytes, vs__caller(worker));
    return false;
}
