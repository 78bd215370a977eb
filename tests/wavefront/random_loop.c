#include "random_loop.h"

#include "common/random.h"

static int64_t between(random_stream *random, int64_t lo, int64_t hi) {
    return lo + random_below(random, hi - lo + 1);
}

static bool one_in(random_stream *random, int64_t n) { return random_below(random, n) == 0; }

static bool inside(vs_box box, point p) {
    for (int axis = 0; axis < box.dims; axis++)
        if (p.at[axis] < box.lo[axis] || p.at[axis] >= box.hi[axis]) return false;
    return true;
}

int64_t place_of(const random_loop *loop, point p) {
    int64_t place = 0;
    for (int axis = 0; axis < loop->root.dims; axis++)
        place =
            place * (loop->root.hi[axis] - loop->root.lo[axis]) + p.at[axis] - loop->root.lo[axis];
    return place;
}

point point_at(const random_loop *loop, int64_t place) {
    point p = {{0}};
    for (int axis = loop->root.dims - 1; axis >= 0; axis--) {
        int64_t extent = loop->root.hi[axis] - loop->root.lo[axis];
        p.at[axis] = loop->root.lo[axis] + place % extent;
        place /= extent;
    }
    return p;
}

/* ---- Making one ---- */

static void choose_boxes(random_loop *loop, random_stream *random, int dims, int64_t lowest) {
    static const int64_t longest[] = {0, MAX_POINTS, 38, 11};
    loop->root.dims = loop->range.dims = dims;
    loop->points = 1;
    for (int axis = 0; axis < dims; axis++) {
        int64_t extent = between(random, 1, one_in(random, 4) ? 5 : longest[dims]);
        int64_t lo = one_in(random, 2) ? 0 : between(random, lowest, longest[dims] / 8);
        loop->root.lo[axis] = lo;
        loop->root.hi[axis] = lo + extent;
        loop->range.lo[axis] = lo + (one_in(random, 2) ? 0 : between(random, 0, extent / 3));
        loop->range.hi[axis] =
            lo + extent - (one_in(random, 2) ? 0 : between(random, 0, extent / 2));
        if (one_in(random, 60)) loop->range.hi[axis] = loop->range.lo[axis];
        loop->points *= extent;
    }
    for (int64_t place = 0; place < loop->points; place++)
        if (inside(loop->range, point_at(loop, place))) loop->order[loop->indices++] = place;
}

static void swap(int64_t *a, int64_t *b) {
    int64_t kept = *a;
    *a = *b;
    *b = kept;
}

static void reverse(random_loop *loop) {
    loop->shape = vs_shape_reverse(loop->shape);
    for (int64_t k = 0; k < loop->indices / 2; k++)
        swap(&loop->order[k], &loop->order[loop->indices - 1 - k]);
}

static void make_tree(random_loop *loop, random_stream *random) {
    bool reversed = one_in(random, 3);
    choose_boxes(loop, random, 1, reversed ? 0 : -MAX_POINTS);
    int count = one_in(random, 2) ? 1 : (int)between(random, 1, MAX_NUMBERS);
    for (int k = 0; k < count; k++)
        loop->numbers[k] = between(random, 2, one_in(random, 4) ? 40 : 4);
    if (count > 1)
        loop->shape = vs_shape_divisors(loop->numbers, count);
    else
        loop->shape = (one_in(random, 2) ? vs_shape_heap : vs_shape_divisor)(loop->numbers[0]);
    if (reversed) reverse(loop);
}

static void make_offsets(random_loop *loop, random_stream *random) {
    int dims = (int)between(random, 1, 3), count = (int)between(random, 0, MAX_NUMBERS);
    bool stencil = one_in(random, 3), mixed_signs = one_in(random, 2);
    choose_boxes(loop, random, dims, -100);
    int64_t longest = dims == 1 ? between(random, 1, 250) : one_in(random, 4) ? 20 : 2;
    for (int k = 0; k < count; k++) {
        bool may_be_positive = stencil;
        for (int axis = 0; axis < dims; axis++) {
            int64_t step = between(random, -longest, may_be_positive ? longest : 0);
            loop->numbers[k * dims + axis] = step;
            may_be_positive |= step < 0 && mixed_signs;
        }
    }
    loop->shape = (stencil ? vs_shape_stencil : vs_shape_offsets)(loop->numbers, count);
}

/* Something that comes no later than the k-th index, or that is not in the range at all. */
static int64_t choose_source(const random_loop *loop, random_stream *random, int64_t k,
                             int64_t step) {
    int64_t anywhere = between(random, loop->root.lo[0], loop->root.hi[0] - 1);
    if (one_in(random, 8) && !inside(loop->range, (point){{anywhere}})) return anywhere;
    if (step > k || one_in(random, 20)) return -2 * MAX_POINTS;
    return loop->root.lo[0] + loop->order[k - step];
}

static void make_inspected(random_loop *loop, random_stream *random) {
    choose_boxes(loop, random, 1, -100);
    bool rows = one_in(random, 2), grid = one_in(random, 2);
    loop->shape = rows ? vs_shape_rows(NULL, NULL) : vs_shape_points(NULL);
    if (one_in(random, 3))
        for (int64_t k = 1; k < loop->indices; k++)
            swap(&loop->order[k], &loop->order[between(random, 0, k)]);

    const int64_t band = between(random, 1, 200), grid_steps[MAX_ROW] = {band, 1, 0};
    for (int64_t k = 0; k < loop->indices; k++) {
        int64_t place = loop->order[k], first = rows ? loop->entry_count : place;
        int64_t length = !rows ? 1 : grid ? 1 + (k % band > 0) : between(random, 0, MAX_ROW);
        loop->rows[place] = (vs_range){first, first + length};
        for (int64_t e = 0; e < length; e++)
            loop->entries[first + e] =
                choose_source(loop, random, k, grid ? grid_steps[e] : between(random, 0, band));
        loop->entry_count += length;
    }
    if (one_in(random, 4)) reverse(loop);
}

void random_loop_make(random_loop *loop, uint64_t seed) {
    static const int64_t grains[] = {0, 1, 1, 2, 3, 8, 20, 100};
    static void (*const makers[])(random_loop *, random_stream *) = {make_tree, make_offsets,
                                                                     make_offsets, make_inspected};
    random_stream random = random_for(seed, 0);
    *loop = (random_loop){0};
    makers[seed % (sizeof makers / sizeof *makers)](loop, &random);
    loop->shape.grain = grains[random_below(&random, sizeof grains / sizeof *grains)];
}

/* ---- What it means ---- */

static int tree_sources(const random_loop *loop, int64_t i, point *sources) {
    const int64_t shift = loop->shape.kind == VS_SHAPE_HEAP;
    int count = 0;
    for (int k = 0; k < loop->shape.count; k++) {
        const int64_t c = loop->numbers[k];
        if (!loop->shape.reversed) sources[count++].at[0] = (i - shift) / c;
        for (int64_t j = 0; loop->shape.reversed && j < c; j++)
            sources[count++].at[0] = c * i + shift + j;
    }
    return count;
}

static int offset_sources(const random_loop *loop, point p, point *sources) {
    const int dims = loop->root.dims, signs = loop->shape.kind == VS_SHAPE_STENCIL ? 2 : 1;
    int count = 0;
    for (; count < signs * loop->shape.count; count++) {
        const int64_t *offset = &loop->numbers[count / signs * dims];
        for (int axis = 0; axis < dims; axis++)
            sources[count].at[axis] = p.at[axis] + (count % signs ? -offset[axis] : offset[axis]);
    }
    return count;
}

static int inspected_sources(const random_loop *loop, int64_t i, point *sources) {
    const int64_t first = loop->root.lo[0];
    int count = 0;
    if (!loop->shape.reversed) {
        for (int64_t e = loop->rows[i - first].lo; e < loop->rows[i - first].hi; e++)
            sources[count++].at[0] = loop->entries[e];
        return count;
    }
    for (int64_t j = loop->range.lo[0]; j < loop->range.hi[0]; j++)
        for (int64_t e = loop->rows[j - first].lo; e < loop->rows[j - first].hi; e++)
            if (loop->entries[e] == i && count < MAX_POINTS) sources[count++].at[0] = j;
    return count;
}

int sources_of(const random_loop *loop, point p, point sources[MAX_POINTS]) {
    int count = 0, kept = 0;
    switch (loop->shape.kind) {
    case VS_SHAPE_DIVISOR:
    case VS_SHAPE_DIVISORS:
    case VS_SHAPE_HEAP: count = tree_sources(loop, p.at[0], sources); break;
    case VS_SHAPE_OFFSETS:
    case VS_SHAPE_STENCIL: count = offset_sources(loop, p, sources); break;
    case VS_SHAPE_POINTS:
    case VS_SHAPE_ROWS: count = inspected_sources(loop, p.at[0], sources); break;
    }
    for (int k = 0; k < count; k++)
        if (inside(loop->root, sources[k])) sources[kept++] = sources[k];
    return kept;
}
