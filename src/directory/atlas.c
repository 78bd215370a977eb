#include "directory/atlas.h"

#include "directory/pieces.h"

enum { BINS = VS_ATLAS_BINS, MOST_ROUNDS = 12, MOST_SAMPLES = 1024, BOX_WEIGHT = 1024 };

/* What all the pieces that are not empty come to. */
typedef struct outline {
    int64_t pieces, extent_bits[VS_MAX_DIMS];
    vs_range bounds[VS_MAX_DIMS];
} outline;

static int bits_in(int64_t value) { return 64 - __builtin_clzll((uint64_t)value | 1); }

static void merge_outlines(void *lower, const void *higher, size_t size) {
    outline *all = lower, more;
    memcpy(&more, higher, size);
    if (more.pieces == 0) return;
    if (all->pieces == 0) memcpy(all->bounds, more.bounds, sizeof more.bounds);
    vs__ranges_include(all->bounds, more.bounds, VS_MAX_DIMS);
    all->pieces += more.pieces;
    for (int axis = 0; axis < VS_MAX_DIMS; axis++) all->extent_bits[axis] += more.extent_bits[axis];
}

static outline outline_of(vs_net *net, const vs_sets *pieces) {
    outline all = {0};
    VS_EACH (vs_set *, piece, *pieces) {
        if (!*piece) continue;
        outline one = {.pieces = 1};
        for (int axis = 0; axis < (*piece)->dims; axis++) {
            one.bounds[axis] = (*piece)->bounds[axis];
            one.extent_bits[axis] = bits_in(one.bounds[axis].hi - one.bounds[axis].lo);
        }
        merge_outlines(&all, &one, sizeof one);
    }
    vs__net_allreduce(net, &all, sizeof all, merge_outlines);
    return all;
}

/* Halves the cells along the axis on which they are longest, measured in typical pieces. */
static void shape_cells(vs_atlas *atlas, const outline *all, int ranks) {
    int64_t length[VS_MAX_DIMS] = {0};
    for (int axis = 0; axis < atlas->bounds.dims; axis++) {
        atlas->axes[axis].cells = 1;
        length[axis] = all->pieces * bits_in(all->bounds[axis].hi - all->bounds[axis].lo) -
                       all->extent_bits[axis];
    }
    for (int cells = 1; cells * 2 <= ranks; cells *= 2) {
        int longest = 0;
        for (int axis = 1; axis < atlas->bounds.dims; axis++)
            if (length[axis] > length[longest]) longest = axis;
        length[longest] -= all->pieces;
        int *along = &atlas->axes[longest].cells;
        *along = cells * 4 <= ranks ? *along * 2 : ranks / (cells / *along);
    }
}

/* The coordinate that is `part` / `parts` of the way along a range. */
static int64_t along(int64_t lo, int64_t hi, int64_t part, int64_t parts) {
    return lo + (hi - lo) / parts * part + (hi - lo) % parts * part / parts;
}

static void weigh_range(const int64_t *knots, vs_range range, int64_t weight, int64_t *loads) {
    int bin = 0;
    for (int step = BINS / 2; step > 0; step /= 2)
        if (knots[bin + step] <= range.lo) bin += step;
    for (; bin < BINS && knots[bin] < range.hi; bin++) {
        int64_t overlap = VS_LEAST(range.hi, knots[bin + 1]) - VS_MOST(range.lo, knots[bin]);
        loads[bin] += (int64_t)((double)weight * (double)overlap / (double)(range.hi - range.lo));
    }
}

static void weigh(const vs_atlas *atlas, const vs_set *set, int64_t loads[][BINS]) {
    size_t stride = set->count / MOST_SAMPLES + 1;
    for (size_t box = 0; box < set->count; box += stride)
        for (int axis = 0; axis < set->dims; axis++)
            weigh_range(atlas->axes[axis].knots,
                        set->ranges[box * (size_t)set->dims + (size_t)axis],
                        (int64_t)stride * BOX_WEIGHT, loads[axis]);
}

/* Moves the knots to even out the bins, and says whether they were even enough already. Half of a
 * bin's load is its share of the boxes, and half its share of the axis, where others may ask. */
static bool even_out(int64_t *knots, const int64_t *boxes) {
    int64_t old[BINS + 1], total = 1;
    memcpy(old, knots, sizeof old);
    for (int bin = 0; bin < BINS; bin++) total += boxes[bin];
    double before = 0, heaviest = 0;
    for (int bin = 0, knot = 1; bin < BINS; bin++) {
        double width = (double)(old[bin + 1] - old[bin]);
        double load =
            ((double)boxes[bin] / (double)total + width / (double)(old[BINS] - old[0])) * BINS / 2;
        for (; knot < BINS && (knot < before + load || bin == BINS - 1); knot++) {
            double fraction = knot < before + load ? (knot - before) / load : 1;
            knots[knot] = VS_LEAST(old[bin + 1], old[bin] + (int64_t)(width * fraction));
        }
        before += load;
        if (width > 1) heaviest = VS_MOST(heaviest, load);
    }
    return heaviest <= 2;
}

void vs__atlas_survey(vs_net *net, const vs_region *parent, const vs_sets *pieces,
                      vs_atlas *atlas) {
    outline all = outline_of(net, pieces);
    atlas->bounds = vs__box_of(all.bounds, parent->dims);
    if (all.pieces == 0) return;
    shape_cells(atlas, &all, parent->forest->ranks);
    for (int axis = 0; axis < parent->dims; axis++)
        for (int knot = 0; knot <= BINS; knot++)
            atlas->axes[axis].knots[knot] =
                along(all.bounds[axis].lo, all.bounds[axis].hi, knot, BINS);

    bool even = false;
    for (int round = 0; round < MOST_ROUNDS && !even; round++) {
        int64_t loads[VS_MAX_DIMS][BINS] = {{0}};
        VS_EACH (vs_set *, piece, *pieces)
            if (*piece) weigh(atlas, *piece, loads);
        parent->forest->work += (int64_t)pieces->count;
        vs__net_allreduce(net, loads, (size_t)parent->dims * sizeof *loads, vs__merge_sums);
        even = true;
        for (int axis = 0; axis < parent->dims; axis++)
            even &= even_out(atlas->axes[axis].knots, loads[axis]);
    }
}

static int64_t cell_start(const vs_ruler *ruler, int cell) {
    if (cell == ruler->cells) return ruler->knots[BINS];
    int64_t steps = (int64_t)cell * BINS, bin = steps / ruler->cells;
    return along(ruler->knots[bin], ruler->knots[bin + 1], steps % ruler->cells, ruler->cells);
}

static int cell_of(const vs_ruler *ruler, int64_t coordinate) {
    int first = 0;
    for (int last = ruler->cells; last - first > 1;) {
        int middle = first + (last - first) / 2;
        *(cell_start(ruler, middle) <= coordinate ? &first : &last) = middle;
    }
    return first;
}

typedef struct posting {
    vs_forest *forest;
    const vs_atlas *atlas;
    int64_t number;
    vs_letters *letters;
} posting;

/* `rank` numbers the cell on the axes before this one. */
static void post_slabs(const posting *post, vs_set *points, int axis, int rank) {
    if (!points) return;
    if (axis == points->dims || axis == VS_MAX_DIMS) {
        vs__post_piece(post->forest, post->letters, rank, post->number, points);
        return;
    }
    vs_geometry *geometry = &post->forest->geometry;
    const vs_ruler *ruler = &post->atlas->axes[axis];
    vs_box slab = vs__set_bounds(points, points->dims);
    for (int64_t at = slab.lo[axis], end = slab.hi[axis]; at < end; at = slab.hi[axis]) {
        if (axis == 0) {
            size_t next = vs__set_seek(points, 0, points->count, 0, at);
            at = VS_MOST(at, points->ranges[next * (size_t)points->dims].lo);
        }
        int cell = cell_of(ruler, at);
        slab.lo[axis] = at;
        slab.hi[axis] = cell_start(ruler, cell + 1);
        post_slabs(post, vs__set_intersect(geometry, points, vs__set_box(geometry, slab)), axis + 1,
                   rank * ruler->cells + cell);
    }
}

void vs__atlas_post(vs_forest *forest, const vs_atlas *atlas, int64_t number, vs_set *points,
                    vs_letters *letters) {
    vs_set *bounds = vs__set_box(&forest->geometry, atlas->bounds);
    post_slabs(&(posting){forest, atlas, number, letters},
               vs__set_intersect(&forest->geometry, points, bounds), 0, 0);
}
