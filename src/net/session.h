/* What the two MPI files share. */
#ifndef VS_NET_SESSION_H
#define VS_NET_SESSION_H

#include "net/transport.h"

#include <mpi.h>

/* The first `count` requests are active, and transfers[i] is that of requests[i]. */
struct vs_transport {
    MPI_Comm communicator;
    bool abandoned;
    int count, capacity;
    MPI_Request *requests;
    vs_transfer **transfers;
    int *ended;
    MPI_Status *statuses;
};

/* Ends the job if an MPI call failed. */
void vs__mpi_check(vs_transport *transport, int result);

#endif
