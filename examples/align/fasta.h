/* Reads a FASTA file that holds one sequence. */
#ifndef ALIGN_FASTA_H
#define ALIGN_FASTA_H

#include "align/cells.h"
#include "common/text.h"

#define FASTA_MAX_LETTERS INT64_C(2147483647)

/* The letters, in upper case, are the caller's to free. The '>' line may be missing, and lines
 * that start with ';' are comments. On failure the sequence is empty and `error` says why. */
bool fasta_read(const char *path, sequence *result, char error[TEXT_ERROR_SIZE]);

#endif
