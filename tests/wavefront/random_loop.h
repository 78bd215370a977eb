/* A random loop, and what its shape means, stated index by index with no levels. */
#ifndef WAVEFRONT_RANDOM_LOOP_H
#define WAVEFRONT_RANDOM_LOOP_H

#include <viewshed.h>

enum { MAX_NUMBERS = 5, MAX_ROW = 3, MAX_POINTS = 1500 };

typedef struct point {
    int64_t at[VS_MAX_DIMS];
} point;

typedef struct random_loop {
    vs_box root, range;
    int64_t points;      /* in the root */
    vs_loop_shape shape; /* without its fields */
    int64_t numbers[MAX_NUMBERS * VS_MAX_DIMS];

    /* Inspected shapes, by place in the root. A row of VS_SHAPE_POINTS is one entry. */
    vs_range rows[MAX_POINTS];
    int64_t entries[MAX_POINTS * MAX_ROW], entry_count;

    /* The places of the range's indices, in the plain loop's order. */
    int64_t order[MAX_POINTS], indices;
} random_loop;

void random_loop_make(random_loop *loop, uint64_t seed);

/* A point's place in the root, in point order, and the reverse. */
int64_t place_of(const random_loop *loop, point p);
point point_at(const random_loop *loop, int64_t place);

/* Lists the points of the root that index `p` may read, and returns how many. */
int sources_of(const random_loop *loop, point p, point sources[MAX_POINTS]);

#endif
