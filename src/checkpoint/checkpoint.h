/* What a save and a load have in common. Values are saved and checked a chunk at a time, so a rank
 * needs little memory beyond its share. */
#ifndef VS_CHECKPOINT_CHECKPOINT_H
#define VS_CHECKPOINT_CHECKPOINT_H

#include "checkpoint/catalogue.h"
#include "launch/call.h"

#include <viewshed.h>

typedef struct vs_checkpoint {
    /* Set by the caller. */
    const char *path;
    vs_field *const *fields;
    int field_count;
    void *blob;
    size_t blob_size;
    int file; /* -1 until it is open */

    vs_call call;
    int rank, ranks;
    vs_catalogue catalogue; /* the fields, then the blob if there is one */
    void *buffer;           /* for one chunk */
    vs_failure failure;     /* this rank's, not yet agreed on */
} vs_checkpoint;

/* Enters the public call `name`, checks the arguments, lists the datasets and runs `body`, which
 * may raise. What the job holds is still there afterwards. */
vs_status vs__checkpoint_run(vs_checkpoint *job, vs_runtime *runtime, vs_call_kind kind,
                             const char *name, vs_status (*body)(vs_checkpoint *));

/* Frees and closes, however far the job got. It raises nothing. */
void vs__checkpoint_end(vs_checkpoint *job);

/* Raises on every rank if any has failed. */
void vs__checkpoint_agree(vs_checkpoint *job);

/* Sums an array, which has a number for each dataset, over the ranks. */
void vs__checkpoint_sum(vs_checkpoint *job, uint64_t *numbers);

#endif
