/* An all-reduce that does not block, in log(ranks) rounds of recursive doubling. It only ever
 * merges the values of adjacent runs of ranks, lower with higher, so merging need not commute. */
#ifndef VS_NET_GOSSIP_H
#define VS_NET_GOSSIP_H

#include "net/net.h"

/* Taken by the launching thread, so that every rank numbers its gossips alike. A gossip between
 * ranks whose calls have differed never ends, until the trail has found the difference. */
typedef struct vs_ticket {
    uint64_t sequence, trail;
} vs_ticket;

static inline vs_ticket vs__gossip_ticket(vs_net *net) {
    return (vs_ticket){net->gossips++, net->trail.hash};
}

typedef struct vs_gossip vs_gossip;
struct vs_gossip {
    /* Writes the merged value, and returns its size. */
    size_t (*merge)(vs_gossip *gossip, const void *lower, const void *higher, void *merged);
    /* `value` is NULL if the ranks gave up. */
    void (*done)(vs_gossip *gossip, const void *value, vs_caller caller);
    void *context;

    vs_net *net;
    vs_ticket ticket;
    size_t capacity, size;
    char *mine, *theirs, *spare; /* each a ticket, then a value */
    int round;
    _Atomic int unfinished;
    vs_transfer send, receive;
};

/* A gossip is made in a block of this many bytes, for values of up to `capacity`. */
size_t vs__gossip_bytes(size_t capacity);
vs_gossip *vs__gossip_create(void *block, vs_net *net, vs_ticket ticket, size_t capacity);

/* Where this rank's value goes, aligned as malloc aligns. */
void *vs__gossip_value(vs_gossip *gossip);

/* On one rank it is done before this returns. */
void vs__gossip_start(vs_gossip *gossip, size_t size, vs_caller caller);

#endif
