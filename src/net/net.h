/* Messages that move while tasks run. No other folder includes mpi.h. */
#ifndef VS_NET_NET_H
#define VS_NET_NET_H

#include "net/collective.h"
#include "net/trail.h"
#include "net/transport.h"

#include <stdatomic.h>

/* Each kind of message has tags of its own, numbered alike by sender and receiver. */
typedef enum vs_channel {
    VS_CHANNEL_DATA,
    VS_CHANNEL_GOSSIP,
    VS_CHANNEL_LETTERS,
    VS_CHANNEL_TRAIL,
    VS_CHANNELS,
} vs_channel;

struct vs_net {
    vs_heap *heap;
    vs_transport *transport; /* NULL on one rank */
    vs_world world;
    int64_t delay; /* the longest that a send is held back, to shake out races */

    /* The launching thread's. `pause` runs a task or idles; `fresh` says that a new wait begins. */
    void (*pause)(void *context, bool fresh);
    void *pause_context;
    vs_caller launcher;
    uint64_t gossips, exchanges;
    vs_trail trail;

    _Atomic int64_t control_messages;
    _Atomic int64_t unfinished;    /* transfers */
    _Atomic(vs_transfer *) posted; /* and not yet seen by a thread that may call MPI */
    _Atomic(vs_transfer *) parked;
    _Atomic bool abandoned;
    vs_transfer *held; /* back by the delay; under the transport's lock */
};

void vs__net_open(vs_net *net, vs_heap *heap, const vs_settings *settings,
                  const void *communicator);

/* After the last wait. Collective, unless the ranks have diverged. */
void vs__net_close(vs_net *net);

/* How many messages of one channel may be under way between two ranks before a tag repeats. */
static inline uint64_t vs__net_tags(const vs_net *net) {
    return (uint64_t)(net->world.tags / VS_CHANNELS);
}

static inline int vs__net_tag(const vs_net *net, vs_channel channel, uint64_t sequence) {
    return (int)(sequence % vs__net_tags(net) * VS_CHANNELS + channel);
}

/* Any worker may post a transfer. `done` is called once, from a later poll. */
void vs__net_post(vs_net *net, vs_transfer *transfer, vs_caller caller);

/* For a transfer that shows ranks to have diverged: `done` is called again when they give up. */
void vs__net_park(vs_net *net, vs_transfer *transfer);

/* Relaxed: it is only a hint that polling is worth while. */
static inline bool vs__net_busy(vs_net *net) {
    return atomic_load_explicit(&net->unfinished, memory_order_relaxed) > 0;
}

/* Moves messages along, if this caller may. True if it should come again soon. */
bool vs__net_poll(vs_net *net, vs_caller caller);

/* Ends every transfer, now and from now on, as VS_ABANDONED. Collective. */
void vs__net_abandon(vs_net *net);

/* vs__transport_probe, with the lock taken. */
bool vs__net_probe(vs_net *net, int *peer, int tag, size_t *bytes);

/* Posts a transfer for the launching thread, which adds one to *finished when it has ended. */
void vs__net_post_counted(vs_net *net, vs_transfer *transfer, _Atomic size_t *finished);

/* Pauses until the count has reached `target`. */
void vs__net_await(vs_net *net, _Atomic size_t *finished, size_t target);

#endif
