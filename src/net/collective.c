/* The collectives that the launching thread waits for. Their state is on the heap, because a raise
 * may leave them while messages are still under way. */
#include "net/gossip.h"

vs_bytes *vs__letter_to(vs_heap *heap, vs_letters *letters, int rank) {
    /* Kept in order of rank, and mostly written in that order. */
    size_t first = 0, last = letters->count;
    while (first < last) {
        size_t middle = first + (last - first) / 2;
        if (letters->items[middle].rank == rank) return &letters->items[middle].bytes;
        if (letters->items[middle].rank < rank)
            first = middle + 1;
        else
            last = middle;
    }
    VS_RESERVE(heap, *letters, 1);
    vs_letter *letter = letters->items + first;
    memmove(letter + 1, letter, (letters->count++ - first) * sizeof *letter);
    *letter = (vs_letter){.rank = rank};
    return &letter->bytes;
}

void vs__letters_discard(vs_heap *heap, vs_letters *letters) {
    VS_EACH (vs_letter, letter, *letters) VS_DISCARD(heap, letter->bytes);
    VS_DISCARD(heap, *letters);
}

void vs__merge_sums(void *lower, const void *higher, size_t size) {
    for (size_t i = 0; i < size / sizeof(uint64_t); i++)
        ((uint64_t *)lower)[i] += ((const uint64_t *)higher)[i];
}

void vs__merge_maxima(void *lower, const void *higher, size_t size) {
    for (size_t i = 0; i < size / sizeof(int64_t); i++)
        ((int64_t *)lower)[i] = VS_MOST(((int64_t *)lower)[i], ((const int64_t *)higher)[i]);
}

typedef struct reduction {
    vs_merge_function merge;
    _Atomic size_t finished;
    vs_gossip *gossip;
} reduction;

static size_t merge_fixed(vs_gossip *gossip, const void *lower, const void *higher, void *merged) {
    const reduction *state = gossip->context;
    if (gossip->capacity)
        state->merge(memcpy(merged, lower, gossip->capacity), higher, gossip->capacity);
    return gossip->capacity;
}

static void reduction_done(vs_gossip *gossip, const void *value, vs_caller caller) {
    (void)value, (void)caller;
    /* Release, for the acquire in vs__net_await. */
    atomic_store_explicit(&((reduction *)gossip->context)->finished, 1, memory_order_release);
}

static reduction *start_reduction(vs_net *net, const void *value, size_t size,
                                  vs_merge_function merge) {
    reduction *state = VS_NEW(net->heap, reduction);
    vs_gossip *gossip = vs__gossip_create(vs__allocate(net->heap, vs__gossip_bytes(size)), net,
                                          vs__gossip_ticket(net), size);
    state->merge = merge;
    state->gossip = gossip;
    gossip->merge = merge_fixed;
    gossip->done = reduction_done;
    gossip->context = state;
    if (size) memcpy(vs__gossip_value(gossip), value, size);
    vs__gossip_start(gossip, size, net->launcher);
    return state;
}

static void finish_reduction(vs_net *net, reduction *state, void *value, size_t size) {
    vs__net_await(net, &state->finished, 1);
    if (size) memcpy(value, vs__gossip_value(state->gossip), size);
    vs__free(net->heap, state->gossip, vs__gossip_bytes(size));
    VS_DELETE(net->heap, state);
    vs__trail_agreed(&net->trail);
}

void vs__net_allreduce(vs_net *net, void *value, size_t size, vs_merge_function merge) {
    if (net->transport)
        finish_reduction(net, start_reduction(net, value, size, merge), value, size);
}

typedef struct exchange {
    int tag;
    _Atomic size_t sent, received;
    VS_VECTOR(vs_transfer *) transfers;
    vs_letters arrived;
    size_t receives;
} exchange;

static void post_letter(vs_net *net, exchange *state, vs_transfer_kind kind, int rank,
                        vs_bytes bytes) {
    vs_transfer *transfer = VS_NEW(net->heap, vs_transfer);
    *transfer = (vs_transfer){kind, rank, state->tag, bytes.items, .bytes = bytes.count};
    VS_PUSH(net->heap, state->transfers, transfer);
    vs__net_post_counted(net, transfer, kind == VS_RECEIVE ? &state->received : &state->sent);
}

static void receive_arrivals(vs_net *net, exchange *state) {
    size_t size;
    for (int peer = VS_ANY_RANK; vs__net_probe(net, &peer, state->tag, &size); peer = VS_ANY_RANK) {
        vs_bytes *bytes = vs__letter_to(net->heap, &state->arrived, peer);
        if (bytes->capacity) return; /* its receive is posted, but another thread has MPI */
        VS_RESERVE(net->heap, *bytes, VS_MOST(size, 1));
        bytes->count = size;
        state->receives++;
        post_letter(net, state, VS_RECEIVE, peer, *bytes);
    }
}

static void receive_until(vs_net *net, exchange *state, _Atomic size_t *count, size_t target) {
    for (bool fresh = true; atomic_load_explicit(count, memory_order_acquire) < target;
         fresh = false) {
        receive_arrivals(net, state);
        net->pause(net->pause_context, fresh);
    }
}

/* Sends are synchronous, and a rank enters the barrier when its own have been taken up. So when the
 * barrier ends, every letter has been found. */
void vs__net_exchange(vs_net *net, vs_letters *letters) {
    if (!net->transport) return;
    exchange *state = VS_NEW(net->heap, exchange);
    state->tag = vs__net_tag(net, VS_CHANNEL_LETTERS, net->exchanges++);
    VS_EACH (vs_letter, letter, *letters) {
        if (letter->rank != net->world.rank) {
            post_letter(net, state, VS_SEND_SYNCHRONOUS, letter->rank, letter->bytes);
            continue;
        }
        *vs__letter_to(net->heap, &state->arrived, letter->rank) = letter->bytes;
        letter->bytes = (vs_bytes){0};
    }
    receive_until(net, state, &state->sent, state->transfers.count);
    reduction *barrier = start_reduction(net, NULL, 0, NULL);
    receive_until(net, state, &barrier->finished, 1);
    finish_reduction(net, barrier, NULL, 0);
    vs__net_await(net, &state->received, state->receives);

    vs__letters_discard(net->heap, letters);
    *letters = state->arrived;
    VS_EACH (vs_transfer *, transfer, state->transfers) VS_DELETE(net->heap, *transfer);
    VS_DISCARD(net->heap, state->transfers);
    VS_DELETE(net->heap, state);
}
