/* The last bytes of a checkpoint, which vouch for its catalogue. HDF5 has checksums of its own, but
 * it leaks and complains at exit once one has failed, so it is not shown a catalogue known to be
 * damaged. It ignores what follows its own end of the file. */
#ifndef VS_CHECKPOINT_SEAL_H
#define VS_CHECKPOINT_SEAL_H

#include "checkpoint/catalogue.h"

#include <string.h>
#include <xxhash.h>

typedef struct vs_seal {
    uint64_t catalogue_size, catalogue_checksum;
    char mark[8];
} vs_seal;

/* Far more than the most fields need. */
enum { VS_MAX_CATALOGUE_BYTES = 1 << 26 };

static inline vs_seal vs__seal_of(vs_image catalogue) {
    return (vs_seal){catalogue.size,
                     XXH3_64bits(catalogue.bytes, catalogue.size),
                     {'v', 'i', 'e', 'w', 's', 'h', 'e', 'd'}};
}

static inline bool vs__is_seal(const vs_seal *seal) {
    return memcmp(seal->mark, "viewshed", sizeof seal->mark) == 0;
}

#endif
