#ifndef EXAMPLES_NEAR_SQUARE_H
#define EXAMPLES_NEAR_SQUARE_H

#include <math.h>
#include <stdint.h>

/* The shorter side of the squarest grid that has exactly `count` cells, which is positive. */
static inline int64_t near_square_width(int64_t count) {
    int64_t width = (int64_t)sqrt((double)count);
    while (count % width != 0) width--;
    return width;
}

#endif
