/* A merge sort whose tasks spawn tasks.
 *
 * Each piece is sorted by a task that spawns a sort of each half and then a merge, and a long merge
 * spawns shorter ones. No task waits for its children: the merge reads what the two sorts write,
 * and so runs after them. Children stay on their parent's rank, so the sorted pieces are then
 * merged in pairs, along a sorting network, and no task needs more than two. */
#ifndef MERGESORT_SORT_H
#define MERGESORT_SORT_H

#include <viewshed.h>

typedef struct sorter {
    vs_runtime *runtime;
    vs_field *keys, *spare; /* of int64_t; they swap roles */
    vs_partition *pieces;   /* equal runs, all of one size */
    int64_t grain;          /* the most keys that one task sorts or merges */
} sorter;

void sort_each_piece(const sorter *sort);

/* The network's rounds for this many pieces. */
int merge_rounds(int64_t pieces);

/* Rounds are numbered from 0. After the last, all the keys are in order. */
void merge_pieces(sorter *sort, int round);

#endif
