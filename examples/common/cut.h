#ifndef EXAMPLES_CUT_H
#define EXAMPLES_CUT_H

#include "common/sparse.h"

/* Sets each row's `colour`, an int32_t, to a piece, so that few entries join two pieces. METIS is
 * serial, so rank 0 holds the matrix's pattern meanwhile. Returns false, having done nothing, if
 * METIS is not built in, or the matrix is too small to gain or too large for it. */
bool cut_with_metis(const sparse *matrix, vs_field *colour);

#endif
