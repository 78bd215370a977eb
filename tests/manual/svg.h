/* Draws partitions of small 1-D and 2-D roots: a row for each, and in it a panel for each piece. */
#ifndef TESTS_MANUAL_SVG_H
#define TESTS_MANUAL_SVG_H

#include <viewshed.h>

typedef struct picture_row {
    const char *title;
    vs_region *root;
    vs_partition *partition;
    const char *labels; /* NULL, or a character for each point */
} picture_row;

/* The rows end with {0}. */
void draw_picture(const char *path, const picture_row *rows);

#endif
