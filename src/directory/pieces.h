/* Pieces, and parts of them, in letters. */
#ifndef VS_DIRECTORY_PIECES_H
#define VS_DIRECTORY_PIECES_H

#include "directory/directory.h"

void vs__post_piece(vs_forest *forest, vs_letters *letters, int rank, int64_t piece,
                    const vs_set *points);

/* Exchanges the letters, and adds what comes in them to this rank's pieces. */
void vs__deliver_pieces(vs_net *net, vs_letters *letters, vs_partition *partition, bool partial);

#endif
