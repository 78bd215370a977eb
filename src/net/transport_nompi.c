/* Without MPI every process is alone, so only opening is ever asked for. */
#include "net/transport.h"

#include <stdlib.h>

vs_transport *vs__transport_open(vs_heap *heap, const vs_settings *settings,
                                 const void *communicator, vs_world *world) {
    (void)communicator, (void)world;
    if (settings->mpi == VS_ON || (settings->mpi == VS_AUTO && vs__launched_ranks() > 1))
        vs__raise(heap, VS_ERROR_UNSUPPORTED,
                  "this Viewshed was built without MPI, but %s; mpi=off runs each process alone",
                  settings->mpi == VS_ON ? "the settings say mpi=on"
                                         : "an MPI launcher started it");
    return NULL;
}

/* NOLINTBEGIN(misc-unused-parameters,readability-non-const-parameter) */
#pragma GCC diagnostic ignored "-Wunused-parameter"
void vs__transport_close(vs_transport *transport) { abort(); }
double vs__transport_share_cpus(vs_transport *transport, const int *allowed, int *ranks) {
    abort();
}
bool vs__transport_try_lock(void) { abort(); }
void vs__transport_lock(void) { abort(); }
void vs__transport_unlock(void) { abort(); }
void vs__transport_start(vs_transport *transport, vs_transfer *transfer) { abort(); }
vs_transfer *vs__transport_collect(vs_transport *transport) { abort(); }
bool vs__transport_probe(vs_transport *transport, int *peer, int tag, size_t *bytes) { abort(); }
void vs__transport_minima(vs_transport *transport, int64_t *values, int count) { abort(); }
void vs__transport_broadcast(vs_transport *transport, void *data, int bytes, int root) { abort(); }
vs_transfer *vs__transport_abandon(vs_transport *transport) { abort(); }
void vs__transport_abort(vs_transport *transport, const char *message) { abort(); }
/* NOLINTEND(misc-unused-parameters,readability-non-const-parameter) */
