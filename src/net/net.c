#include "net/net.h"

#include "base/clock.h"
#include "base/map.h"

void vs__net_open(vs_net *net, vs_heap *heap, const vs_settings *settings,
                  const void *communicator) {
    net->heap = heap;
    net->world = (vs_world){.ranks = 1, .tags = INT32_MAX, .may_start_threads = true};
    net->delay = settings->delay * VS_MICROSECOND;
    net->transport = vs__transport_open(heap, settings, communicator, &net->world);
}

void vs__net_close(vs_net *net) {
    if (!net->transport) return;
    if (!atomic_load_explicit(&net->abandoned, memory_order_relaxed)) vs__trail_close(net);
    vs__transport_close(net->transport);
    net->transport = NULL;
}

/* Release here and acquire in take_all hand the transfer over. */
static void push(_Atomic(vs_transfer *) *list, vs_transfer *transfer) {
    transfer->next = atomic_load_explicit(list, memory_order_relaxed);
    while (!atomic_compare_exchange_weak_explicit(list, &transfer->next, transfer,
                                                  memory_order_release, memory_order_relaxed))
        ;
}

/* Moves a list onto the front of `rest`, oldest first. */
static vs_transfer *take_all(_Atomic(vs_transfer *) *list, vs_transfer *rest) {
    if (!atomic_load_explicit(list, memory_order_relaxed)) return rest;
    vs_transfer *transfer = atomic_exchange_explicit(list, NULL, memory_order_acquire);
    for (vs_transfer *next; transfer; transfer = next) {
        next = transfer->next;
        transfer->next = rest;
        rest = transfer;
    }
    return rest;
}

static bool may_call(const vs_net *net, vs_caller caller) {
    return caller.launching || net->world.workers_may_call;
}

/* Relaxed: it is set under the lock, and checked again there before MPI is called. */
static bool abandoned(vs_net *net) {
    return atomic_load_explicit(&net->abandoned, memory_order_relaxed);
}

static void start_posted(vs_net *net) {
    vs_transfer *transfer = take_all(&net->posted, net->held);
    net->held = NULL;
    for (vs_transfer *next; transfer; transfer = next) {
        next = transfer->next;
        if (transfer->not_before && transfer->not_before > vs__now()) {
            transfer->next = net->held;
            net->held = transfer;
        } else {
            vs__transport_start(net->transport, transfer);
        }
    }
}

void vs__net_post(vs_net *net, vs_transfer *transfer, vs_caller caller) {
    bool sends = transfer->kind != VS_RECEIVE;
    if (sends && transfer->tag % VS_CHANNELS != VS_CHANNEL_DATA)
        atomic_fetch_add_explicit(&net->control_messages, 1, memory_order_relaxed);
    transfer->not_before = 0;
    /* The trail's messages share a tag, so they must keep their order. */
    if (net->delay && sends && transfer->tag % VS_CHANNELS != VS_CHANNEL_TRAIL) {
        int64_t now = vs__now();
        transfer->not_before = now + (int64_t)(vs__mix(0, (uint64_t)now) % (uint64_t)net->delay);
    }
    atomic_fetch_add_explicit(&net->unfinished, 1, memory_order_relaxed);
    push(&net->posted, transfer);
    if (!may_call(net, caller) || !vs__transport_try_lock()) return;
    if (!abandoned(net)) start_posted(net);
    vs__transport_unlock();
}

void vs__net_park(vs_net *net, vs_transfer *transfer) {
    atomic_fetch_add_explicit(&net->unfinished, 1, memory_order_relaxed);
    push(&net->parked, transfer);
}

static void conclude(vs_net *net, vs_transfer *list, bool given_up, vs_caller caller) {
    for (vs_transfer *next; list; list = next) {
        next = list->next;
        if (given_up) list->moved = VS_ABANDONED;
        atomic_fetch_sub_explicit(&net->unfinished, 1, memory_order_relaxed);
        list->done(list, caller);
    }
}

bool vs__net_poll(vs_net *net, vs_caller caller) {
    if (!vs__net_busy(net) || !may_call(net, caller)) return false;
    if (!vs__transport_try_lock()) return true;
    bool given_up = abandoned(net);
    if (!given_up) start_posted(net);
    vs_transfer *ended = given_up ? take_all(&net->parked, take_all(&net->posted, NULL))
                                  : vs__transport_collect(net->transport);
    vs__transport_unlock();
    conclude(net, ended, given_up, caller);
    return true;
}

void vs__net_abandon(vs_net *net) {
    vs__transport_lock();
    atomic_store_explicit(&net->abandoned, true, memory_order_relaxed);
    vs_transfer *ended = vs__transport_abandon(net->transport), *held = net->held;
    net->held = NULL;
    vs__transport_unlock();
    conclude(net, ended, true, net->launcher);
    conclude(net, held, true, net->launcher);
}

bool vs__net_probe(vs_net *net, int *peer, int tag, size_t *bytes) {
    vs__transport_lock();
    bool found = vs__transport_probe(net->transport, peer, tag, bytes);
    vs__transport_unlock();
    return found;
}

/* Release, and acquire in the wait: what was received is then there to read. */
static void count_one(vs_transfer *transfer, vs_caller caller) {
    (void)caller;
    atomic_fetch_add_explicit((_Atomic size_t *)transfer->context, 1, memory_order_release);
}

void vs__net_post_counted(vs_net *net, vs_transfer *transfer, _Atomic size_t *finished) {
    transfer->done = count_one;
    transfer->context = (void *)finished;
    vs__net_post(net, transfer, net->launcher);
}

void vs__net_await(vs_net *net, _Atomic size_t *finished, size_t target) {
    for (bool fresh = true; atomic_load_explicit(finished, memory_order_acquire) < target;
         fresh = false)
        net->pause(net->pause_context, fresh);
}
