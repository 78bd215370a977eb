/* What all ranks do together, while the launching thread waits. */
#ifndef VS_NET_COLLECTIVE_H
#define VS_NET_COLLECTIVE_H

#include "base/vector.h"

typedef struct vs_net vs_net;

/* A letter to, or from, another rank. */
typedef struct vs_letter {
    int rank;
    vs_bytes bytes;
} vs_letter;

typedef VS_VECTOR(vs_letter) vs_letters;

/* The letter for `rank`, added if it is new. Good until the next one is added. */
vs_bytes *vs__letter_to(vs_heap *heap, vs_letters *letters, int rank);
void vs__letters_discard(vs_heap *heap, vs_letters *letters);

/* The two collectives block, running tasks meanwhile, and
 * raise if ranks diverge. They work on one rank too. */

/* Sends each letter, and replaces the list by the letters that this rank was sent, by ascending
 * rank. No rank needs to know who writes to it, and the cost follows the letters and log(ranks). */
void vs__net_exchange(vs_net *net, vs_letters *letters);

/* Merges the `size` bytes of a higher rank into those of a lower one. */
typedef void (*vs_merge_function)(void *lower, const void *higher, size_t size);

/* Leaves every rank with the merge of all ranks' values. */
void vs__net_allreduce(vs_net *net, void *value, size_t size, vs_merge_function merge);

/* Merges arrays of int64_t. */
void vs__merge_sums(void *lower, const void *higher, size_t size);
void vs__merge_maxima(void *lower, const void *higher, size_t size);

#endif
