/* Is an operator's identity one? It is tried on the values that the operator really meets. */
#ifndef VS_CHECK_IDENTITY_H
#define VS_CHECK_IDENTITY_H

#include "exec/task.h"

/* As vs_checks' `fold`. */
bool vs__check_fold_identity(vs_pool *pool, const vs_shape *shape, int64_t piece, uint32_t use,
                             const vs_set *points, vs_failure *failure);

/* Fails the task if the identity changes its result or a contribution. */
void vs__check_output_identities(vs_task *task);

#endif
