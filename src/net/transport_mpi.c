/* Messages, as MPI requests. */
#include "net/session.h"

#include <limits.h>
#include <sched.h>
#include <stdlib.h>

enum { GIBIBYTE = 1 << 30 };

static void *resized(vs_transport *transport, void *array, size_t item_size) {
    array = realloc(array, (size_t)transport->capacity * item_size);
    if (!array) vs__transport_abort(transport, "out of memory for messages");
    return array;
}

static void make_room(vs_transport *transport) {
    transport->capacity = VS_MOST(2 * transport->capacity, 16);
    transport->requests = resized(transport, transport->requests, sizeof(MPI_Request));
    transport->transfers = resized(transport, transport->transfers, sizeof(vs_transfer *));
    transport->ended = resized(transport, transport->ended, sizeof(int));
    transport->statuses = resized(transport, transport->statuses, sizeof(MPI_Status));
}

/* Counts are ints before MPI 4, so a long message is one item of a type made for it. */
static MPI_Datatype long_type(size_t bytes) {
    MPI_Datatype parts[] = {MPI_DATATYPE_NULL, MPI_BYTE}, whole;
    int counts[] = {(int)(bytes / GIBIBYTE), (int)(bytes % GIBIBYTE)};
    MPI_Aint starts[] = {0, (MPI_Aint)(bytes - bytes % GIBIBYTE)};
    MPI_Type_contiguous(GIBIBYTE, MPI_BYTE, &parts[0]);
    MPI_Type_create_struct(2, counts, starts, parts, &whole);
    MPI_Type_commit(&whole);
    MPI_Type_free(&parts[0]);
    return whole;
}

void vs__transport_start(vs_transport *transport, vs_transfer *transfer) {
    if (transport->count == transport->capacity) make_room(transport);
    MPI_Request *request = &transport->requests[transport->count];
    transport->transfers[transport->count++] = transfer;
    bool is_long = transfer->bytes > INT_MAX;
    MPI_Datatype type = is_long ? long_type(transfer->bytes) : MPI_BYTE;
    int count = is_long ? 1 : (int)transfer->bytes, peer = transfer->peer, tag = transfer->tag;
    MPI_Comm communicator = transport->communicator;
    void *data = transfer->data;
    int result = transfer->kind == VS_RECEIVE
                     ? MPI_Irecv(data, count, type, peer, tag, communicator, request)
                 : transfer->kind == VS_SEND
                     ? MPI_Isend(data, count, type, peer, tag, communicator, request)
                     : MPI_Issend(data, count, type, peer, tag, communicator, request);
    vs__mpi_check(transport, result);
    if (is_long) MPI_Type_free(&type); /* the request keeps it */
}

static size_t bytes_moved(vs_transport *transport, const vs_transfer *transfer,
                          const MPI_Status *status, bool has_error) {
    int count, error_class = MPI_SUCCESS;
    if (has_error) MPI_Error_class(status->MPI_ERROR, &error_class);
    if (error_class == MPI_ERR_TRUNCATE) return VS_MISMATCHED;
    if (has_error) vs__mpi_check(transport, status->MPI_ERROR);
    if (transfer->kind != VS_RECEIVE) return transfer->bytes;
    MPI_Get_count(status, MPI_BYTE, &count);
    return count == MPI_UNDEFINED ? transfer->bytes : (size_t)count;
}

vs_transfer *vs__transport_collect(vs_transport *transport) {
    if (transport->count == 0) return NULL;
    int ended, kept = 0;
    int result = MPI_Testsome(transport->count, transport->requests, &ended, transport->ended,
                              transport->statuses);
    if (result != MPI_ERR_IN_STATUS) vs__mpi_check(transport, result);
    if (ended <= 0) return NULL;
    vs_transfer *list = NULL;
    for (int i = ended - 1; i >= 0; i--) {
        vs_transfer **place = &transport->transfers[transport->ended[i]], *transfer = *place;
        transfer->moved =
            bytes_moved(transport, transfer, &transport->statuses[i], result != MPI_SUCCESS);
        transfer->next = list;
        list = transfer;
        *place = NULL;
    }
    for (int i = 0; i < transport->count; i++) {
        transport->requests[kept] = transport->requests[i];
        transport->transfers[kept] = transport->transfers[i];
        kept += transport->transfers[i] != NULL;
    }
    transport->count = kept;
    return list;
}

static bool probe(vs_transport *transport, int *peer, int *tag, size_t *bytes) {
    int found;
    MPI_Count count;
    MPI_Status status;
    vs__mpi_check(transport, MPI_Iprobe(*peer == VS_ANY_RANK ? MPI_ANY_SOURCE : *peer, *tag,
                                        transport->communicator, &found, &status));
    if (!found) return false;
    int small;
    MPI_Get_count(&status, MPI_BYTE, &small);
    count = small;
    if (small == MPI_UNDEFINED) MPI_Get_elements_x(&status, MPI_BYTE, &count);
    *peer = status.MPI_SOURCE;
    *tag = status.MPI_TAG;
    *bytes = (size_t)count;
    return true;
}

bool vs__transport_probe(vs_transport *transport, int *peer, int tag, size_t *bytes) {
    return probe(transport, peer, &tag, bytes);
}

void vs__transport_minima(vs_transport *transport, int64_t *values, int count) {
    vs__mpi_check(transport, MPI_Allreduce(MPI_IN_PLACE, values, count, MPI_INT64_T, MPI_MIN,
                                           transport->communicator));
}

void vs__transport_broadcast(vs_transport *transport, void *data, int bytes, int root) {
    vs__mpi_check(transport, MPI_Bcast(data, bytes, MPI_BYTE, root, transport->communicator));
}

/* A send can be relied on to end only if it is received, so every rank takes what comes. */
static void discard_arrival(vs_transport *transport) {
    int peer = VS_ANY_RANK, tag = MPI_ANY_TAG;
    size_t bytes;
    if (!probe(transport, &peer, &tag, &bytes)) {
        sched_yield();
        return;
    }
    void *bin = malloc(VS_MOST(bytes, 1));
    if (!bin) vs__transport_abort(transport, "out of memory for messages");
    MPI_Datatype type = long_type(bytes);
    MPI_Recv(bin, 1, type, peer, tag, transport->communicator, MPI_STATUS_IGNORE);
    MPI_Type_free(&type);
    free(bin);
}

vs_transfer *vs__transport_abandon(vs_transport *transport) {
    vs_transfer *list = NULL;
    transport->abandoned = true;
    for (int i = 0; i < transport->count; i++)
        if (transport->transfers[i]->kind == VS_RECEIVE) MPI_Cancel(&transport->requests[i]);
    while (transport->count > 0) {
        for (vs_transfer *ended = vs__transport_collect(transport), *next; ended; ended = next) {
            next = ended->next;
            ended->next = list;
            list = ended;
        }
        discard_arrival(transport);
    }
    MPI_Request barrier;
    MPI_Ibarrier(transport->communicator, &barrier);
    for (int passed = 0; !passed; MPI_Test(&barrier, &passed, MPI_STATUS_IGNORE))
        discard_arrival(transport);
    return list;
}
