/* Users' reduction operators, and what any operator means for a type. */
#include "launch/runtime.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct user_operator {
    vs_reduction reduction;
    char name[VS_NAME_SIZE];
} user_operator;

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
    user_operator *made = VS_NEW(&runtime->heap, user_operator);
    snprintf(made->name, sizeof made->name, "%s", name);
    made->reduction = (vs_reduction){
        made->name, size, memcpy(vs__allocate(&runtime->heap, size), identity, size), fold};
    VS_PUSH(&runtime->heap, runtime->operators, &made->reduction);
    return vs__leave(&call), VS_FIRST_USER_OPERATOR + (int)runtime->operators.count - 1;
}

const vs_reduction *vs__find_reduction(const vs_runtime *runtime, vs_operator op, vs_type type,
                                       size_t size, vs_failure *why) {
    const vs_reduction *reduction = NULL;
    if (op >= VS_SUM && op < VS_FIRST_USER_OPERATOR) {
        reduction = vs__builtin_reduction(op, type);
        if (!reduction)
            vs__describe(why, VS_ERROR_ARGUMENT, "operator '%s' does not apply to type %s",
                         vs__builtin_reduction(op, VS_INT64)->name, vs__type_name(type));
    } else if (op < VS_SUM || (size_t)(op - VS_FIRST_USER_OPERATOR) >= runtime->operators.count) {
        vs__describe(why, VS_ERROR_ARGUMENT, "there is no operator %d", op);
    } else if ((reduction = runtime->operators.items[op - VS_FIRST_USER_OPERATOR])->size != size) {
        vs__describe(why, VS_ERROR_ARGUMENT, "operator '%s' is for a size of %zu bytes, not %zu",
                     reduction->name, reduction->size, size);
        reduction = NULL;
    }
    return reduction;
}
