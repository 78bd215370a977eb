#include "common/cut.h"

bool cut_with_metis(const sparse *matrix, vs_field *colour) {
    (void)matrix;
    (void)colour;
    return false;
}
