/* Steps that make partitions from data. Each first launches tasks that store suitable indices in a
 * new field, and leaves them unfinished and, often, a reduction unfolded. */
#include <string.h>

#include "order.h"
#include "steps.h"
#include "tasks.h"

enum { MOST_MOVED = 3 };

static void launch_on_indices(world *world, use use, const domain *domain, bool slow) {
    launch *launch = begin_launch(world);
    launch->domain = domain;
    launch->slow = slow && world->with[WITH_SLOW];
    if (add_use(launch, use)) perform(launch);
}

static const element *index_element(dice *dice, domain domain) {
    if (domain.ranges) return sized_element(sizeof(vs_range));
    if (domain.box.dims > 1) return sized_element((size_t)domain.box.dims * sizeof(int64_t));
    int64_t lo = domain.box.lo[0];
    int64_t hi = domain.box.hi[0];
    if (lo < INT16_MIN || hi > INT16_MAX) return number_element(VS_INT64);
    bool tiny = lo >= INT8_MIN && hi <= INT8_MAX;
    int width = roll_between(dice, tiny ? 0 : 1, 3);
    return number_element((lo >= 0 && roll_percent(dice, 30) ? VS_UINT8 : VS_INT8) +
                          (unsigned)width);
}

/* A new field that holds indices at least on `needed`. */
static field *make_indices(world *world, dice *dice, const space *root, where needed,
                           domain wanted) {
    domain *kept = NEW(domain, 1);
    *kept = wanted;
    field *indices = make_field(world, root, index_element(dice, wanted));
    launch_on_indices(world, (use){.field = indices, needed, VS_WRITE}, kept, false);
    where some = {.partition = choose_partition(world, dice, root, 0)};
    bool reducible = indices->element->type != VS_BYTES && roll_percent(dice, 50);
    use change = {.field = indices, some, reducible ? VS_REDUCE : VS_READ_WRITE, VS_MAX};
    launch_on_indices(world, change, kept, true);
    return indices;
}

static void read_index(const field *indices, int point, int64_t *index) {
    if (indices->element->type == VS_BYTES)
        memcpy(index, value_at(indices, point), indices->element->size);
    else
        index[0] = load_integer(indices->element, value_at(indices, point));
}

static int pointed_to(const field *indices, int point, const space *target) {
    int64_t index[VS_MAX_DIMS] = {0};
    read_index(indices, point, index);
    return box_number(target->box, index);
}

static void finish_derived(world *world, dice *dice, partition *made, vs_partition *handle,
                           field *indices) {

    finish_partition(world, dice, made, handle);
    if (roll_percent(dice, 70)) destroy_field(world, indices);
}

void step_by_colour(world *world, dice *dice) {
    region *parent = choose_region(world, dice, NULL);
    if (parent == NULL || parent->entry.space->handle == NULL) return;
    int pieces = roll_pieces(world, dice);
    domain colours = {.box = {1, {roll_percent(dice, 30) ? -2 : 0}, {pieces}}};
    field *colour = make_indices(world, dice, parent->entry.space, (where){parent, NULL}, colours);
    partition *made = begin_partition(world, parent->entry.space, &parent->points, pieces);
    say(world, "by_colour(%s, %s)", parent->entry.name, colour->entry.name);
    for (int i = 0; i < parent->points.count; i++) {
        int point = parent->points.points[i];
        int64_t piece = load_integer(colour->element, value_at(colour, point));
        if (piece >= 0) made->pieces[piece].points.has[point] = true;
    }
    order_call(world->order, colour, &parent->points);
    finish_derived(world, dice, made,
                   vs_partition_by_colour(parent->handle, colour->handle, pieces), colour);
}

static void flag_image(set *image, const field *indices, const set *source, bool ranges) {
    for (int i = 0; i < source->count; i++) {
        int64_t range[VS_MAX_DIMS] = {0};
        read_index(indices, source->points[i], range);
        int first = box_number(image->space->box, range);
        for (int j = 0; j < (ranges ? range[1] - range[0] : 1); j++) image->has[first + j] = true;
    }
}

void step_image(world *world, dice *dice) {
    region *parent = choose_region(world, dice, NULL);
    partition *source = choose_partition(world, dice, NULL, 0);
    if (parent == NULL || source == NULL || source->entry.space->handle == NULL) return;
    vs_box target = parent->entry.space->box;
    bool ranges = roll_percent(dice, 40) && target.dims == 1;
    field *indices = make_indices(world, dice, source->entry.space, (where){NULL, source},
                                  (domain){target, ranges});
    partition *made = begin_partition(world, parent->entry.space, &parent->points, source->count);
    say(world, "image%s(%s, %s, %s)", ranges ? "_ranges" : "", parent->entry.name,
        indices->entry.name, source->entry.name);
    order_call(world->order, NULL, NULL);
    for (int i = 0; i < made->count; i++) {
        flag_image(&made->pieces[i].points, indices, &source->pieces[i].points, ranges);
        order_also(world->order, indices, &source->pieces[i].points);
    }
    inherit_places(made, source);
    finish_derived(world, dice, made,
                   (ranges ? vs_partition_image_ranges
                           : vs_partition_image)(parent->handle, indices->handle, source->handle),
                   indices);
}

void step_preimage(world *world, dice *dice) {
    region *parent = choose_region(world, dice, NULL);
    const partition *target = choose_partition(world, dice, NULL, 0);
    if (parent == NULL || target == NULL || parent->entry.space->handle == NULL) return;
    field *indices = make_indices(world, dice, parent->entry.space, (where){parent, NULL},
                                  (domain){target->entry.space->box, false});
    partition *made = begin_partition(world, parent->entry.space, &parent->points, target->count);
    say(world, "preimage(%s, %s, %s)", parent->entry.name, indices->entry.name, target->entry.name);
    for (int i = 0; i < parent->points.count; i++) {
        int point = parent->points.points[i];
        int there = pointed_to(indices, point, target->entry.space);
        for (int piece = 0; piece < made->count; piece++)
            made->pieces[piece].points.has[point] = target->pieces[piece].points.has[there];
    }
    inherit_places(made, target);
    order_call(world->order, indices, &parent->points);
    finish_derived(world, dice, made,
                   vs_partition_preimage(parent->handle, indices->handle, target->handle), indices);
}

/* ---- Regroup ---- */

static bool can_regroup(const void *candidate, const void *unused) {
    (void)unused;
    const partition *current = candidate;
    return current->disjoint && current->complete && current->count > 0 &&
           current->entry.space->box.dims == 1 && current->entry.space->handle != NULL;
}

/* Flags the new pieces, and returns where each of the region's points goes. */
static int *sort_by_key(partition *made, const field *key) {
    const set *points = made->parent;
    int *destinations = NEW(int, points->count);
    int next = 0;
    for (int piece = 0; piece < made->count; piece++)
        for (int i = 0; i < points->count; i++)
            if (load_integer(key->element, value_at(key, points->points[i])) == piece) {
                destinations[i] = points->points[next++];
                made->pieces[piece].points.has[destinations[i]] = true;
            }
    return destinations;
}

static void move_values(field *field, const set *points, const int *destinations) {
    size_t size = field->element->size;
    uint8_t *old = arena_take(points->space->volume, size);
    memcpy(old, field->values, (size_t)points->space->volume * size);
    for (int i = 0; i < points->count; i++)
        memcpy(value_at(field, destinations[i]), old + (size_t)points->points[i] * size, size);
}

static int move_some_fields(world *world, dice *dice, const set *points, const int *destinations,
                            vs_field **handles) {
    int count = 0;
    for (int tries = 0; tries < MOST_MOVED; tries++) {
        field *moved = choose_field(world, dice, points->space);
        bool unfit = moved == NULL || any_spoilt(moved, points);
        for (int i = 0; i < count && !unfit; i++) unfit = handles[i] == moved->handle;
        if (unfit) continue;
        say(world, " moving %s", moved->entry.name);
        move_values(moved, points, destinations);
        order_also(world->order, moved, points);
        handles[count++] = moved->handle;
    }
    return count;
}

void step_regroup(world *world, dice *dice) {
    partition *current = choose(&world->partitions, dice, can_regroup, NULL);
    if (current == NULL) return;
    const space *root = current->entry.space;
    const set *points = current->parent;
    int pieces = roll_pieces(world, dice);
    field *key = make_indices(world, dice, root, (where){NULL, current},
                              (domain){.box = {1, {0}, {pieces}}});
    field *moved_to = make_field(world, root, number_element(VS_INT64));
    pool_remove(&world->fields, &moved_to->entry);
    partition *made = begin_partition(world, root, points, pieces);
    say(world, "regroup(%s, %s)", current->entry.name, key->entry.name);
    const int *destinations = sort_by_key(made, key);
    order_call(world->order, key, points);
    vs_field *handles[MOST_MOVED];
    int count = move_some_fields(world, dice, points, destinations, handles);
    bool tracked = roll_percent(dice, 50);
    for (int i = 0; tracked && i < points->count; i++)
        store_integer(moved_to->element, value_at(moved_to, points->points[i]),
                      root->box.lo[0] + destinations[i]);
    order_also(world->order, moved_to, points);
    pool_add(&world->fields, &moved_to->entry);
    finish_derived(world, dice, made,
                   vs_regroup(current->handle, key->handle, pieces, handles, count,
                              tracked ? moved_to->handle : NULL),
                   key);
}
