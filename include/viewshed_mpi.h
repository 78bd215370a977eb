/* Viewshed inside a program that uses MPI itself. */
#ifndef VIEWSHED_MPI_H
#define VIEWSHED_MPI_H

#include <mpi.h>
#include <viewshed.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* As vs_start, on the ranks of `communicator`, which the runtime duplicates. It never finalises
 * MPI, and keeps to the thread level that was granted: under MPI_THREAD_SINGLE it has one worker,
 * and below MPI_THREAD_MULTIPLE only the launching thread calls MPI.
 *
 * Call vs_wait before a blocking MPI call of your own: a rank that blocks elsewhere does not send
 * what the other ranks' tasks are waiting for. */
vs_runtime *vs_start_on(MPI_Comm communicator, const char *settings);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
