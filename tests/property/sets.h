/* The oracle's point sets: one flag for each point of a root, and nothing clever. */
#ifndef PROPERTY_SETS_H
#define PROPERTY_SETS_H

#include <viewshed.h>

#include "random.h"

/* A root. The oracle numbers its points from 0, in point order. */
typedef struct space {
    vs_box box;
    int volume;
    vs_region *handle; /* NULL once destroyed */
} space;

/* Set the flags in `has`, then call set_seal to list the points. */
typedef struct set {
    const space *space;
    bool *has;
    int *points;
    int count;
} set;

typedef enum algebra { UNION, INTERSECTION, DIFFERENCE, ALGEBRA_COUNT } algebra;

int box_volume(vs_box box);
bool box_has(vs_box box, const int64_t *point);
bool box_equal(vs_box a, vs_box b);

/* Between a point's coordinates and its number within a box. */
void box_point(vs_box box, int number, int64_t *point);
int box_number(vs_box box, const int64_t *point);

/* A box inside `bounds`, with sides of at most 1/`fraction` of theirs, rounded up. */
vs_box random_box(dice *dice, vs_box bounds, int fraction);

/* The same, but now and then empty or reaching outside the bounds. */
vs_box careless_box(dice *dice, vs_box bounds, int fraction);

set set_begin(const space *space);
set set_seal(set begun);
set set_of_box(const space *space, vs_box box);
set set_clip(const set *whole, vs_box box);
set set_combine(algebra algebra, const set *a, const set *b);
bool set_overlaps(const set *a, const set *b);
bool set_includes(const set *whole, const set *part);
vs_box set_bounds(const set *points);

#endif
