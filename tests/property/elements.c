#include "elements.h"

#include <math.h>
#include <string.h>

static void stir_bytes(void *values, const void *contributions, size_t count) {
    uint8_t *value = values;
    const uint8_t *contribution = contributions;
    for (size_t i = 0; i < count; i++)
        if (contribution[i] != STIR_IDENTITY)
            value[i] = (uint8_t)(3 * (value[i] - STIR_IDENTITY) + contribution[i]);
}

#define DEFINE_STIR(name, size)                                                                    \
    static void name(void *values, const void *contributions, size_t count) {                      \
        stir_bytes(values, contributions, (size)*count);                                           \
    }
DEFINE_STIR(stir_2, 2)
DEFINE_STIR(stir_3, 3)
DEFINE_STIR(stir_4, 4)
DEFINE_STIR(stir_7, 7)
DEFINE_STIR(stir_8, 8)
DEFINE_STIR(stir_16, 16)
DEFINE_STIR(stir_24, 24)
DEFINE_STIR(stir_64, 64)
DEFINE_STIR(stir_largest, LARGEST_ELEMENT)

const element elements[ELEMENT_KINDS] = {
    {"int8", VS_INT8, 1, 1, stir_bytes},
    {"int16", VS_INT16, 2, 2, stir_2},
    {"int32", VS_INT32, 4, 4, stir_4},
    {"int64", VS_INT64, 8, 8, stir_8},
    {"uint8", VS_UINT8, 1, 1, stir_bytes},
    {"uint16", VS_UINT16, 2, 2, stir_2},
    {"uint32", VS_UINT32, 4, 4, stir_4},
    {"uint64", VS_UINT64, 8, 8, stir_8},
    {"float", VS_FLOAT, 4, 4, NULL},
    {"double", VS_DOUBLE, 8, 8, NULL},
    {"bytes3", VS_BYTES, 3, 1, stir_3},
    {"bytes7", VS_BYTES, 7, 1, stir_7},
    {"bytes16", VS_BYTES, 16, 8, stir_16},
    {"bytes24", VS_BYTES, 24, 8, stir_24},
    {"bytes64", VS_BYTES, 64, 64, stir_64},
    {"bytes1500", VS_BYTES, LARGEST_ELEMENT, 4, stir_largest}, /* so that small roots span pages */
};

const char *const operator_names[OPERATOR_END] = {"none", "sum", "product", "min",  "max",
                                                  "and",  "or",  "xor",     "stir", "stir_again"};

static bool is_real(const element *element) {
    return element->type == VS_FLOAT || element->type == VS_DOUBLE;
}

static bool is_signed(const element *element) {
    return element->type >= VS_INT8 && element->type <= VS_INT64;
}

const element *number_element(vs_type type) { return &elements[type - VS_INT8]; }

const element *sized_element(size_t size) {
    const element *found = elements;
    while (found->type != VS_BYTES || found->size != size) found++;
    return found;
}

const element *random_element(dice *dice) {
    if (roll_percent(dice, 25)) return number_element(VS_DOUBLE);
    return &elements[roll_below(dice, ELEMENT_KINDS)];
}

int random_operator(dice *dice, const element *element) {
    if (element->type == VS_BYTES) return roll_percent(dice, 70) ? STIR : STIR_AGAIN;
    if (roll_percent(dice, 50)) return is_real(element) ? VS_SUM : STIR;
    return roll_between(dice, VS_SUM, is_real(element) ? VS_MAX : STIR_AGAIN);
}

int64_t load_integer(const element *element, const void *value) {
    uint64_t bits = 0;
    memcpy(&bits, value, element->size);
    uint64_t sign = is_signed(element) ? UINT64_C(1) << (8 * element->size - 1) : 0;
    return (int64_t)((bits ^ sign) - sign);
}

void store_integer(const element *element, void *value, int64_t integer) {
    memcpy(value, &integer, element->size);
}

static double load_real(const element *element, const void *value) {
    union {
        float narrow;
        double wide;
    } real = {.wide = 0};
    memcpy(&real, value, element->size);
    return element->type == VS_FLOAT ? real.narrow : real.wide;
}

/* A double holds a sum or product of two floats closely enough that rounding twice is harmless. */
static void store_real(const element *element, void *value, double real) {
    float narrow = (float)real;
    memcpy(value, element->type == VS_FLOAT ? (void *)&narrow : (void *)&real, element->size);
}

void random_value(dice *dice, const element *element, int op, void *value) {
    if (is_real(element)) {
        double mantissa = 1 + ldexp((double)(roll_bits(dice) >> 12U), -52);
        int exponent = op == VS_PRODUCT ? roll_between(dice, -1, 0) : roll_between(dice, -12, 12);
        store_real(element, value, ldexp(roll_percent(dice, 50) ? mantissa : -mantissa, exponent));
        return;
    }
    for (size_t done = 0; done < element->size; done += sizeof(uint64_t)) {
        uint64_t bits = roll_bits(dice) | (op == VS_PRODUCT); /* odd factors lose no bits */
        size_t left = element->size - done;
        memcpy((char *)value + done, &bits, left < sizeof bits ? left : sizeof bits);
    }
}

static double fold_reals(int op, double a, double b) {
    switch (op) {
    case VS_SUM: return a + b;
    case VS_PRODUCT: return a * b;
    case VS_MIN: return b < a ? b : a;
    default: return b > a ? b : a;
    }
}

static uint64_t fold_integers(int op, bool with_sign, uint64_t a, uint64_t b) {
    bool less = with_sign ? (int64_t)a < (int64_t)b : a < b;
    switch (op) {
    case VS_SUM: return a + b;
    case VS_PRODUCT: return a * b;
    case VS_MIN: return less ? a : b;
    case VS_MAX: return less ? b : a;
    case VS_AND: return a & b;
    case VS_OR: return a | b;
    default: return a ^ b;
    }
}

void fold_value(const element *element, int op, void *value, const void *contribution) {
    if (op >= STIR) {
        stir_bytes(value, contribution, element->size);
    } else if (is_real(element)) {
        store_real(element, value,
                   fold_reals(op, load_real(element, value), load_real(element, contribution)));
    } else {
        uint64_t a = (uint64_t)load_integer(element, value);
        uint64_t b = (uint64_t)load_integer(element, contribution);
        store_integer(element, value, (int64_t)fold_integers(op, is_signed(element), a, b));
    }
}
