#include "net/net.h"

#include "base/map.h"

#include <inttypes.h>
#include <sched.h>
#include <stdio.h>

enum { LONGEST_LOG = 1 << 14, CALLS_PER_LISTEN = 256, CLOSED = -1, TEXT_SIZE = 200 };
enum { ALARM_TAG = 2 };

static int64_t length_of(const vs_trail *trail) {
    return trail->agreed + (int64_t)trail->log.count;
}

/* Leaves room for one more, so that a refusal can be marked without raising. */
static void add_mark(vs_net *net, vs_mark mark, uint64_t word) {
    mark.hash = net->trail.hash = vs__mix(net->trail.hash, word);
    VS_RESERVE(net->heap, net->trail.log, 2);
    net->trail.log.items[net->trail.log.count++] = mark;
}

void vs__trail_note(vs_net *net, uint64_t word) {
    if (net->transport && net->trail.log.count > 0) add_mark(net, VS_LAST(net->trail.log), word);
}

void vs__trail_refusal(vs_net *net, const char *message) {
    vs_trail *trail = &net->trail;
    if (!net->transport || trail->log.count == trail->log.capacity) return;
    trail->hash = vs__mix(trail->hash, UINT64_MAX);
    trail->refusal = message;
    trail->log.items[trail->log.count++] =
        (vs_mark){.hash = trail->hash, .call = trail->calls, .refused = true};
}

/* The last mark stays, for notes to copy. */
void vs__trail_agreed(vs_trail *trail) {
    if (trail->log.count <= 1) return;
    trail->agreed += (int64_t)trail->log.count - 1;
    trail->log.items[0] = VS_LAST(trail->log);
    trail->log.count = 1;
}

/* The mark that made the trail this long, if it is in the log. */
static const vs_mark *mark_at(const vs_trail *trail, int64_t length) {
    return length > trail->agreed && length <= length_of(trail)
               ? &trail->log.items[length - trail->agreed - 1]
               : NULL;
}

static int neighbour_rank(const vs_net *net, int side) {
    return (net->world.rank + (side ? 1 : net->world.ranks - 1)) % net->world.ranks;
}

/* Acquire, for the release when a counted transfer ends. */
static bool caught_up(_Atomic size_t *ended, size_t posted) {
    return atomic_load_explicit(ended, memory_order_acquire) == posted;
}

static void tell(vs_net *net, int side, vs_beacon beacon) {
    vs_neighbour *neighbour = &net->trail.neighbours[side];
    if (neighbour->told.length == beacon.length || !caught_up(&neighbour->sent, neighbour->sends))
        return;
    neighbour->told = beacon;
    neighbour->sends++;
    neighbour->send = (vs_transfer){VS_SEND, neighbour_rank(net, side),
                                    vs__net_tag(net, VS_CHANNEL_TRAIL, (uint64_t)side),
                                    &neighbour->told, .bytes = sizeof beacon};
    vs__net_post_counted(net, &neighbour->send, &neighbour->sent);
}

static void move_messages(vs_net *net) {
    vs__net_poll(net, net->launcher);
    sched_yield();
}

static void listen_to(vs_net *net, int side) {
    vs_neighbour *neighbour = &net->trail.neighbours[side];
    int peer = neighbour_rank(net, side), tag = vs__net_tag(net, VS_CHANNEL_TRAIL, !side);
    for (size_t bytes; !neighbour->closed && vs__net_probe(net, &peer, tag, &bytes);) {
        neighbour->receive =
            (vs_transfer){VS_RECEIVE, peer, tag, &neighbour->arriving, .bytes = sizeof(vs_beacon)};
        vs__net_post_counted(net, &neighbour->receive, &neighbour->received);
        for (neighbour->receives++; !caught_up(&neighbour->received, neighbour->receives);)
            move_messages(net);
        neighbour->heard = neighbour->arriving;
        neighbour->closed = neighbour->heard.length == CLOSED;
    }
}

void vs__trail_call(vs_net *net, const char *name, const char *file, int line, uint64_t word) {
    if (!net->transport) return;
    vs_trail *trail = &net->trail;
    add_mark(net, (vs_mark){.call = ++trail->calls, .name = name, .file = file, .line = line},
             word);
    if (trail->calls % CALLS_PER_LISTEN == 0)
        for (int side = 0; side < 2; side++) listen_to(net, side);
    if (trail->log.count >= LONGEST_LOG) vs__net_allreduce(net, NULL, 0, NULL);
}

/* The lowest rank whose mark at this length differs from that of the lowest rank to have one, which
 * goes in *first; INT64_MAX if none does. */
static int64_t first_to_differ(vs_net *net, int64_t length, int64_t *first) {
    const vs_mark *mark = mark_at(&net->trail, length);
    uint64_t hash = mark ? mark->hash : 0;
    *first = mark ? net->world.rank : INT64_MAX;
    vs__transport_minima(net->transport, first, 1);
    if (*first == INT64_MAX) return INT64_MAX;
    vs__transport_broadcast(net->transport, &hash, sizeof hash, (int)*first);
    int64_t other = mark && mark->hash != hash ? net->world.rank : INT64_MAX;
    vs__transport_minima(net->transport, &other, 1);
    return other;
}

typedef struct account {
    uint64_t call;
    char text[TEXT_SIZE];
} account;

static account account_of(vs_net *net, int64_t length, int64_t rank) {
    const vs_mark *mark = mark_at(&net->trail, length);
    account told = {.call = mark ? mark->call : 0};
    if (mark && mark->refused)
        snprintf(told.text, sizeof told.text, "met an error (%s)", net->trail.refusal);
    else if (mark && mark->file)
        snprintf(told.text, sizeof told.text, "launched %s (%s:%d)", mark->name, mark->file,
                 mark->line);
    else if (mark)
        snprintf(told.text, sizeof told.text, "called %s", mark->name);
    vs__transport_broadcast(net->transport, &told, sizeof told, (int)rank);
    return told;
}

/* `differs` is a length at which this rank has seen two trails differ, or INT64_MAX. */
_Noreturn static void find_difference(vs_net *net, int64_t differs) {
    int64_t agrees = 0, first;
    vs__transport_lock();
    vs__transport_minima(net->transport, &differs, 1);
    while (differs - agrees > 1) {
        int64_t middle = agrees + (differs - agrees) / 2;
        *(first_to_differ(net, middle, &first) == INT64_MAX ? &agrees : &differs) = middle;
    }
    int64_t other = first_to_differ(net, differs, &first);
    account one = account_of(net, differs, first), another = account_of(net, differs, other);
    vs__transport_unlock();
    vs__net_abandon(net);
    vs__raise(net->heap, VS_ERROR_DIVERGED,
              "ranks made different calls, first at call %" PRIu64 ": rank %" PRId64
              " %s, but rank %" PRId64 " %s%s",
              VS_LEAST(one.call, another.call), first, one.text, other, another.text,
              strcmp(one.text, another.text) ? "" : " with other fields, regions or sizes");
}

static void raise_alarm(vs_net *net, int tag) {
    size_t ranks = (size_t)net->world.ranks;
    vs_transfer *alarms = vs__allocate(net->heap, ranks * sizeof *alarms);
    for (size_t rank = 0; rank < ranks; rank++) {
        alarms[rank] = (vs_transfer){.kind = VS_SEND, .peer = (int)rank, .tag = tag};
        vs__net_post_counted(net, &alarms[rank], &net->trail.alarms_sent);
    }
    /* They must have been started before this rank blocks. */
    while (atomic_load_explicit(&net->posted, memory_order_relaxed)) move_messages(net);
}

void vs__trail_stalled(vs_net *net) {
    if (!net->transport || atomic_load_explicit(&net->abandoned, memory_order_relaxed)) return;
    vs_trail *trail = &net->trail;
    int tag = vs__net_tag(net, VS_CHANNEL_TRAIL, ALARM_TAG), anyone = VS_ANY_RANK;
    size_t bytes;
    if (vs__net_probe(net, &anyone, tag, &bytes)) find_difference(net, INT64_MAX);
    for (int side = 0; side < 2; side++) {
        tell(net, side, (vs_beacon){length_of(trail), trail->hash});
        listen_to(net, side);
        vs_beacon heard = trail->neighbours[side].heard;
        const vs_mark *mark = mark_at(trail, heard.length);
        if (!mark || mark->hash == heard.hash) continue;
        raise_alarm(net, tag);
        find_difference(net, heard.length);
    }
}

/* No beacon may be left unreceived when the communicator goes. */
void vs__trail_close(vs_net *net) {
    for (bool open = true; open; move_messages(net)) {
        open = false;
        for (int side = 0; side < 2; side++) {
            vs_neighbour *neighbour = &net->trail.neighbours[side];
            tell(net, side, (vs_beacon){.length = CLOSED});
            listen_to(net, side);
            open |= !neighbour->closed || neighbour->told.length != CLOSED ||
                    !caught_up(&neighbour->sent, neighbour->sends);
        }
    }
}
