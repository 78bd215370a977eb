/* The part of a checkpoint that is HDF5's own: it lists the datasets and says where their values
 * lie. Values are stored plainly and in one run each, so ranks move them without HDF5, and a serial
 * HDF5 serves any MPI. Only rank 0 calls these. */
#ifndef VS_CHECKPOINT_CATALOGUE_H
#define VS_CHECKPOINT_CATALOGUE_H

#include "checkpoint/dataset.h"
#include "checkpoint/failure.h"

#define VS_BLOB_NAME "_blob"

/* Each array has an entry for each dataset. */
typedef struct vs_catalogue {
    int count;
    vs_dataset *datasets;
    uint64_t *offsets, *checksums;
} vs_catalogue;

/* The bytes of a file that come before any values. The caller frees them with `free`. */
typedef struct vs_image {
    void *bytes;
    size_t size;
} vs_image;

/* False if the library was built without HDF5, and the other two then fail. Any rank may ask. */
bool vs__catalogue_supported(void);

/* Sets the offsets, which do not depend on the checksums, and makes the image. It is made in memory
 * because HDF5 does not recover from a write that fails. */
bool vs__catalogue_build(vs_catalogue *catalogue, vs_image *image, vs_failure *failure);

/* Finds each dataset in a file, and sets its offset and checksum if it matches. */
bool vs__catalogue_read(vs_catalogue *catalogue, const char *path, vs_failure *failure);

#endif
