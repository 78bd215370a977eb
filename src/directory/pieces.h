/* Pieces, and fragments of them, in letters. */
#ifndef VS_DIRECTORY_PIECES_H
#define VS_DIRECTORY_PIECES_H

#include "directory/directory.h"

typedef struct vs_fragment {
    int64_t number;
    vs_set *points; /* borrowed */
} vs_fragment;

typedef VS_VECTOR(vs_fragment) vs_fragments;

void vs__post_piece(vs_forest *forest, vs_letters *letters, int rank, int64_t number,
                    const vs_set *points);

/* Exchanges and discards the letters, and lists what came in them by ascending number. */
void vs__deliver_fragments(vs_net *net, vs_forest *forest, vs_letters *letters,
                           vs_fragments *arrived);

/* The same, but adds what came to this rank's pieces. */
void vs__deliver_pieces(vs_net *net, vs_letters *letters, vs_partition *partition, bool partial);

#endif
