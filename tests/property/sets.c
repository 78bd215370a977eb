#include "sets.h"

#include "arena.h"

static int side(vs_box box, int axis) {
    return box.hi[axis] > box.lo[axis] ? (int)(box.hi[axis] - box.lo[axis]) : 0;
}

int box_volume(vs_box box) {
    int volume = 1;
    for (int axis = 0; axis < box.dims; axis++) volume *= side(box, axis);
    return volume;
}

bool box_has(vs_box box, const int64_t *point) {
    for (int axis = 0; axis < box.dims; axis++)
        if (point[axis] < box.lo[axis] || point[axis] >= box.hi[axis]) return false;
    return true;
}

bool box_equal(vs_box a, vs_box b) {
    if (a.dims != b.dims) return false;
    if (box_volume(a) == 0) return box_volume(b) == 0;
    for (int axis = 0; axis < a.dims; axis++)
        if (a.lo[axis] != b.lo[axis] || a.hi[axis] != b.hi[axis]) return false;
    return true;
}

void box_point(vs_box box, int number, int64_t *point) {
    for (int axis = box.dims - 1; axis >= 0; axis--) {
        int length = (int)(box.hi[axis] - box.lo[axis]);
        point[axis] = box.lo[axis] + number % length;
        number /= length;
    }
}

int box_number(vs_box box, const int64_t *point) {
    int number = 0;
    for (int axis = 0; axis < box.dims; axis++)
        number = number * side(box, axis) + (int)(point[axis] - box.lo[axis]);
    return number;
}

vs_box random_box(dice *dice, vs_box bounds, int fraction) {
    vs_box box = bounds;
    if (box_volume(bounds) == 0) return box;
    for (int axis = 0; axis < box.dims; axis++) {
        int length = roll_between(dice, 1, (side(bounds, axis) + fraction - 1) / fraction);
        box.lo[axis] += roll_between(dice, 0, side(bounds, axis) - length);
        box.hi[axis] = box.lo[axis] + length;
    }
    return box;
}

vs_box careless_box(dice *dice, vs_box bounds, int fraction) {
    vs_box box = random_box(dice, bounds, fraction);
    int axis = roll_below(dice, box.dims);
    switch (roll_below(dice, 16)) {
    case 0: box.hi[axis] = box.lo[axis] - roll_below(dice, 2); break;
    case 1: box.lo[axis] -= 3; break;
    case 2: box.hi[axis] += 3; break;
    default: break;
    }
    return box;
}

set set_begin(const space *space) { return (set){.space = space, .has = NEW(bool, space->volume)}; }

set set_seal(set begun) {
    int count = 0;
    for (int point = 0; point < begun.space->volume; point++) count += begun.has[point];
    begun.points = NEW(int, count);
    for (int point = 0; begun.count < count; point++)
        if (begun.has[point]) begun.points[begun.count++] = point;
    return begun;
}

set set_of_box(const space *space, vs_box box) {
    set result = set_begin(space);
    for (int i = 0, volume = box_volume(box); i < volume; i++) {
        int64_t point[VS_MAX_DIMS] = {0};
        box_point(box, i, point);
        if (box_has(space->box, point)) result.has[box_number(space->box, point)] = true;
    }
    return set_seal(result);
}

set set_clip(const set *whole, vs_box box) {
    set inside = set_of_box(whole->space, box);
    return set_combine(INTERSECTION, &inside, whole);
}

set set_combine(algebra algebra, const set *a, const set *b) {
    set result = set_begin(a->space);
    for (int i = 0; i < a->count; i++)
        result.has[a->points[i]] =
            algebra == UNION || b->has[a->points[i]] == (algebra == INTERSECTION);
    for (int i = 0; algebra == UNION && i < b->count; i++) result.has[b->points[i]] = true;
    return set_seal(result);
}

static int count_shared(const set *a, const set *b) {
    int shared = 0;
    for (int i = 0; i < a->count; i++) shared += b->has[a->points[i]];
    return shared;
}

bool set_overlaps(const set *a, const set *b) { return count_shared(a, b) > 0; }

bool set_includes(const set *whole, const set *part) {
    return whole->space == part->space && count_shared(part, whole) == part->count;
}

vs_box set_bounds(const set *points) {
    vs_box bounds = {.dims = points->space->box.dims};
    for (int i = 0; i < points->count; i++) {
        int64_t point[VS_MAX_DIMS] = {0};
        box_point(points->space->box, points->points[i], point);
        for (int axis = 0; axis < bounds.dims; axis++) {
            if (i == 0 || point[axis] < bounds.lo[axis]) bounds.lo[axis] = point[axis];
            if (i == 0 || point[axis] >= bounds.hi[axis]) bounds.hi[axis] = point[axis] + 1;
        }
    }
    return bounds;
}
