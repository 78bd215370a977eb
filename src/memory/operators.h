/* Reduction operators, each for one type of element. */
#ifndef VS_MEMORY_OPERATORS_H
#define VS_MEMORY_OPERATORS_H

#include <viewshed.h>

typedef struct vs_reduction {
    const char *name;
    size_t size;
    const void *identity;
    vs_fold_function fold;
} vs_reduction;

enum { VS_FIRST_USER_OPERATOR = VS_XOR + 1 };

/* `op` is from VS_SUM to VS_XOR. NULL if the type does not have it. */
const vs_reduction *vs__builtin_reduction(vs_operator op, vs_type type);

#endif
