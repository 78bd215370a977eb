/* Which rank keeps the directory for each point of a spread partition.
 *
 * The pieces' bounds are cut into a grid of cells, one for each rank. Cells are shaped like the
 * pieces, so a piece meets few of them, and are narrow where the pieces' boxes crowd together, so
 * no rank hears from all the others. The atlas is the same on every rank, and its size is fixed. */
#ifndef VS_DIRECTORY_ATLAS_H
#define VS_DIRECTORY_ATLAS_H

#include "directory/directory.h"

enum { VS_ATLAS_BINS = 64 };

/* The knots cut an axis into bins of equal load, and each bin has an equal share of the cells. */
typedef struct vs_ruler {
    int cells;
    int64_t knots[VS_ATLAS_BINS + 1];
} vs_ruler;

typedef struct vs_atlas {
    vs_box bounds;
    vs_ruler axes[VS_MAX_DIMS];
} vs_atlas;

/* Collective. `pieces` are the sets that this rank holds. */
void vs__atlas_survey(vs_net *net, const vs_region *parent, const vs_sets *pieces, vs_atlas *atlas);

/* Cuts a set by the cells, and writes each part, with `number`, to its cell's rank. */
void vs__atlas_post(vs_forest *forest, const vs_atlas *atlas, int64_t number, vs_set *points,
                    vs_letters *letters);

#endif
