/* Users' reduction operators. */
#include "launch/runtime.h"

#include <inttypes.h>

vs_operator vs_operator_create(vs_runtime *runtime, const char *name, size_t size,
                               const void *identity, vs_fold_function fold) {
    vs_call call;
    VS_ENTER(call, runtime, VS_MAKES, VS_NO_OPERATOR);
    vs__need(&call, runtime, "the runtime");
    vs__need(&call, name, "the name");
    vs__need(&call, identity, "the identity");
    if (!fold) vs__refuse(&call, VS_ERROR_ARGUMENT, "the fold function is NULL");
    if (size == 0 || size > VS_MAX_BYTES)
        vs__refuse(&call, size ? VS_ERROR_LIMIT : VS_ERROR_ARGUMENT,
                   "the size of operator '%s', %zu bytes, is not from 1 to the limit of %" PRId64,
                   name, size, VS_MAX_BYTES);
    vs__note(&call, size);
    vs_operator op = vs__operator_add(&runtime->heap, &runtime->operators,
                                      (vs_reduction){name, size, identity, fold});
    return vs__leave(&call), op;
}
