/* The element types that programs use, their random values, and the oracle's own operators. */
#ifndef PROPERTY_ELEMENTS_H
#define PROPERTY_ELEMENTS_H

#include <viewshed.h>

#include "random.h"

/* Operators are the built-in ones, then two user-defined ones that neither commute nor associate.
 */
enum { STIR = VS_XOR + 1, STIR_AGAIN, OPERATOR_END };
enum { ELEMENT_KINDS = 16, LARGEST_ELEMENT = 1500, STIR_IDENTITY = 0x5a };

typedef struct element {
    const char *name;
    vs_type type;
    size_t size, alignment;
    vs_fold_function stir;
} element;

extern const element elements[ELEMENT_KINDS];
extern const char *const operator_names[OPERATOR_END];

const element *number_element(vs_type type);
const element *sized_element(size_t size);
const element *random_element(dice *dice);
int random_operator(dice *dice, const element *element);

/* A value to store (with VS_NO_OPERATOR) or to contribute. Folding these never gives a NaN. */
void random_value(dice *dice, const element *element, int op, void *value);

/* value = op(value, contribution) */
void fold_value(const element *element, int op, void *value, const void *contribution);

int64_t load_integer(const element *element, const void *value);
void store_integer(const element *element, void *value, int64_t integer);

#endif
