#include "launch/runtime.h"

#include <viewshed_mpi.h>

vs_runtime *vs_start_on(MPI_Comm communicator, const char *settings) {
    return vs__start(&communicator, settings);
}
