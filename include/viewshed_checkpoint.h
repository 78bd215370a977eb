#ifndef VIEWSHED_CHECKPOINT_H
#define VIEWSHED_CHECKPOINT_H

#include <viewshed.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* ---- Checkpoints --------------------------------------------------------------------------------
 * A checkpoint is one HDF5 file that all ranks can reach. It holds whole fields, each as a dataset
 * of the field's name, shape and type, and a blob: `size` bytes of the program's own, such as its
 * step number. It says nothing of ranks or partitions, so any can load it. Each rank reads or
 * writes an equal share. Both calls block, and return the same status on every rank. */

#define VS_MAX_SAVED_FIELDS 4096 /* in a call */
#define VS_MAX_BLOB (1 << 20)    /* bytes */

/* Saves the fields as all earlier tasks leave them, and rank 0's blob. Until the new file is whole
 * and on the disk it is PATH.partial, so a crash or a failure leaves what was at `path` as it was.
 */
vs_status vs_save(vs_runtime *runtime, const char *path, vs_field *const *fields, int field_count,
                  const void *blob, size_t size);

/* Sets each field from the saved one of its name, which has the same bounds and type, and sets the
 * blob on every rank. What is not asked for is skipped: the blob, if `size` is 0. A damaged or
 * mismatched file is refused, with VS_ERROR_FILE, before anything changes. */
vs_status vs_load(vs_runtime *runtime, const char *path, vs_field *const *fields, int field_count,
                  void *blob, size_t size);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
