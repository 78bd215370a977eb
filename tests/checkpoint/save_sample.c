/* Usage: save_sample small|large PATH. The fixture was made with `small`. */
#include "sample.h"

#include <string.h>

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    sample s = sample_start(strcmp(argv[1], "small") == 0 ? SMALL_FIELDS : LARGE_FIELDS);
    sample_set(&s, 42, 1 + vs_ranks(s.runtime));
    sample_save(&s, argv[2], 42);
    stop_with(s.runtime, VS_OK, "");
    return 0;
}
