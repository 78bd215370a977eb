/* Counter-based random numbers: a draw depends only on a seed, an item and how many draws that
 * item has had, so any rank can make any part of a problem, in any order. */
#ifndef EXAMPLES_RANDOM_H
#define EXAMPLES_RANDOM_H

#include <stdint.h>

typedef struct random_stream {
    uint64_t counter;
} random_stream;

/* The SplitMix64 generator of Steele, Lea and Flood. */
static inline uint64_t random_bits(random_stream *stream) {
    uint64_t bits = stream->counter += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

/* The draws that belong to one item: a node, a wire, a particle. */
static inline random_stream random_for(uint64_t seed, int64_t item) {
    random_stream stream = {seed};
    stream.counter = random_bits(&stream) + (uint64_t)item;
    stream.counter = random_bits(&stream);
    return stream;
}

/* Uniform in [0, 1). */
static inline double random_unit(random_stream *stream) {
    return (double)(random_bits(stream) >> 11) * 0x1p-53;
}

/* Uniform from 0 up to, and not including, `bound`, which is positive. */
static inline int64_t random_below(random_stream *stream, int64_t bound) {
    return (int64_t)(((__uint128_t)random_bits(stream) * (uint64_t)bound) >> 64);
}

#endif
