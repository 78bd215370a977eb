/* What must hold of the examples' readers on any bytes at all. damaged_files.c feeds them seeded
 * mutations. To fuzz them without end:
 *
 *     clang -D_GNU_SOURCE -Iinclude -Iexamples -fsanitize=fuzzer,address,undefined -o fuzz \
 *         tests/readers/fuzz.c examples/align/sequence.c examples/hydro/{deck,mesh}.c \
 *         examples/common/{example,flags,matrix_market,numbers,text}.c \
 *         -Lbuild/lib -lviewshed -lm && LD_LIBRARY_PATH=build/lib ./fuzz
 */
#ifndef TESTS_READERS_FUZZ_H
#define TESTS_READERS_FUZZ_H

#include <stdbool.h>
#include <stddef.h>

typedef enum format { MATRIX_MARKET, FASTA, DECK, FORMAT_COUNT } format;

/* Whether the format's reader accepts a file of these bytes. Aborts if it gives something unsound,
 * or refuses without a cause. */
bool reader_accepts(format format, const void *bytes, size_t size);

#endif
