#include "checkpoint/catalogue.h"

bool vs__catalogue_supported(void) { return false; }

bool vs__catalogue_build(vs_catalogue *catalogue, vs_image *image, vs_failure *failure) {
    (void)catalogue, (void)image, (void)failure;
    return false;
}

bool vs__catalogue_read(vs_catalogue *catalogue, const char *path, vs_failure *failure) {
    (void)catalogue, (void)path, (void)failure;
    return false;
}
