/* Telling, without starting MPI, whether a launcher started this process. */
#include "net/transport.h"

#include <stdlib.h>

int vs__launched_ranks(void) {
    /* Open MPI's mpirun; then Hydra, and srun with PMI-2. */
    static const char *const sizes[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        const char *size = getenv(sizes[i]);
        if (size) return (int)strtol(size, NULL, 10);
    }
    /* PMIx and Cray's launcher give a rank but no size, so suppose that there are others. */
    return getenv("PMIX_RANK") || getenv("PMI_RANK") ? 2 : 0;
}
