/* One array in a checkpoint, and the chunks in which it is moved and checksummed. */
#ifndef VS_CHECKPOINT_DATASET_H
#define VS_CHECKPOINT_DATASET_H

#include <viewshed.h>
#include <xxhash.h>

/* Checksums depend on it, so it is part of the file format. */
enum { VS_CHUNK_BYTES = 1 << 20 };

typedef struct vs_dataset {
    const char *name;
    vs_type type;
    size_t element_size;
    vs_box bounds;
    vs_field *field; /* NULL for the blob */
} vs_dataset;

/* A box whose elements are consecutive in the dataset: at most VS_CHUNK_BYTES, or one element. */
typedef struct vs_chunk {
    int64_t index;
    vs_box box;
    uint64_t offset; /* in bytes, from the start of the dataset */
    size_t size;
} vs_chunk;

uint64_t vs__dataset_bytes(const vs_dataset *dataset);

/* Each rank has a run of the chunks, and takes one a round. In the last it may get an empty one. */
int64_t vs__dataset_rounds(const vs_dataset *dataset, int ranks);
vs_chunk vs__dataset_chunk(const vs_dataset *dataset, int rank, int ranks, int64_t round);

/* A dataset's checksum is the sum of these, so it does not matter who adds which. */
uint64_t vs__chunk_checksum(vs_chunk chunk, const void *bytes);

/* For a chunk that comes a block at a time: XXH3's updates and digest then give its checksum. */
void vs__chunk_hash_begin(vs_chunk chunk, XXH3_state_t *hash);

#endif
