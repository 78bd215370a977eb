/* Point sets by brute force: a flag for each point of a small frame, in point order. */
#ifndef TESTS_DERIVE_BITMAP_H
#define TESTS_DERIVE_BITMAP_H

#include "geometry/set.h"

enum { MOST_POINTS = 512 };

typedef struct bitmap {
    bool has[MOST_POINTS];
} bitmap;

typedef enum logic { BOTH, FIRST_ONLY, EITHER } logic;

/* One stream, so that ranks with the same seed draw the same. */
void seed_draws(uint64_t seed);
int64_t draw(int64_t bound); /* from 0 up to `bound` */

vs_box draw_frame(int dims);
vs_box draw_box(vs_box frame); /* it may be empty, or reach outside */
bitmap draw_bitmap(vs_box frame);

int volume_of(vs_box frame);
void point_in(vs_box frame, int index, int64_t *point);

bitmap bitmap_of_box(vs_box frame, vs_box box);
bitmap bitmap_of_set(vs_box frame, const vs_set *set);
bitmap combined(logic how, const bitmap *a, const bitmap *b);
bitmap dilated(vs_box frame, const bitmap *points, int64_t radius);
int count_of(const bitmap *points);

/* The points at positions from `first` up to `last`. */
bitmap sliced(const bitmap *points, int64_t first, int64_t last);

/* Writes the points' coordinates, and returns how many points there are. */
int list_points(vs_box frame, const bitmap *points, int64_t *coordinates);

bool set_is(vs_box frame, const vs_set *set, const bitmap *points);

#endif
