/* The Smith-Waterman score of two sequences: a 2-D wavefront loop with constant offsets. */
#include "align/score.h"
#include "align/sequence.h"
#include "common/example.h"
#include "common/meter.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MAX_WEIGHT = 1000000 };

static sequence load(vs_runtime *runtime, const char *path) {
    sequence loaded;
    char error[TEXT_ERROR_SIZE];
    fasta_read(path, &loaded, error);
    example_check(runtime, error);
    return loaded;
}

int main(int argc, char **argv) {
    const char *a_path = NULL, *b_path = NULL;
    int64_t match = 2, mismatch = 1, gap = 1, length = 5000, seed = 1;
    const flag flags[] = {
        {"A.fasta", "the first sequence; with no files, both are generated", .path = &a_path},
        {"B.fasta", "the second sequence", .path = &b_path},
        {"--match", "reward for equal letters", .integer = &match, .min = 1, .max = MAX_WEIGHT},
        {"--mismatch", "penalty for unequal letters", .integer = &mismatch, .max = MAX_WEIGHT},
        {"--gap", "penalty for each letter of a gap", .integer = &gap, .max = MAX_WEIGHT},
        {"--length", "of generated sequences", .integer = &length, .min = 1, .max = 1 << 24},
        {"--seed", "for generated sequences", .integer = &seed, .max = INT32_MAX},
        {0},
    };
    vs_runtime *runtime = example_start(
        argc, argv, "Scores the best local alignment of two sequences (Smith-Waterman).", flags);
    if (a_path && !b_path) example_fail(runtime, "give two FASTA files, or none");

    sequence a = a_path ? load(runtime, a_path) : random_sequence(length, 2 * (uint64_t)seed);
    sequence b = b_path ? load(runtime, b_path) : random_sequence(length, 2 * (uint64_t)seed + 1);
    if (match * (a.length < b.length ? a.length : b.length) > INT32_MAX)
        example_fail(runtime, "the score could pass the limit of %d; lower --match", INT32_MAX);

    meter meter = meter_begin(runtime);
    int32_t score =
        align(runtime, a, b, (scoring){(int32_t)match, (int32_t)mismatch, (int32_t)gap});
    meter_step(&meter, 1);
    meter_end(&meter, (double)a.length * (double)b.length, "cells");

    example_print(runtime, "lengths %" PRId64 " %" PRId64 "\nscore %" PRId32 "\n", a.length,
                  b.length, score);
    free(a.letters);
    free(b.letters);
    return example_stop(runtime);
}
