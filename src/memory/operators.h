/* Reduction operators, each for one type of element. */
#ifndef VS_MEMORY_OPERATORS_H
#define VS_MEMORY_OPERATORS_H

#include "base/heap.h"

typedef struct vs_reduction {
    const char *name;
    size_t size;
    const void *identity;
    vs_fold_function fold;
} vs_reduction;

enum { VS_FIRST_USER_OPERATOR = VS_XOR + 1 };

typedef struct vs_user_operator {
    vs_reduction reduction;
    vs_operator op;
    const struct vs_user_operator *older;
    char name[VS_NAME_SIZE];
} vs_user_operator;

/* A runtime's own operators. The launching thread adds to the list, and any thread reads it. */
typedef struct vs_operators {
    _Atomic(const vs_user_operator *) newest;
} vs_operators;

vs_operator vs__operator_add(vs_heap *heap, vs_operators *operators, vs_reduction reduction);

/* What an operator means for a type; NULL, and why, if it does not apply. */
const vs_reduction *vs__find_reduction(vs_operators *operators, vs_operator op, vs_type type,
                                       size_t size, vs_failure *why);

#endif
