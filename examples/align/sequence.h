/* A sequence of letters, from a FASTA file or made up. The letters are the caller's to free. */
#ifndef ALIGN_SEQUENCE_H
#define ALIGN_SEQUENCE_H

#include "common/text.h"

#define FASTA_MAX_LETTERS INT64_C(2147483647)

typedef struct sequence {
    char *letters;
    int64_t length;
} sequence;

sequence random_sequence(int64_t length, uint64_t seed);

/* Reads a file of one sequence, in upper case. The '>' line may be missing, and lines that start
 * with ';' are comments. On failure the sequence is empty and `error` says why. */
bool fasta_read(const char *path, sequence *result, char error[TEXT_ERROR_SIZE]);

#endif
