/* Steps that make and place the partitions that need no data. */
#include <stdio.h>

#include "common/inspect.h"
#include "steps.h"

int roll_pieces(world *world, dice *dice) {
    int other = roll_between(dice, 1, 7);
    return roll_percent(dice, 75) ? world->usual_pieces : other;
}

partition *begin_partition(world *world, const space *space, const set *parent, int pieces) {
    partition *made = NEW(partition, 1);
    *made = (partition){.entry = new_entry(world, 'p', space), .parent = parent, .count = pieces};
    made->pieces = NEW(region, pieces);
    for (int i = 0; i < pieces; i++) {
        region *piece = &made->pieces[i];
        *piece = (region){{.space = space}, NULL, set_begin(space), made, UNKNOWN_RANK};
        snprintf(piece->entry.name, sizeof piece->entry.name, "%.10s[%d]", made->entry.name, i);
    }
    say(world, "%s = ", made->entry.name);
    return made;
}

static partition *begin_from_region(world *world, const char *how, region *parent, int pieces) {
    partition *made = begin_partition(world, parent->entry.space, &parent->points, pieces);
    say(world, "%s(%s)", how, parent->entry.name);
    made->plain = true;
    return made;
}

void inherit_places(partition *made, const partition *source) {

    for (int i = 0; i < made->count; i++) made->pieces[i].rank = source->pieces[i].rank;
}

static void scatter(world *world, dice *dice, partition *partition) {
    if (!world->with[WITH_PLACE]) return;
    int *ranks = NEW(int, partition->count);
    for (int i = 0; i < partition->count; i++)
        ranks[i] = partition->pieces[i].rank = roll_below(dice, world->ranks);
    say(world, "place %s on", partition->entry.name);
    for (int i = 0; i < partition->count && i < 16; i++) say(world, " %d", ranks[i]);
    say(world, "\n");
    expect_status(world, "place", vs_partition_place(partition->handle, ranks), VS_OK);
}

static void judge_cover(partition *made) {
    set covered = set_begin(made->entry.space);
    int total = 0;
    for (int i = 0; i < made->count; i++) {
        const set *points = &made->pieces[i].points;
        for (int j = 0; j < points->count; j++) covered.has[points->points[j]] = true;
        total += points->count;
    }
    covered = set_seal(covered);
    made->disjoint = covered.count == total;
    made->complete = made->parent != NULL && covered.count == made->parent->count;
}

/* Asking is itself a choice: the library may work these out only when it is asked. */
static void check_cover(world *world, const partition *made) {
    if (is_disjoint(made->handle) != made->disjoint)
        mismatch(world, "%s should have disjoint = %d", made->entry.name, made->disjoint);
    if (made->parent != NULL && is_complete(made->handle) != made->complete)
        mismatch(world, "%s should have complete = %d", made->entry.name, made->complete);
}

/* Takes the pieces' flags, clips them to the parent, and compares them with the library's. */
void finish_partition(world *world, dice *dice, partition *made, vs_partition *handle) {
    made->handle = handle;
    if (handle == NULL || vs_partition_pieces(handle) != made->count)
        mismatch(world, "%s has not %d pieces: %s", made->entry.name, made->count,
                 vs_error_message(world->runtime));
    for (int i = 0; i < made->count; i++) {
        region *piece = &made->pieces[i];
        for (int point = 0; made->parent != NULL && point < made->entry.space->volume; point++)
            piece->points.has[point] &= made->parent->has[point];
        piece->points = set_seal((set){.space = made->entry.space, .has = piece->points.has});
        piece->handle = vs_piece(handle, i);
        say(world, "%s", i < 8 ? " " : ".");
        if (i < 8) say_set(world, &piece->points);
        check_region(world, piece);
    }
    say(world, "\n");
    judge_cover(made);
    if (roll_percent(dice, 30)) check_cover(world, made);
    if (roll_percent(dice, 50)) scatter(world, dice, made);
    pool_add(&world->partitions, &made->entry);
}

/* Which of `parts` runs of `total` items, the longer first, holds `item`. */
static int run_holding(int item, int total, int parts) {
    int length = total / parts;
    int in_longer = (total % parts) * (length + 1);
    return item < in_longer ? item / (length + 1) : total % parts + (item - in_longer) / length;
}

static void make_equal(world *world, dice *dice, region *parent) {
    partition *made = begin_from_region(world, "equal", parent, roll_pieces(world, dice));
    const set *points = &parent->points;
    for (int i = 0; i < points->count; i++)
        made->pieces[run_holding(i, points->count, made->count)].points.has[points->points[i]] = 1;
    finish_partition(world, dice, made, vs_partition_equal(parent->handle, made->count));
}

static void make_tiles(world *world, dice *dice, region *parent) {
    partition *made = begin_from_region(world, "tiles", parent, roll_pieces(world, dice));
    vs_box bounds = set_bounds(&parent->points);
    int64_t counts[VS_MAX_DIMS] = {1, 1, 1};
    for (int left = made->count, factor = 2; left > 1; factor++)
        for (; left % factor == 0; left /= factor) counts[roll_below(dice, bounds.dims)] *= factor;
    for (int i = 0; i < parent->points.count; i++) {
        int64_t at[VS_MAX_DIMS] = {0};
        box_point(parent->entry.space->box, parent->points.points[i], at);
        int tile = 0;
        for (int axis = 0; axis < bounds.dims; axis++)
            tile = tile * (int)counts[axis] + run_holding((int)(at[axis] - bounds.lo[axis]),
                                                          (int)(bounds.hi[axis] - bounds.lo[axis]),
                                                          (int)counts[axis]);
        made->pieces[tile].points.has[parent->points.points[i]] = true;
    }
    finish_partition(world, dice, made, vs_partition_tiles(parent->handle, counts));
}

static void make_boxes(world *world, dice *dice, region *parent) {
    partition *made = begin_from_region(world, "boxes", parent, roll_pieces(world, dice));
    const space *root = parent->entry.space;
    int fraction = made->count < 16 ? 1 : root->box.dims == 1 ? 100 : 6;
    vs_box *boxes = NEW(vs_box, made->count);
    for (int i = 0; i < made->count; i++) {
        boxes[i] = careless_box(dice, root->box, fraction);
        made->pieces[i].points = set_of_box(root, boxes[i]);
    }
    finish_partition(world, dice, made, vs_partition_boxes(parent->handle, boxes, made->count));
}

static void copy_flags(region *piece, const set *source) {
    for (int i = 0; i < source->count; i++) piece->points.has[source->points[i]] = true;
}

static void make_of_regions(world *world, dice *dice, region *parent) {
    partition *made = begin_from_region(world, "regions", parent, roll_between(dice, 1, 4));
    vs_region **handles = NEW(vs_region *, made->count);
    for (int i = 0; i < made->count; i++) {
        const region *source = choose_region(world, dice, parent->entry.space);
        if (source == NULL) source = parent;
        handles[i] = source->handle;
        copy_flags(&made->pieces[i], &source->points);
    }
    finish_partition(world, dice, made, partition_of(parent->handle, handles, made->count));
}

/* The library's partition with the points that are flagged in `made`, listed backwards. */
vs_partition *list_points(region *parent, const partition *made) {
    const space *root = parent->entry.space;
    numbers points = {0};
    int64_t *starts = NEW(int64_t, made->count + 1);
    for (int i = 0; i < made->count; i++) {
        for (int point = root->volume - 1; point >= 0; point--)
            if (made->pieces[i].points.has[point]) numbers_add(&points, point);
        starts[i + 1] = points.count;
    }
    int64_t *list = NEW(int64_t, points.count * root->box.dims);
    for (int i = 0; i < points.count; i++)
        box_point(root->box, points.items[i], list + (ptrdiff_t)i * root->box.dims);
    return vs_partition_points(parent->handle, list, starts, made->count);
}

/* Deals each point to `copies` random pieces: once is disjoint and complete, more is aliased. */
static void make_dealt(world *world, dice *dice, region *parent) {
    partition *made = begin_from_region(world, "points", parent, roll_pieces(world, dice));
    int copies = roll_between(dice, 1, 2);
    int percent = roll_percent(dice, 50) ? 100 : 50;
    int volume = parent->entry.space->volume;
    for (int i = 0; i < copies * volume; i++)
        if (roll_percent(dice, percent))
            made->pieces[roll_below(dice, made->count)].points.has[i % volume] = true;
    finish_partition(world, dice, made, list_points(parent, made));
}

static void make_within(world *world, dice *dice, region *parent) {
    const partition *source = choose_partition(world, dice, parent->entry.space, 0);
    if (source == NULL) return;
    partition *made = begin_from_region(world, "within", parent, source->count);
    say(world, " from %s", source->entry.name);
    for (int i = 0; i < made->count; i++) copy_flags(&made->pieces[i], &source->pieces[i].points);
    inherit_places(made, source);
    made->plain = false;
    finish_partition(world, dice, made, vs_partition_within(parent->handle, source->handle));
}

static void flag_neighbours(set *grown, int point, int radius) {
    vs_box root = grown->space->box;
    vs_box near = root;
    int64_t at[VS_MAX_DIMS] = {0};
    box_point(root, point, at);
    for (int axis = 0; axis < root.dims; axis++) {
        near.lo[axis] = at[axis] - radius;
        near.hi[axis] = at[axis] + radius + 1;
    }
    for (int i = 0, volume = box_volume(near); i < volume; i++) {
        box_point(near, i, at);
        if (box_has(root, at)) grown->has[box_number(root, at)] = true;
    }
}

static void make_grown(world *world, dice *dice, const partition *source) {
    int radius = roll_percent(dice, 70) ? 1 : roll_between(dice, 0, 2);
    if (source->parent == NULL) return;
    partition *made = begin_partition(world, source->entry.space, source->parent, source->count);
    say(world, "grow(%s, %d)", source->entry.name, radius);
    for (int i = 0; i < made->count; i++)
        for (int j = 0; j < source->pieces[i].points.count; j++)
            flag_neighbours(&made->pieces[i].points, source->pieces[i].points.points[j], radius);
    inherit_places(made, source);
    finish_partition(world, dice, made, vs_partition_grow(source->handle, radius));
}

static void make_picked(world *world, dice *dice, const partition *source) {
    bool rotated = roll_percent(dice, 50);
    int pieces = roll_percent(dice, 5) ? 0 : roll_pieces(world, dice);
    if (source->count == 0) return;
    partition *made = begin_partition(world, source->entry.space, source->parent, pieces);
    say(world, "pick(%s)", source->entry.name);
    made->picked = true;

    int64_t *picks = NEW(int64_t, pieces);
    for (int i = 0; i < pieces; i++) {
        picks[i] = rotated ? (i + 1) % source->count : roll_below(dice, source->count);
        copy_flags(&made->pieces[i], &source->pieces[picks[i]].points);
        made->pieces[i].rank = source->pieces[picks[i]].rank;
    }
    finish_partition(world, dice, made, vs_partition_pick(source->handle, picks, pieces));
}

static void make_combined(world *world, dice *dice, const partition *a) {
    static vs_partition *(*const calls[ALGEBRA_COUNT])(vs_partition *, vs_partition *) = {
        vs_partition_union, vs_partition_intersection, vs_partition_difference};
    const partition *b = choose_partition(world, dice, a->entry.space, a->count);
    algebra how = (algebra)roll_below(dice, ALGEBRA_COUNT);
    if (a->count == 0) return;
    const set *parent = a->parent == b->parent ? a->parent : NULL;
    partition *made = begin_partition(world, a->entry.space, parent, a->count);
    say(world, "%s %c %s", a->entry.name, "|&-"[how], b -> entry.name);
    for (int i = 0; i < made->count; i++)
        made->pieces[i].points = set_combine(how, &a->pieces[i].points, &b->pieces[i].points);
    inherit_places(made, a);

    finish_partition(world, dice, made, calls[how](a->handle, b->handle));
}

void step_equal_partition(world *world, dice *dice) {
    region *parent = choose_region(world, dice, NULL);
    if (parent != NULL) (roll_percent(dice, 50) ? make_equal : make_tiles)(world, dice, parent);
}

void step_partition(world *world, dice *dice) {
    static void (*const of_region[])(struct world *, struct dice *, region *) = {
        make_equal, make_tiles, make_boxes, make_dealt, make_dealt, make_of_regions, make_within};
    static void (*const of_partition[])(struct world *, struct dice *, const partition *) = {
        make_grown, make_grown, make_picked, make_combined};
    region *parent = choose_region(world, dice, NULL);
    const partition *source = choose_partition(world, dice, NULL, 0);
    if (roll_percent(dice, 60)) {
        int way = roll_below(dice, sizeof of_region / sizeof *of_region);
        if (parent != NULL) of_region[way](world, dice, parent);
    } else {
        int way = roll_below(dice, sizeof of_partition / sizeof *of_partition);
        if (source != NULL) of_partition[way](world, dice, source);
    }
}

void step_place(world *world, dice *dice) {
    partition *partition = choose_partition(world, dice, NULL, 0);
    if (partition != NULL) scatter(world, dice, partition);
}
