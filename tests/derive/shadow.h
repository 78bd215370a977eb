/* Random regions and partitions, each with what it should be by brute force. */
#ifndef TESTS_DERIVE_SHADOW_H
#define TESTS_DERIVE_SHADOW_H

#include "bitmap.h"
#include "common/harness.h"

enum { MOST_PIECES = 12 };

typedef struct shadow_region {
    vs_region *handle;
    vs_box frame;
    bitmap points;
} shadow_region;

typedef struct shadow_partition {
    vs_partition *handle;
    shadow_region parent;
    int count;
    bitmap pieces[MOST_PIECES];
    int ranks[MOST_PIECES];
} shadow_partition;

/* Runs the test once for each seed, and names the seed if the runtime holds an error after it. */
void for_seeds(fixture *f, int seeds, test_function run);

shadow_region draw_root(fixture *f, int dims);
shadow_region draw_subregion(const shadow_region *parent);

/* Of any kind, with `count` pieces, and often placed at random. */
shadow_partition draw_partition(fixture *f, const shadow_region *parent, int count);

/* Disjoint and from data, so that on several ranks none holds it all. */
shadow_partition draw_colouring(fixture *f, const shadow_region *parent, int count, bool complete);

/* A partition with no points yet, placed in blocks. */
shadow_partition blank_partition(const fixture *f, const shadow_region *parent, int count);

void scatter_pieces(fixture *f, shadow_partition *partition);

/* A field of the region's root with these values, in point order. */
vs_field *field_of(fixture *f, const shadow_region *region, vs_type type, size_t size,
                   const void *values);

/* The same for integers, of a type drawn from those that can hold them. */
vs_field *integer_field_of(fixture *f, const shadow_region *region, const int64_t *values);

/* Checks the pieces and their ranks, through a launch or through vs_piece, and the two flags. */
void expect_partition(fixture *f, const shadow_partition *partition);

#endif
