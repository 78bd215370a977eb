#include "world.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void mismatch(world *world, const char *format, ...) {
    if (atomic_exchange_explicit(&world->wrong, true, memory_order_relaxed)) return;
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    fprintf(stderr, "WRONG on rank %d of %d: %s\n", world->rank, world->ranks, text);
}

void expect_status(world *world, const char *call, vs_status status, vs_status expected) {
    if (status != expected)
        mismatch(world, "%s gave status %d, not %d: %s", call, status, expected,
                 vs_error_message(world->runtime));
}

static uint64_t leading_bits(const field *field, const void *value) {
    uint64_t bits = 0;
    memcpy(&bits, value, field->element->size < sizeof bits ? field->element->size : sizeof bits);
    return bits;
}

void expect_value(world *world, const char *reader, const field *field, int point,
                  const void *value, const void *expected) {
    if (memcmp(value, expected, field->element->size) == 0) return;
    int64_t at[VS_MAX_DIMS] = {0};
    box_point(field->entry.space->box, point, at);
    mismatch(world,
             "%s finds %#" PRIx64 ", not %#" PRIx64 ", in %s at (%" PRId64 ", %" PRId64 ", %" PRId64
             ")",
             reader, leading_bits(field, value), leading_bits(field, expected), field->entry.name,
             at[0], at[1], at[2]);
}

bool blocked(world *world, const char *call, vs_status status, bool spoilt) {
    expect_status(world, call, status, spoilt ? VS_ERROR_TASK : VS_OK);
    world->ended |= spoilt;
    return status == VS_OK && !spoilt;
}

void say(const world *world, const char *format, ...) {
    if (!world->printing) return;
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
    fflush(stdout);
}

void say_box(const world *world, vs_box box) {
    for (int axis = 0; axis < box.dims; axis++)
        say(world, "%s[%" PRId64 ",%" PRId64 ")", axis > 0 ? "x" : "", box.lo[axis], box.hi[axis]);
}

/* As one box if it is one, or else as runs along the last axis. */
void say_set(const world *world, const set *points) {
    enum { MOST_RUNS = 12 };
    if (!world->printing) return;
    vs_box bounds = set_bounds(points);
    int last = bounds.dims - 1;
    int i = box_volume(bounds) == points->count ? points->count : 0;
    say(world, "{");
    if (i > 0) say_box(world, bounds);
    for (int runs = 0; i < points->count && runs < MOST_RUNS; runs++) {
        int64_t at[VS_MAX_DIMS] = {0};
        box_point(points->space->box, points->points[i], at);
        int64_t end = at[last] + 1;
        for (i++; i < points->count && points->points[i] == points->points[i - 1] + 1 &&
                  end < points->space->box.hi[last];
             i++)
            end++;
        say(world, "%s", runs > 0 ? " " : "");
        for (int axis = 0; axis < last; axis++) say(world, "%" PRId64 ",", at[axis]);
        say(world, "[%" PRId64 ",%" PRId64 ")", at[last], end);
    }
    say(world, "%s}", i < points->count ? " ..." : "");
}

entry new_entry(world *world, char letter, const space *space) {
    entry made = {.tag = scramble(world->next_tag++, 2), .space = space};
    snprintf(made.name, sizeof made.name, "%c%d", letter, ++world->names);
    return made;
}

bool pool_full(const pool *pool) { return pool->count == POOL_CAPACITY; }

void pool_add(pool *pool, entry *entry) {
    if (!pool_full(pool)) pool->entries[pool->count++] = entry;
}

void pool_remove(pool *pool, const entry *entry) {
    int kept = 0;
    for (int i = 0; i < pool->count; i++)
        if (pool->entries[i] != entry) pool->entries[kept++] = pool->entries[i];
    pool->count = kept;
}

void *choose(const pool *pool, dice *dice, filter suits, const void *context) {
    uint64_t salt = roll_bits(dice);
    entry *best = NULL;
    for (int i = 0; i < pool->count; i++) {
        entry *candidate = pool->entries[i];
        if (best != NULL && scramble(salt, candidate->tag) < scramble(salt, best->tag)) continue;
        if (suits(candidate, context)) best = candidate;
    }
    return best;
}

static bool is_in_space(const void *candidate, const void *space) {
    return space == NULL || ((const entry *)candidate)->space == space;
}

static bool is_like_partition(const void *candidate, const void *pattern) {
    const partition *wanted = pattern;
    return is_in_space(candidate, wanted->entry.space) &&
           (wanted->count == 0 || wanted->count == ((const partition *)candidate)->count);
}

partition *choose_partition(world *world, dice *dice, const space *space, int pieces) {
    partition pattern = {.entry.space = space, .count = pieces};
    return choose(&world->partitions, dice, is_like_partition, &pattern);
}

region *choose_region(world *world, dice *dice, const space *space) {
    region *whole = choose(&world->regions, dice, is_in_space, space);
    partition *cut = choose_partition(world, dice, space, 0);
    int piece = roll_below(dice, cut != NULL ? cut->count : 0);
    return roll_percent(dice, 35) && cut != NULL && cut->count > 0 ? &cut->pieces[piece] : whole;
}

field *choose_field(world *world, dice *dice, const space *space) {
    return choose(&world->fields, dice, is_in_space, space);
}

vs_where where_handle(where where) {
    return where.partition != NULL ? vs_in_pieces(where.partition->handle)
                                   : vs_in_region(where.region->handle);
}

const char *where_name(where where) {
    return where.partition != NULL ? where.partition->entry.name : where.region->entry.name;
}

int where_pieces(where where) { return where.partition != NULL ? where.partition->count : 1; }

const set *where_points(where where, int piece) {
    return where.partition != NULL ? &where.partition->pieces[piece].points : &where.region->points;
}

void create_operators(world *world) {
    uint8_t identity[LARGEST_ELEMENT];
    memset(identity, STIR_IDENTITY, sizeof identity);
    for (int kind = 0; kind < ELEMENT_KINDS; kind++)
        for (int op = STIR; op < OPERATOR_END && elements[kind].stir != NULL; op++)
            world->stirs[kind][op - STIR] =
                vs_operator_create(world->runtime, operator_names[op], elements[kind].size,
                                   identity, elements[kind].stir);
}

vs_operator operator_handle(const world *world, const element *element, int op) {
    return op < STIR ? op : world->stirs[element - elements][op - STIR];
}

uint8_t *value_at(const field *field, int point) {
    return field->values + (size_t)point * field->element->size;
}

bool any_spoilt(const field *field, const set *points) {
    for (int i = 0; i < points->count; i++)
        if (field->spoilt[points->points[i]]) return true;
    return false;
}

uint8_t *view_at(vs_view view, const field *field, int point) {
    int64_t at[VS_MAX_DIMS] = {0};
    box_point(field->entry.space->box, point, at);
    int64_t index = 0;
    for (int axis = 0; axis < view.box.dims; axis++)
        index += (at[axis] - view.box.lo[axis]) * view.stride[axis];
    return (uint8_t *)view.data + index * (int64_t)field->element->size;
}
