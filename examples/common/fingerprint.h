/* A fingerprint is the wrapping sum of one hash for each item, so it does not depend on how the
 * items are cut into pieces, and changes when any bit of any value does. */
#ifndef EXAMPLES_FINGERPRINT_H
#define EXAMPLES_FINGERPRINT_H

#include "common/random.h"

#include <string.h>

static inline uint64_t fingerprint_bits(int64_t item, uint64_t bits) {
    random_stream stream = {random_for(0, item).counter ^ bits};
    return random_bits(&stream);
}

static inline uint64_t fingerprint_double(int64_t item, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return fingerprint_bits(item, bits);
}

#endif
