/* Gives the deck reader any bytes, for the fuzzer and the tests. */
#ifndef TESTS_HYDRO_READ_ANY_H
#define TESTS_HYDRO_READ_ANY_H

#include "hydro/deck.h"

/* As deck_read, for a file named "deck". Aborts if a deck is refused without a cause, or accepted
 * with a mesh that cannot be made. */
bool read_any(const void *bytes, size_t size, deck *out, char error[TEXT_ERROR_SIZE]);

#endif
