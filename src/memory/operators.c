#include "memory/operators.h"

#include "base/types.h"

#include <math.h>
#include <stdatomic.h>
#include <stdio.h>

/* Defines fold_OP_TYPE, for instance fold_sum_double. */
#define FOLD(op, type, expression)                                                                 \
    static void fold_##op##_##type(void *values, const void *contributions, size_t count) {        \
        for (size_t i = 0; i < count; i++) {                                                       \
            type a = ((type *)values)[i], b = ((const type *)contributions)[i];                    \
            ((type *)values)[i] = (type)(expression);                                              \
        }                                                                                          \
    }

#define ORDER_FOLDS(type) FOLD(min, type, b < a ? b : a) FOLD(max, type, b > a ? b : a)
#define REAL_FOLDS(type) FOLD(sum, type, a + b) FOLD(product, type, (a) * (b)) ORDER_FOLDS(type)

/* Signed integers share the unsigned arithmetic, which has the same bits and wraps. */
#define INTEGER_FOLDS(signed_type, type)                                                           \
    FOLD(sum, type, a + b)                                                                         \
    FOLD(product, type, 1U * a * b)                                                                \
    FOLD(both, type, (a) & (b))                                                                    \
    FOLD(either, type, a | b)                                                                      \
    FOLD(differ, type, a ^ b)                                                                      \
    ORDER_FOLDS(type)                                                                              \
    ORDER_FOLDS(signed_type)

/* clang-format off */
INTEGER_FOLDS(int8_t, uint8_t)
INTEGER_FOLDS(int16_t, uint16_t)
INTEGER_FOLDS(int32_t, uint32_t)
INTEGER_FOLDS(int64_t, uint64_t)
REAL_FOLDS(float)
REAL_FOLDS(double)

#define NUMBER(type, arithmetic, least, most)                                                      \
    [VS_SUM] = {"sum", sizeof(type), &(const type){0}, fold_sum_##arithmetic},                     \
    [VS_PRODUCT] = {"product", sizeof(type), &(const type){1}, fold_product_##arithmetic},         \
    [VS_MIN] = {"min", sizeof(type), &(const type){most}, fold_min_##type},                        \
    [VS_MAX] = {"max", sizeof(type), &(const type){least}, fold_max_##type}

#define INTEGER(type, bits, least, most)                                                           \
    NUMBER(type, bits, least, most),                                                               \
    [VS_AND] = {"and", sizeof(type), &(const type){(type)-1}, fold_both_##bits},                   \
    [VS_OR] = {"or", sizeof(type), &(const type){0}, fold_either_##bits},                          \
    [VS_XOR] = {"xor", sizeof(type), &(const type){0}, fold_differ_##bits}

static const vs_reduction builtins[VS_DOUBLE + 1][VS_FIRST_USER_OPERATOR] = {
    [VS_INT8] = {INTEGER(int8_t, uint8_t, INT8_MIN, INT8_MAX)},
    [VS_INT16] = {INTEGER(int16_t, uint16_t, INT16_MIN, INT16_MAX)},
    [VS_INT32] = {INTEGER(int32_t, uint32_t, INT32_MIN, INT32_MAX)},
    [VS_INT64] = {INTEGER(int64_t, uint64_t, INT64_MIN, INT64_MAX)},
    [VS_UINT8] = {INTEGER(uint8_t, uint8_t, 0, UINT8_MAX)},
    [VS_UINT16] = {INTEGER(uint16_t, uint16_t, 0, UINT16_MAX)},
    [VS_UINT32] = {INTEGER(uint32_t, uint32_t, 0, UINT32_MAX)},
    [VS_UINT64] = {INTEGER(uint64_t, uint64_t, 0, UINT64_MAX)},
    [VS_FLOAT] = {NUMBER(float, float, -INFINITY, INFINITY)},
    [VS_DOUBLE] = {NUMBER(double, double, -INFINITY, INFINITY)},
};
/* clang-format on */

vs_operator vs__operator_add(vs_heap *heap, vs_operators *operators, vs_reduction reduction) {
    vs_user_operator *added = VS_NEW(heap, vs_user_operator);
    added->older = atomic_load_explicit(&operators->newest, memory_order_relaxed);
    added->op = added->older ? added->older->op + 1 : VS_FIRST_USER_OPERATOR;
    snprintf(added->name, sizeof added->name, "%s", reduction.name);
    void *identity = memcpy(vs__allocate(heap, reduction.size), reduction.identity, reduction.size);
    added->reduction = (vs_reduction){added->name, reduction.size, identity, reduction.fold};
    /* Release, for the acquire of a worker that walks the list. */
    atomic_store_explicit(&operators->newest, added, memory_order_release);
    return added->op;
}

const vs_reduction *vs__find_reduction(vs_operators *operators, vs_operator op, vs_type type,
                                       size_t size, vs_failure *why) {
    if (op >= VS_SUM && op < VS_FIRST_USER_OPERATOR) {
        if (builtins[type][op].fold) return &builtins[type][op];
        vs__describe(why, VS_ERROR_ARGUMENT, "operator '%s' does not apply to type %s",
                     builtins[VS_INT64][op].name, vs__type_name(type));
        return NULL;
    }
    const vs_user_operator *user = atomic_load_explicit(&operators->newest, memory_order_acquire);
    while (user && user->op != op) user = user->older;
    if (user && user->reduction.size == size) return &user->reduction;
    if (user)
        vs__describe(why, VS_ERROR_ARGUMENT, "operator '%s' is for a size of %zu bytes, not %zu",
                     user->name, user->reduction.size, size);
    else
        vs__describe(why, VS_ERROR_ARGUMENT, "there is no operator %d", op);
    return NULL;
}
