/* Steps in which the launching program itself moves data. */
#include <string.h>

#include "order.h"
#include "steps.h"

/* A field, and a region or a partition of its root. The field is NULL if there is none. */
typedef struct place {
    field *field;
    where where;
} place;

static place choose_place(world *world, dice *dice, int partition_percent) {
    place chosen = {.field = choose_field(world, dice, NULL)};
    if (chosen.field == NULL) return chosen;
    const space *root = chosen.field->entry.space;
    if (roll_percent(dice, partition_percent))
        chosen.where.partition = choose_partition(world, dice, root, 0);
    if (chosen.where.partition == NULL) chosen.where.region = choose_region(world, dice, root);
    if (chosen.where.partition == NULL && chosen.where.region == NULL) chosen.field = NULL;
    return chosen;
}

static void store(field *field, int point, const void *value, bool spoilt) {
    memcpy(value_at(field, point), value, field->element->size);
    field->spoilt[point] = spoilt;
}

void step_fill(world *world, dice *dice) {
    place to = choose_place(world, dice, 50);
    if (to.field == NULL) return;
    uint8_t value[LARGEST_ELEMENT] = {0};
    if (roll_percent(&world->fresh, 80))
        random_value(&world->fresh, to.field->element, VS_NO_OPERATOR, value);
    say(world, "fill %s, %s\n", to.field->entry.name, where_name(to.where));
    for (int piece = 0; piece < where_pieces(to.where); piece++) {
        const set *points = where_points(to.where, piece);
        for (int i = 0; i < points->count; i++) store(to.field, points->points[i], value, false);
        order_call(world->order, to.field, points);
    }
    expect_status(world, "fill",
                  vs_fill(to.field->handle, where_handle(to.where), value, to.field->element->type,
                          to.field->element->size),
                  VS_OK);
}

/* ---- Copy ---- */

static bool can_receive(const void *candidate, const void *source) {
    const field *target = candidate;
    const field *from = source;
    return target->element == from->element &&
           (target->entry.space == from->entry.space || target->entry.space->handle != NULL);
}

/* A partition of the target's root whose pieces are as large as the source's, or NULL. */
static partition *make_same_sizes(world *world, dice *dice, const space *root, where source) {
    for (int piece = 0; piece < where_pieces(source); piece++)
        if (where_points(source, piece)->count > root->volume) return NULL;
    partition *made = begin_partition(world, root, NULL, where_pieces(source));
    say(world, "points");
    for (int piece = 0; piece < made->count; piece++) {
        bool *has = made->pieces[piece].points.has;
        int point = roll_below(dice, root->volume);
        for (int left = where_points(source, piece)->count; left > 0; left--) {
            while (has[point] || roll_percent(dice, 20)) point = (point + 1) % root->volume;
            has[point] = true;
        }
    }
    region whole = {.entry.space = root, .handle = root->handle};
    finish_partition(world, dice, made, list_points(&whole, made));
    return made;
}

static void predict_copy(world *world, field *target, const set *to, const field *source,
                         const set *from) {
    size_t size = source->element->size;
    bool spoilt = any_spoilt(source, from);
    uint8_t *moved = arena_take(from->count, size);
    for (int i = 0; i < from->count; i++)
        memcpy(moved + (size_t)i * size, value_at(source, from->points[i]), size);
    for (int i = 0; i < to->count; i++)
        store(target, to->points[i], moved + (size_t)i * size, spoilt);
    order_call(world->order, source, from);
    order_also(world->order, target, to);
}

void step_copy(world *world, dice *dice) {
    place from = choose_place(world, dice, 50);
    if (from.field == NULL) return;
    place to = {choose(&world->fields, dice, can_receive, from.field), from.where};
    const space *root = to.field->entry.space;
    /* A copy within a field may have to read its target, and then does not mend spoilt points. */
    if (to.field == from.field && memchr(to.field->spoilt, true, (size_t)root->volume)) return;
    partition *made = NULL;
    if (root->handle != NULL && (root != from.field->entry.space || roll_percent(dice, 50))) {
        made = make_same_sizes(world, dice, root, from.where);
        if (made == NULL) return;
        to.where = from.where.partition != NULL ? (where){NULL, made} : (where){made->pieces, NULL};
    }
    say(world, "copy to %s, %s from %s, %s\n", to.field->entry.name, where_name(to.where),
        from.field->entry.name, where_name(from.where));
    for (int piece = 0; piece < where_pieces(from.where); piece++)
        predict_copy(world, to.field, where_points(to.where, piece), from.field,
                     where_points(from.where, piece));
    expect_status(world, "copy",
                  vs_copy(to.field->handle, where_handle(to.where), from.field->handle,
                          where_handle(from.where)),
                  VS_OK);
    if (made != NULL) destroy_partition(world, made);
}

/* ---- Access and evict ---- */

void step_access(world *world, dice *dice) {
    place at = choose_place(world, dice, 0);
    vs_clause_kind privilege = (vs_clause_kind)roll_between(dice, VS_READ, VS_WRITE);
    if (at.field == NULL) return;
    const set *points = &at.where.region->points;
    say(world, "access %s, %s with privilege %d\n", at.field->entry.name, where_name(at.where),
        privilege);
    order_call(world->order, at.field, points);
    vs_view view;
    vs_status status = vs_access(at.field->handle, at.where.region->handle, privilege, &view);
    bool spoilt = privilege != VS_WRITE && any_spoilt(at.field, points);
    for (int i = 0; spoilt && privilege == VS_READ_WRITE && i < points->count; i++)
        at.field->spoilt[points->points[i]] = true; /* as a skipped task would */
    bool delivered = blocked(world, "access", status, spoilt);
    for (int i = 0; delivered && i < points->count; i++) {
        int point = points->points[i];
        uint8_t *value = view_at(view, at.field, point);
        if (privilege != VS_WRITE)
            expect_value(world, "access", at.field, point, value, value_at(at.field, point));
        if (privilege == VS_READ) continue;
        random_value(&world->fresh, at.field->element, VS_NO_OPERATOR, value);
        store(at.field, point, value, false);
    }
    vs_release(at.field->handle);
}

void step_evict(world *world, dice *dice) {
    place at = choose_place(world, dice, 0);
    if (at.field == NULL || any_spoilt(at.field, &at.where.region->points)) return;
    say(world, "evict %s, %s\n", at.field->entry.name, where_name(at.where));
    order_wait(world->order, at.field, &at.where.region->points);
    expect_status(world, "evict", vs_evict(at.field->handle, at.where.region->handle), VS_OK);
}

/* ---- Import and export ---- */

/* A caller's array for a box: dense, or with its axes reversed and gaps between the elements. */
typedef struct array {
    vs_box box;
    int64_t strides[VS_MAX_DIMS];
    bool dense;
    uint8_t *bytes;
} array;

static array make_array(vs_box box, size_t size, bool dense) {
    array made = {.box = box, .dense = dense};
    int64_t step = (int64_t)size * (dense ? 1 : 2);
    for (int i = 0; i < box.dims && box_volume(box) > 0; i++) {
        int axis = dense ? box.dims - 1 - i : i;
        made.strides[axis] = step;
        step *= box.hi[axis] - box.lo[axis];
    }
    made.bytes = arena_take(1, (size_t)step);
    return made;
}

static uint8_t *array_at(const array *array, const space *root, int point) {
    int64_t at[VS_MAX_DIMS] = {0};
    box_point(root->box, point, at);
    int64_t offset = 0;
    for (int axis = 0; axis < array->box.dims; axis++)
        offset += (at[axis] - array->box.lo[axis]) * array->strides[axis];
    return array->bytes + offset;
}

static array roll_array(const world *world, dice *dice, const field *field, int rank) {
    vs_box box = random_box(dice, field->entry.space->box, 1);
    if (roll_percent(dice, 20)) box.hi[0] = box.lo[0];
    say(world, " rank %d ", rank);
    say_box(world, box);
    return make_array(box, field->element->size, roll_percent(dice, 50));
}

void step_import(world *world, dice *dice) {
    field *field = choose_field(world, dice, NULL);
    if (field == NULL) return;
    say(world, "import %s:", field->entry.name);
    order_call(world->order, NULL, NULL);
    array own = {0};
    for (int rank = world->ranks - 1; rank >= 0; rank--) {
        array given = roll_array(world, dice, field, rank);
        set points = set_of_box(field->entry.space, given.box);
        for (int i = 0; i < points.count; i++) {
            uint8_t *value = array_at(&given, points.space, points.points[i]);
            random_value(&world->fresh, field->element, VS_NO_OPERATOR, value);
            store(field, points.points[i], value, false);
        }
        order_also(world->order, field, &points);
        if (rank == world->rank) own = given;
    }
    say(world, "\n");
    vs_status status = vs_import(field->handle, own.box, own.bytes, own.dense ? NULL : own.strides);
    expect_status(world, "import", status, VS_OK);
    if (own.bytes != NULL) own.bytes[0]++; /* the array is the caller's again */
}

static void export_array(world *world, const field *field, const array *own, bool spoilt) {
    vs_status status =
        vs_export(field->handle, own->box, own->bytes, own->dense ? NULL : own->strides);
    if (!blocked(world, "export", status, spoilt)) return;
    set points = set_of_box(field->entry.space, own->box);
    for (int i = 0; i < points.count; i++)
        expect_value(world, "export", field, points.points[i],
                     array_at(own, points.space, points.points[i]),
                     value_at(field, points.points[i]));
}

void step_export(world *world, dice *dice) {
    const field *field = choose_field(world, dice, NULL);
    if (field == NULL) return;
    say(world, "export %s:", field->entry.name);
    order_call(world->order, NULL, NULL);
    array own = {0};
    bool spoilt = false;
    for (int rank = 0; rank < world->ranks; rank++) {
        array given = roll_array(world, dice, field, rank);
        set points = set_of_box(field->entry.space, given.box);
        spoilt |= any_spoilt(field, &points);
        order_also(world->order, field, &points);
        if (rank == world->rank) own = given;
    }
    say(world, "\n");
    export_array(world, field, &own, spoilt);
}

/* The whole field, or some boxes of it that no failure has reached. */
void export_unspoilt(world *world, field *field) {
    enum { TRIES = 8 };
    const space *root = field->entry.space;
    for (int fraction = 0; fraction < TRIES; fraction++) {
        vs_box box = fraction == 0 ? root->box : random_box(&world->fresh, root->box, fraction);
        set points = set_of_box(root, box);
        if (any_spoilt(field, &points)) continue;
        order_call(world->order, field, &points);
        array own = make_array(box, field->element->size, true);
        export_array(world, field, &own, false);
        if (fraction == 0) return;
    }
}
