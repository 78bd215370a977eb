/* One array in a checkpoint, and the blocks in which it is moved and checksummed. */
#ifndef VS_CHECKPOINT_DATASET_H
#define VS_CHECKPOINT_DATASET_H

#include <viewshed.h>

/* Checksums depend on it, so it is part of the file format. */
enum { VS__BLOCK_BYTES = 1 << 20 };

typedef struct vs__dataset {
    const char *name;
    vs_type type;
    size_t element_size;
    vs_box bounds;
    vs_field *field; /* NULL for the blob */
} vs__dataset;

/* A box whose elements are consecutive in the dataset: at most VS__BLOCK_BYTES, or one element. */
typedef struct vs__block {
    int64_t index;
    vs_box box;
    uint64_t offset; /* in bytes, from the start of the dataset */
    size_t size;
} vs__block;

uint64_t vs__dataset_bytes(const vs__dataset *dataset);

/* Each rank has a run of the blocks, and takes one a round. In the last it may get an empty one. */
int64_t vs__dataset_rounds(const vs__dataset *dataset, int ranks);
vs__block vs__dataset_block(const vs__dataset *dataset, int rank, int ranks, int64_t round);

/* A dataset's checksum is the sum of these, so it does not matter who adds which. */
uint64_t vs__block_checksum(vs__block block, const void *bytes);

#endif
