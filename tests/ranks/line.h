/* A field of int64_t with one block of points on each rank. */
#ifndef RANKS_LINE_H
#define RANKS_LINE_H

#include "common/kernels.h"

typedef struct line {
    vs_region *all;
    vs_field *values;
    vs_partition *own;
    vs_partition *next; /* the next rank's block, on a ring, but placed on this one */
} line;

static inline line make_line(fixture *f, int64_t block) {
    enum { MOST_RANKS = 16 };
    expect_between(f->ranks, 2, MOST_RANKS);
    line made = {.all = vs_region_create(f->rt, "line", vs_box1(0, block * f->ranks))};
    made.values = vs_field_create(made.all, "values", VS_INT64);
    made.own = vs_partition_equal(made.all, f->ranks);
    vs_box boxes[MOST_RANKS];
    for (int i = 0; i < f->ranks; i++)
        boxes[i] = vs_box1((i + 1) % f->ranks * block, ((i + 1) % f->ranks + 1) * block);
    made.next = vs_partition_boxes(made.all, boxes, f->ranks);
    return made;
}

#endif
