#include "bitmap.h"

static uint64_t draws;

void seed_draws(uint64_t seed) { draws = seed << 32; }

int64_t draw(int64_t bound) {
    draws++;
    return (int64_t)(vs__hash(&draws, sizeof draws) % (uint64_t)bound);
}

vs_box draw_frame(int dims) {
    static const int64_t widest[] = {0, MOST_POINTS, 22, 8};
    static const int64_t origins[] = {0, 0, -5, 3, -VS_MAX_POINTS, VS_MAX_POINTS - MOST_POINTS};
    vs_box frame = {.dims = dims};
    for (int axis = 0; axis < dims; axis++) {
        frame.lo[axis] = origins[draw(sizeof origins / sizeof *origins)];
        frame.hi[axis] = frame.lo[axis] + 1 + draw(widest[dims]);
    }
    if (dims > 1 && draw(4) == 0) { /* a few long rows */
        for (int axis = 0; axis < dims; axis++)
            frame.hi[axis] = frame.lo[axis] + (axis < dims - 1 ? 2 : MOST_POINTS / 4);
    }
    return frame;
}

vs_box draw_box(vs_box frame) {
    vs_box box = frame;
    for (int axis = 0; axis < frame.dims; axis++) {
        int64_t extent = frame.hi[axis] - frame.lo[axis];
        box.lo[axis] = frame.lo[axis] - 1 + draw(extent + 1);
        box.hi[axis] = box.lo[axis] + draw(extent + 2);
    }
    return box;
}

bitmap draw_bitmap(vs_box frame) {
    static const int64_t percents[] = {0, 2, 10, 50, 90, 100};
    bitmap points = {{false}};
    if (draw(2)) {
        int64_t percent = percents[draw(sizeof percents / sizeof *percents)];
        for (int i = 0; i < volume_of(frame); i++) points.has[i] = draw(100) < percent;
    }
    for (int64_t boxes = draw(5); boxes > 0; boxes--) {
        bitmap box = bitmap_of_box(frame, draw_box(frame));
        points = combined(draw(4) ? EITHER : FIRST_ONLY, &points, &box);
    }
    return points;
}

int volume_of(vs_box frame) {
    int64_t volume = 1;
    for (int axis = 0; axis < frame.dims; axis++) volume *= frame.hi[axis] - frame.lo[axis];
    return (int)volume;
}

void point_in(vs_box frame, int index, int64_t *point) {
    for (int axis = frame.dims - 1; axis >= 0; axis--) {
        int extent = (int)(frame.hi[axis] - frame.lo[axis]);
        point[axis] = frame.lo[axis] + index % extent;
        index /= extent;
    }
}

static void mark_box(vs_box frame, const vs_box *box, int axis, int64_t prefix, bitmap *points) {
    if (axis == frame.dims || axis == VS_MAX_DIMS) {
        points->has[prefix] = true;
        return;
    }
    int64_t lo = frame.lo[axis], hi = frame.hi[axis];
    for (int64_t at = VS_MOST(box->lo[axis], lo); at < VS_LEAST(box->hi[axis], hi); at++)
        mark_box(frame, box, axis + 1, prefix * (hi - lo) + (at - lo), points);
}

bitmap bitmap_of_box(vs_box frame, vs_box box) {
    bitmap points = {{false}};
    mark_box(frame, &box, 0, 0, &points);
    return points;
}

bitmap bitmap_of_set(vs_box frame, const vs_set *set) {
    bitmap points = {{false}};
    for (size_t i = 0; set && i < set->count; i++) {
        vs_box box = vs__box_of(set->ranges + i * (size_t)set->dims, set->dims);
        mark_box(frame, &box, 0, 0, &points);
    }
    return points;
}

bitmap combined(logic how, const bitmap *a, const bitmap *b) {
    bitmap points;
    for (int i = 0; i < MOST_POINTS; i++)
        points.has[i] =
            how == EITHER ? a->has[i] | b->has[i] : a->has[i] & (b->has[i] == (how == BOTH));
    return points;
}

bitmap dilated(vs_box frame, const bitmap *points, int64_t radius) {
    bitmap near = {{false}};
    radius = VS_LEAST(radius, MOST_POINTS);
    for (int i = 0; i < volume_of(frame); i++) {
        if (!points->has[i]) continue;
        vs_box box = {.dims = frame.dims};
        point_in(frame, i, box.lo);
        for (int axis = 0; axis < frame.dims; axis++) {
            box.hi[axis] = box.lo[axis] + radius + 1;
            box.lo[axis] -= radius;
        }
        mark_box(frame, &box, 0, 0, &near);
    }
    return near;
}

int count_of(const bitmap *points) {
    int count = 0;
    for (int i = 0; i < MOST_POINTS; i++) count += points->has[i];
    return count;
}

bitmap sliced(const bitmap *points, int64_t first, int64_t last) {
    bitmap slice;
    for (int i = 0, position = 0; i < MOST_POINTS; position += points->has[i++])
        slice.has[i] = points->has[i] && position >= first && position < last;
    return slice;
}

int list_points(vs_box frame, const bitmap *points, int64_t *coordinates) {
    int count = 0;
    for (int i = 0; i < volume_of(frame); i++)
        if (points->has[i]) point_in(frame, i, coordinates + count++ * frame.dims);
    return count;
}

bool set_is(vs_box frame, const vs_set *set, const bitmap *points) {
    bitmap found = bitmap_of_set(frame, set);
    return vs__set_valid(set) && vs__set_volume(set) == count_of(points) &&
           memcmp(&found, points, sizeof found) == 0;
}
