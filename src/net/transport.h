/* All that the library asks of MPI. One thread at a time calls it, under vs__transport_lock. */
#ifndef VS_NET_TRANSPORT_H
#define VS_NET_TRANSPORT_H

#include "base/settings.h"

typedef struct vs_transport vs_transport;

typedef struct vs_world {
    int rank, ranks;
    int tags; /* that may be used, from 0 */
    bool may_start_threads;
    bool workers_may_call; /* not only the launching thread */
} vs_world;

/* Who is moving messages along. */
typedef struct vs_caller {
    void *worker;
    bool launching;
} vs_caller;

typedef enum vs_transfer_kind {
    VS_RECEIVE,
    VS_SEND,
    VS_SEND_SYNCHRONOUS, /* not done until it is being received */
} vs_transfer_kind;

/* What `moved` holds if a message was too long for its receive, or if the ranks gave up. */
#define VS_MISMATCHED (SIZE_MAX - 1)
#define VS_ABANDONED SIZE_MAX

typedef struct vs_transfer {
    vs_transfer_kind kind;
    int peer, tag;
    void *data;
    size_t bytes, moved;
    void (*done)(struct vs_transfer *transfer, vs_caller caller);
    void *context;
    int64_t not_before;
    struct vs_transfer *next;
} vs_transfer;

enum { VS_ANY_RANK = -1 };

/* `communicator` points to the caller's, or is NULL. Returns NULL for a process that is alone. */
vs_transport *vs__transport_open(vs_heap *heap, const vs_settings *settings,
                                 const void *communicator, vs_world *world);
void vs__transport_close(vs_transport *transport);

/* How many of the allowed CPUs are this rank's when those on its host share them, and their number.
 * Collective. */
double vs__transport_share_cpus(vs_transport *transport, const int *allowed, int *ranks_on_host);

/* One lock for the process, since MPI's thread level is the process's. */
bool vs__transport_try_lock(void);
void vs__transport_lock(void);
void vs__transport_unlock(void);

void vs__transport_start(vs_transport *transport, vs_transfer *transfer);

/* A list of the transfers that have ended since the last call. */
vs_transfer *vs__transport_collect(vs_transport *transport);

/* If a message with this tag has come from *peer, says who sent it and its size. */
bool vs__transport_probe(vs_transport *transport, int *peer, int tag, size_t *bytes);

/* These block without running tasks, so they are only for ranks that have diverged. The last ends
 * every transfer, throws away what arrives meanwhile, and returns the list. */
void vs__transport_minima(vs_transport *transport, int64_t *values, int count);
void vs__transport_broadcast(vs_transport *transport, void *data, int bytes, int root);
vs_transfer *vs__transport_abandon(vs_transport *transport);

/* Ends the whole job, with the message on stderr. */
_Noreturn void vs__transport_abort(vs_transport *transport, const char *message);

/* How many ranks the launcher that started this process says there are; 0 if there was none. */
int vs__launched_ranks(void);

#endif
