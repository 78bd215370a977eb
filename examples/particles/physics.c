#include "particles/physics.h"

#include "common/random.h"

enum {
    SEED = 6,
    MASS = 256,
    START_MOMENTUM = MASS * MAX_MOVE / 2,
    OVERLAP_UNIT = 1 << 16, /* of area; keeps a force within 32 bits */
    SOFTNESS = 1 << 11,
};

static int32_t width_of(periodic_box box, int axis) {
    return (int32_t)box.cells[axis] * CELL_WIDTH;
}

void make_particle(periodic_box box, int64_t id, position *at, momentum *moving) {
    random_stream stream = random_for(SEED, id);
    for (int axis = 0; axis < 2; axis++) {
        at->along[axis] = (int32_t)random_below(&stream, width_of(box, axis));
        moving->along[axis] = random_below(&stream, 2 * START_MOMENTUM + 1) - START_MOMENTUM;
    }
}

int64_t cell_of(periodic_box box, position at) {
    return at.along[0] / CELL_WIDTH * box.cells[1] + at.along[1] / CELL_WIDTH;
}

static int32_t clamp(int32_t value, int32_t limit) {
    return value > limit ? limit : value < -limit ? -limit : value;
}

/* The distance to the nearest image, or the reach if it is further. */
static int32_t separation(int32_t difference, int32_t width) {
    int32_t wrap = difference > width / 2 ? width : difference < -width / 2 ? -width : 0;
    return clamp(difference - wrap, REACH);
}

void push_particle(periodic_box box, position at, momentum *moving, const position *others,
                   vs_range which) {
    int32_t height = width_of(box, 0), width = width_of(box, 1);
    int64_t down = 0, across = 0;
    for (int64_t other = which.lo; other < which.hi; other++) {
        int32_t dy = separation(at.along[0] - others[other].along[0], height);
        int32_t dx = separation(at.along[1] - others[other].along[1], width);
        int32_t overlap = REACH * REACH - dy * dy - dx * dx;
        int32_t strength = (overlap > 0 ? overlap : 0) / OVERLAP_UNIT;
        /* Division rounds towards zero, so the two forces of a pair cancel. */
        down += dy * strength / SOFTNESS;
        across += dx * strength / SOFTNESS;
    }
    moving->along[0] += down;
    moving->along[1] += across;
}

void move_particle(periodic_box box, position *at, momentum moving) {
    for (int axis = 0; axis < 2; axis++) {
        int64_t speed = moving.along[axis] / MASS, width = width_of(box, axis);
        int64_t move = speed > MAX_MOVE ? MAX_MOVE : speed < -MAX_MOVE ? -MAX_MOVE : speed;
        at->along[axis] = (int32_t)((at->along[axis] + move + width) % width);
    }
}
