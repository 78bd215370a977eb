/* Steps that make and destroy roots, regions and fields. */
#include "common/inspect.h"
#include "order.h"
#include "steps.h"

static region *new_region(world *world, vs_region *handle, set points) {
    region *made = NEW(region, 1);
    *made = (region){new_entry(world, 'r', points.space), handle, points, NULL, UNKNOWN_RANK};
    say(world, "%s = ", made->entry.name);
    say_set(world, &points);
    check_region(world, made);
    pool_add(&world->regions, &made->entry);
    return made;
}

void check_region(world *world, const region *region) {
    const set *points = &region->points;
    if (vs_region_size(region->handle) != points->count)
        mismatch(world, "%s has %d points, not %d: %s", region->entry.name,
                 (int)vs_region_size(region->handle), points->count,
                 vs_error_message(world->runtime));
    if (!box_equal(set_bounds(points), vs_region_bounds(region->handle)))
        mismatch(world, "%s has the wrong bounds", region->entry.name);
    for (int i = 0; i < 2 * points->count; i++) {
        int number = (points->points[i / 2] + i % 2) % points->space->volume;
        int64_t point[VS_MAX_DIMS] = {0};
        box_point(points->space->box, number, point);
        if (region_has(region->handle, point) != points->has[number])
            mismatch(world, "%s is wrong about its root's point number %d", region->entry.name,
                     number);
    }
}

static vs_box random_bounds(const world *world, dice *dice) {
    static const int small_and_large_sides[2][VS_MAX_DIMS] = {{40, 8, 4}, {1500, 40, 12}};
    vs_box box = {.dims = roll_percent(dice, 50) ? 1 : roll_between(dice, 2, 3)};
    int longest = small_and_large_sides[world->with[WITH_LARGE]][box.dims - 1];
    for (int axis = 0; axis < box.dims; axis++) {
        box.lo[axis] = roll_percent(dice, 30) ? 0 : roll_between(dice, -longest, 5);
        if (roll_percent(dice, 10)) box.lo[axis] *= INT64_C(1) << 33;
        box.hi[axis] = box.lo[axis] + roll_between(dice, longest / 3, longest);
    }
    return box;
}

void step_root(world *world, dice *dice) {
    space *root = NEW(space, 1);
    root->box = random_bounds(world, dice);
    root->volume = box_volume(root->box);
    root->handle = vs_region_create(world->runtime, "root", root->box);
    new_region(world, root->handle, set_of_box(root, root->box));
    say(world, " root\n");
}

region *make_box_region(world *world, region *parent, vs_box box) {
    region *made =
        new_region(world, vs_region_box(parent->handle, box), set_clip(&parent->points, box));
    say(world, " box of %s\n", parent->entry.name);
    return made;
}

static void make_listed_region(world *world, dice *dice, region *parent) {
    const space *root = parent->entry.space;
    int count = roll_between(dice, 0, root->volume);
    int64_t *list = NEW(int64_t, count * root->box.dims);
    set points = set_begin(root);
    for (int i = 0; i < count; i++) {
        int point = roll_below(dice, root->volume);
        box_point(root->box, point, list + (ptrdiff_t)i * root->box.dims);
        points.has[point] = parent->points.has[point];
    }
    new_region(world, vs_region_points(parent->handle, list, count), set_seal(points));
    say(world, " points of %s\n", parent->entry.name);
}

static void make_combined_region(world *world, dice *dice, region *a) {
    static vs_region *(*const calls[ALGEBRA_COUNT])(vs_region *, vs_region *) = {
        vs_region_union, vs_region_intersection, vs_region_difference};
    region *b = choose_region(world, dice, a->entry.space);
    algebra how = (algebra)roll_below(dice, ALGEBRA_COUNT);
    if (b == NULL) return;
    new_region(world, calls[how](a->handle, b->handle), set_combine(how, &a->points, &b->points));
    say(world, " %s %c %s\n", a->entry.name, "|&-"[how], b -> entry.name);
}

void step_region(world *world, dice *dice) {
    region *parent = choose_region(world, dice, NULL);
    if (parent == NULL) return;
    switch (roll_below(dice, 3)) {
    case 0: make_box_region(world, parent, careless_box(dice, parent->entry.space->box, 1)); break;
    case 1: make_listed_region(world, dice, parent); break;
    default: make_combined_region(world, dice, parent); break;
    }
}

field *make_field(world *world, const space *space, const element *element) {
    field *made = NEW(field, 1);
    made->entry = new_entry(world, 'f', space);
    made->element = element;
    made->values = arena_take(space->volume, element->size);
    made->spoilt = NEW(bool, space->volume);
    made->histories = order_histories(space);
    made->handle = element->type == VS_BYTES
                       ? vs_field_create_sized(space->handle, made->entry.name, element->size,
                                               element->alignment)
                       : vs_field_create(space->handle, made->entry.name, element->type);
    say(world, "%s = field of %s on ", made->entry.name, element->name);
    say_box(world, space->box);
    say(world, "\n");
    pool_add(&world->fields, &made->entry);
    return made;
}

static bool is_root(const void *candidate, const void *unused) {
    (void)unused;
    const region *region = candidate;
    return region->handle == region->entry.space->handle;
}

void step_field(world *world, dice *dice) {
    const region *root = choose(&world->regions, dice, is_root, NULL);
    const field *twin = choose_field(world, dice, NULL);
    const element *element = random_element(dice);
    if (roll_percent(dice, 30) && twin != NULL) element = twin->element; /* for copies */
    if (world->with[WITH_LARGE] && element->size == LARGEST_ELEMENT) element = sized_element(64);
    if (root != NULL) make_field(world, root->entry.space, element);
}

static void forget(world *world, pool *pool, const entry *entry) {
    say(world, "destroy %s\n", entry->name);
    pool_remove(pool, entry);
}

void destroy_region(world *world, region *region) {
    if (!world->with[WITH_DESTROY] || region->entry.pinned) return;
    forget(world, &world->regions, &region->entry);
    if (is_root(region, NULL)) ((space *)region->entry.space)->handle = NULL;
    vs_region_destroy(region->handle);
}

void destroy_field(world *world, field *field) {
    if (!world->with[WITH_DESTROY]) return;
    forget(world, &world->fields, &field->entry);
    vs_field_destroy(field->handle);
}

void destroy_partition(world *world, partition *partition) {
    if (!world->with[WITH_DESTROY] || partition->entry.pinned) return;
    forget(world, &world->partitions, &partition->entry);
    vs_partition_destroy(partition->handle);
}

void destroy_future(world *world, future *future) {
    forget(world, &world->futures, &future->entry);
    if (world->with[WITH_DESTROY]) vs_future_destroy(future->handle);
}

void step_destroy(world *world, dice *dice) {
    region *region = choose_region(world, dice, NULL);
    partition *partition = choose_partition(world, dice, NULL, 0);
    field *field = choose_field(world, dice, NULL);
    int what = roll_below(dice, 10);
    if (what < 4 && region != NULL && region->owner == NULL) destroy_region(world, region);
    if (what >= 4 && what < 9 && partition != NULL) destroy_partition(world, partition);
    if (what == 9 && world->fields.count > 1) destroy_field(world, field);
}
