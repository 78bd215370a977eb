#ifndef TESTS_MANUAL_PICTURES_H
#define TESTS_MANUAL_PICTURES_H

/* Writes the pictures of docs/partitions.md into the current folder. */
void draw_pictures(void);

#endif
