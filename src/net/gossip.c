#include "net/gossip.h"

enum { HEADER = sizeof(vs_ticket), NOBODY = -1 };

size_t vs__gossip_bytes(size_t capacity) {
    return vs__round_up(sizeof(vs_gossip), HEADER) + 3 * (HEADER + vs__round_up(capacity, HEADER));
}

vs_gossip *vs__gossip_create(void *block, vs_net *net, vs_ticket ticket, size_t capacity) {
    vs_gossip *gossip = block;
    size_t each = HEADER + vs__round_up(capacity, HEADER);
    char *first = (char *)block + vs__round_up(sizeof *gossip, HEADER);
    *gossip = (vs_gossip){.net = net,
                          .ticket = ticket,
                          .capacity = capacity,
                          .mine = first,
                          .theirs = first + each,
                          .spare = first + 2 * each};
    return gossip;
}

void *vs__gossip_value(vs_gossip *gossip) { return gossip->mine + HEADER; }

typedef struct pairing {
    int to, from;
    bool adopts; /* what it receives is the final value */
} pairing;

/* With more ranks than a power of two, the first few pair up, and the odd one of each pair stands
 * for both in the rounds between the first and the last. False after the last round. */
static bool pair_up(const vs_world *world, int round, pairing *pair) {
    int rounds = 31 - __builtin_clz((unsigned)world->ranks), rank = world->rank;
    int pairs = world->ranks - (1 << rounds);
    bool paired = rank < 2 * pairs;
    if (paired && rank % 2 == 0) {
        *pair = (pairing){rank + 1, rank + 1, true};
        return round == 0;
    }
    if (paired && (round == 0 || round == rounds + 1)) {
        *pair = (pairing){round ? rank - 1 : NOBODY, round ? NOBODY : rank - 1, false};
        return true;
    }
    round -= paired;
    if (round >= rounds) return false;
    int other = (paired ? rank / 2 : rank - pairs) ^ (1 << round);
    other = other < pairs ? 2 * other + 1 : other + pairs;
    *pair = (pairing){other, other, false};
    return true;
}

static void swap(char **a, char **b) {
    char *kept = *a;
    *a = *b;
    *b = kept;
}

static void take_in(vs_gossip *gossip, pairing pair) {
    if (pair.adopts) {
        swap(&gossip->mine, &gossip->theirs);
    } else if (pair.from != NOBODY) {
        bool lower = gossip->net->world.rank < pair.from;
        gossip->size =
            gossip->merge(gossip, (lower ? gossip->mine : gossip->theirs) + HEADER,
                          (lower ? gossip->theirs : gossip->mine) + HEADER, gossip->spare + HEADER);
        swap(&gossip->mine, &gossip->spare);
    }
}

static void begin_round(vs_gossip *gossip, vs_caller caller);

static void transfer_done(vs_transfer *transfer, vs_caller caller) {
    vs_gossip *gossip = transfer->context;
    if (transfer->kind == VS_RECEIVE && transfer->moved != VS_ABANDONED &&
        (transfer->moved == VS_MISMATCHED ||
         memcmp(gossip->theirs, &gossip->ticket, HEADER) != 0)) {
        vs__net_park(gossip->net, transfer);
        return;
    }
    /* Acq_rel: whichever transfer ends last sees what the other did. */
    if (atomic_fetch_sub_explicit(&gossip->unfinished, 1, memory_order_acq_rel) > 1) return;
    if (gossip->send.moved == VS_ABANDONED || gossip->receive.moved == VS_ABANDONED) {
        gossip->done(gossip, NULL, caller);
        return;
    }
    pairing pair = {0};
    pair_up(&gossip->net->world, gossip->round++, &pair);
    take_in(gossip, pair);
    begin_round(gossip, caller);
}

static void begin_round(vs_gossip *gossip, vs_caller caller) {
    vs_net *net = gossip->net;
    pairing pair;
    if (!pair_up(&net->world, gossip->round, &pair)) {
        gossip->done(gossip, vs__gossip_value(gossip), caller);
        return;
    }
    memcpy(gossip->mine, &gossip->ticket, HEADER);
    int tag = vs__net_tag(net, VS_CHANNEL_GOSSIP, gossip->ticket.sequence);
    gossip->send = (vs_transfer){
        VS_SEND,          pair.to, tag, gossip->mine, HEADER + gossip->size, .done = transfer_done,
        .context = gossip};
    gossip->receive = (vs_transfer){VS_RECEIVE,
                                    pair.from,
                                    tag,
                                    gossip->theirs,
                                    HEADER + gossip->capacity,
                                    .done = transfer_done,
                                    .context = gossip};
    atomic_store_explicit(&gossip->unfinished, (pair.to != NOBODY) + (pair.from != NOBODY),
                          memory_order_relaxed); /* posting publishes it */
    if (pair.to != NOBODY) vs__net_post(net, &gossip->send, caller);
    if (pair.from != NOBODY) vs__net_post(net, &gossip->receive, caller);
}

void vs__gossip_start(vs_gossip *gossip, size_t size, vs_caller caller) {
    gossip->size = size;
    begin_round(gossip, caller);
}
