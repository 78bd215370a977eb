/* Plain loops that find the same sets as the library's calls, as sorted runs. */
#ifndef BENCH_CALLS_PLAIN_SETS_H
#define BENCH_CALLS_PLAIN_SETS_H

#include "trial.h"

void plain_points(trial *t);
void plain_union(trial *t);
void plain_intersection(trial *t);
void plain_difference(trial *t);
void plain_piece_union(trial *t);
void plain_piece_intersection(trial *t);
void plain_piece_difference(trial *t);
void plain_colour(trial *t);
void plain_image(trial *t);
void plain_image_ranges(trial *t);
void plain_preimage(trial *t);
void plain_preimage_of_colours(trial *t);

/* Where piece `piece` of PIECES equal ones starts. */
static inline int64_t equal_start(const trial *t, int64_t piece) {
    int64_t larger = t->points % PIECES;
    return piece * (t->points / PIECES) + (piece < larger ? piece : larger);
}

#endif
