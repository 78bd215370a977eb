/* Words as numbers. Each function takes the whole word or fails. */
#ifndef EXAMPLES_NUMBERS_H
#define EXAMPLES_NUMBERS_H

#include <stdbool.h>
#include <stdint.h>

/* Decimal digits with an optional sign. A number too large for the type saturates, so that the
 * caller's range check refuses it. */
bool parse_integer(const char *word, int64_t *value);

/* What strtod takes, "inf" and "nan" included. */
bool parse_real(const char *word, double *value);

#endif
