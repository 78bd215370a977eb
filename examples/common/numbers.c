/* Large files are mostly short numbers, which are read here several times faster than by the C
 * library. It gets everything else. */
#include "common/numbers.h"

#include <stdlib.h>

enum { INTEGER_DIGITS = 18, EXACT_DIGITS = 15 }; /* that fit an int64_t, and a double */

/* Appends the digits at `*next` to `*number`, which wraps, and returns how many there were. */
static int64_t take_digits(const char **next, uint64_t *number) {
    const char *first = *next;
    for (; **next >= '0' && **next <= '9'; ++*next)
        *number = 10 * *number + (uint64_t)(**next - '0');
    return *next - first;
}

bool parse_integer(const char *word, int64_t *value) {
    const char *next = word;
    uint64_t number = 0;
    int64_t digits = take_digits(&next, &number);
    if (*next == '\0' && digits <= INTEGER_DIGITS) {
        *value = (int64_t)number;
        return digits > 0;
    }
    char *end = NULL;
    *value = strtoll(word, &end, 10);
    return end != word && *end == '\0';
}

/* The digits and the power of ten are both exact, so one division rounds correctly. */
static bool parse_short_decimal(const char *word, double *value) {
    static const double powers[EXACT_DIGITS + 1] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                    1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    const char *next = word + (*word == '-');
    uint64_t number = 0;
    int64_t whole = take_digits(&next, &number);
    next += *next == '.';
    int64_t fraction = take_digits(&next, &number);
    if (*next != '\0' || whole + fraction == 0 || whole + fraction > EXACT_DIGITS) return false;
    double magnitude = (double)number / powers[fraction];
    *value = *word == '-' ? -magnitude : magnitude;
    return true;
}

bool parse_real(const char *word, double *value) {
    if (parse_short_decimal(word, value)) return true;
    char *end = NULL;
    *value = strtod(word, &end);
    return end != word && *end == '\0';
}
