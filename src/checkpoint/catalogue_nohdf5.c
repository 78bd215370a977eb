#include "checkpoint/catalogue.h"

bool vs__catalogue_supported(vs__verdict *verdict) {
    return vs__verdict_fail(verdict, VS_ERROR_UNSUPPORTED,
                            "checkpoints need HDF5, and the library was built without it");
}

bool vs__catalogue_build(vs__catalogue *catalogue, vs__image *image, vs__verdict *verdict) {
    (void)catalogue, (void)image;
    return vs__catalogue_supported(verdict);
}

bool vs__catalogue_read(vs__catalogue *catalogue, const char *path, vs__verdict *verdict) {
    (void)catalogue, (void)path;
    return vs__catalogue_supported(verdict);
}
