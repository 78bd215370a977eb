/* Making and freeing the records of launches. */
#ifndef VS_EXEC_RECORD_H
#define VS_EXEC_RECORD_H

#include "exec/steps.h"

/* Puts the record in the queue of those to retire. *spare is set to `spare_bytes` more of its
 * block, aligned as malloc aligns. */
vs_record *vs__record_create(vs_exec *exec, vs_plan *plan, uint64_t launch, const vs_values *values,
                             size_t spare_bytes, char **spare);

/* Frees the buffers that nothing used up. */
void vs__records_clear(vs_exec *exec);

#endif
