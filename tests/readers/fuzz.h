#ifndef TESTS_READERS_FUZZ_H
#define TESTS_READERS_FUZZ_H

#include <stddef.h>
#include <stdint.h>

/* Reads the bytes as a Matrix Market file, and aborts if the reader misbehaves. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

#endif
