/* Starting and ending MPI, and a runtime's communicator. */
#include "net/session.h"

#include "base/machine.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool started_here; /* under the lock */
static _Atomic int open_transports;

bool vs__transport_try_lock(void) { return pthread_mutex_trylock(&lock) == 0; }
void vs__transport_lock(void) { pthread_mutex_lock(&lock); }
void vs__transport_unlock(void) { pthread_mutex_unlock(&lock); }

void vs__transport_abort(vs_transport *transport, const char *message) {
    int rank = 0;
    MPI_Comm_rank(transport->communicator, &rank);
    fprintf(stderr, "viewshed: rank %d cannot go on, and ends the job: %s\n", rank, message);
    MPI_Abort(transport->communicator, EXIT_FAILURE);
    abort();
}

void vs__mpi_check(vs_transport *transport, int result) {
    if (result == MPI_SUCCESS) return;
    char text[MPI_MAX_ERROR_STRING];
    int length;
    MPI_Error_string(result, text, &length);
    vs__transport_abort(transport, text);
}

/* MPI cannot be started twice, so it ends with the process and not with a runtime. A rank that
 * exits with a runtime running does not finalise: the launcher then ends the job, where finalising
 * would wait for ranks that wait for this one. */
static void finalise(void) {
    int finalised;
    MPI_Finalized(&finalised);
    if (!finalised && atomic_load_explicit(&open_transports, memory_order_relaxed) == 0)
        MPI_Finalize();
}

static void start_mpi(void) {
    int level;
    /* A later runtime may have more workers than this one. Less will do for a single worker. */
    MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &level);
    started_here = true;
    atexit(finalise);
}

static void describe_world(MPI_Comm communicator, vs_world *world) {
    int level, found, *bound;
    MPI_Comm_rank(communicator, &world->rank);
    MPI_Comm_size(communicator, &world->ranks);
    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, (void *)&bound, &found);
    world->tags = found ? *bound : 32767; /* the least that the standard allows */
    MPI_Query_thread(&level);
    world->may_start_threads = level > MPI_THREAD_SINGLE;
    /* We can serialise our own calls, but not with those of a program that started MPI. */
    world->workers_may_call = level >= (started_here ? MPI_THREAD_SERIALIZED : MPI_THREAD_MULTIPLE);
}

vs_transport *vs__transport_open(vs_heap *heap, const vs_settings *settings,
                                 const void *communicator, vs_world *world) {
    if (!communicator && settings->mpi == VS_OFF) return NULL;
    int started, finalised;
    MPI_Initialized(&started);
    MPI_Finalized(&finalised);
    bool wanted = communicator || settings->mpi == VS_ON || vs__launched_ranks() > 0;
    if (!wanted && (!started || finalised)) return NULL;
    MPI_Comm parent = communicator ? *(const MPI_Comm *)communicator : MPI_COMM_WORLD;
    if (finalised) vs__raise(heap, VS_ERROR_ARGUMENT, "MPI has been finalised already");
    if (communicator && !started)
        vs__raise(heap, VS_ERROR_ARGUMENT, "vs_start_on: MPI has not been initialised");
    if (parent == MPI_COMM_NULL)
        vs__raise(heap, VS_ERROR_ARGUMENT, "vs_start_on: the communicator is MPI_COMM_NULL");

    vs_transport *transport = VS_NEW(heap, vs_transport);
    vs__transport_lock();
    if (!started) start_mpi();
    describe_world(parent, world);
    if (world->ranks > 1) {
        transport->communicator = parent;
        vs__mpi_check(transport, MPI_Comm_dup(parent, &transport->communicator));
        MPI_Comm_set_errhandler(transport->communicator, MPI_ERRORS_RETURN);
        atomic_fetch_add_explicit(&open_transports, 1, memory_order_relaxed);
    }
    vs__transport_unlock();
    return world->ranks > 1 ? transport : NULL;
}

void vs__transport_close(vs_transport *transport) {
    vs__transport_lock();
    /* An abandoned communicator may still get messages, which must not reach its successor. */
    if (!transport->abandoned) MPI_Comm_free(&transport->communicator);
    vs__transport_unlock();
    atomic_fetch_sub_explicit(&open_transports, 1, memory_order_relaxed);
    free(transport->requests);
    free(transport->transfers);
    free(transport->ended);
    free(transport->statuses);
}

double vs__transport_share_cpus(vs_transport *transport, const int *allowed, int *ranks_on_host) {
    MPI_Comm host;
    int users[VS_MAX_CPUS];
    vs__transport_lock();
    vs__mpi_check(transport, MPI_Comm_split_type(transport->communicator, MPI_COMM_TYPE_SHARED, 0,
                                                 MPI_INFO_NULL, &host));
    MPI_Comm_size(host, ranks_on_host);
    vs__mpi_check(transport, MPI_Allreduce(allowed, users, VS_MAX_CPUS, MPI_INT, MPI_SUM, host));
    MPI_Comm_free(&host);
    vs__transport_unlock();
    double share = 0;
    for (int cpu = 0; cpu < VS_MAX_CPUS; cpu++)
        if (allowed[cpu]) share += 1.0 / users[cpu];
    return share;
}
