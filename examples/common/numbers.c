#include "common/numbers.h"

#include <stdlib.h>

bool parse_integer(const char *word, int64_t *value) {
    char *end = NULL;
    *value = strtoll(word, &end, 10);
    return end != word && *end == '\0';
}

bool parse_real(const char *word, double *value) {
    char *end = NULL;
    *value = strtod(word, &end);
    return end != word && *end == '\0';
}
