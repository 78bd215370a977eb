/* Calls that move values. Those that a loop would repeat are timed after some rounds of it. */
#include "trial.h"

#include <stdlib.h>
#include <string.h>

enum { WARM_ROUNDS = 3, STRIDE = 3 };

static const double filling = 1.5;

static void finish_plain(trial *t, const double *values, int64_t step) {
    stop(t);
    answer_with(t, values, step);
}

static vs_field *real_field(trial *t) { return field_of(t, VS_DOUBLE, sizeof(double), reals(t)); }

/* ---- Fill and copy: of everything, or of a random half of the points ---- */

static vs_partition *places(trial *t) {
    vs_partition *pieces = vs_partition_equal(t->root, PIECES);
    if (!t->scattered) return pieces;
    int64_t count, *listed = chosen_points(t, 1, &count);
    return vs_partition_within(vs_region_points(t->root, listed, count), pieces);
}

static void fill(trial *t) {
    vs_field *field = real_field(t);
    vs_partition *where = places(t);
    for (int round = 0; round <= WARM_ROUNDS; round++) {
        if (round == WARM_ROUNDS) start(t);
        VS_FILL(field, where, filling);
    }
    finish_field(t, field);
}

static void plain_fill(trial *t) {
    double *values = reals(t);
    int64_t count = t->points, *listed = t->scattered ? chosen_points(t, 1, &count) : NULL;
    for (int round = 0; round <= WARM_ROUNDS; round++) {
        start(t);
        if (listed)
            for (int64_t i = 0; i < count; i++) values[listed[i]] = filling;
        else
            for (int64_t i = 0; i < count; i++) values[i] = filling;
    }
    finish_plain(t, values, 1);
}

static void copy_at(trial *t, vs_partition *where) {
    vs_field *source = real_field(t), *target = vs_field_create(t->root, "target", VS_DOUBLE);
    for (int round = 0; round <= WARM_ROUNDS; round++) {
        if (round == WARM_ROUNDS) start(t);
        VS_COPY(target, where, source, where);
    }
    finish_field(t, target);
}

static void copy(trial *t) { copy_at(t, places(t)); }

static void copy_interior(trial *t) {
    vs_region *interior = vs_region_box(t->root, vs_box2(0, t->points / ROW, 1, ROW - 1));
    copy_at(t, vs_partition_tiles(interior, (int64_t[]){PIECES, 1}));
}

static void plain_copy_interior(trial *t) {
    double *source = reals(t), *target = array_of(t, t->points, sizeof *target);
    for (int round = 0; round <= WARM_ROUNDS; round++) {
        start(t);
        for (int64_t first = 1; first < t->points; first += ROW)
            memcpy(target + first, source + first, (ROW - 2) * sizeof *target);
    }
    finish_plain(t, target, 1);
}

static void plain_copy(trial *t) {
    double *source = reals(t), *target = array_of(t, t->points, sizeof *target);
    int64_t count = t->points, *listed = t->scattered ? chosen_points(t, 1, &count) : NULL;
    for (int round = 0; round <= WARM_ROUNDS; round++) {
        start(t);
        if (listed)
            for (int64_t i = 0; i < count; i++) target[listed[i]] = source[listed[i]];
        else
            memcpy(target, source, (size_t)count * sizeof *target);
    }
    finish_plain(t, target, 1);
}

/* The price of a scattered partition's first use: finding what lies where, and moving it. */
static void first_use(trial *t) {
    vs_field *field = real_field(t);
    vs_partition *own = vs_partition_equal(t->root, PIECES), *other = colouring(t, 1);
    VS_FILL(field, own, filling);
    start(t);
    VS_FILL(field, other, filling);
    VS_FILL(field, own, filling);
    finish_field(t, field);
}

/* ---- Import and export: of a dense array, or of one member of an array of structures ---- */

static int64_t step_of(const trial *t) { return t->scattered ? STRIDE : 1; }

static double *outside_array(trial *t) {
    double *array = array_of(t, t->points * step_of(t), sizeof *array);
    for (int64_t i = 0; i < t->points * step_of(t); i++) array[i] = (double)(i % 77);
    return array;
}

/* Returns the array. */
static double *transfer(trial *t, vs_field *field, bool inwards) {
    double *array = outside_array(t);
    int64_t first, stride = step_of(t) * (int64_t)sizeof *array;
    vs_box share = own_share(t, &first);
    for (int round = 0; round <= WARM_ROUNDS; round++) {
        start(t);
        if (inwards)
            vs_import(field, share, array + first * step_of(t), &stride);
        else
            vs_export(field, share, array + first * step_of(t), &stride);
    }
    return array;
}

static void import(trial *t) {
    vs_field *field = real_field(t);
    transfer(t, field, true);
    finish_field(t, field);
}

static void plain_import(trial *t) {
    double *values = reals(t), *array = outside_array(t);
    for (int round = 0; round <= WARM_ROUNDS; round++) {
        start(t);
        if (t->scattered)
            for (int64_t i = 0, count = t->points; i < count; i++) values[i] = array[i * STRIDE];
        else
            memcpy(values, array, (size_t)t->points * sizeof *array);
    }
    finish_plain(t, values, 1);
}

static void export(trial *t) {
    vs_field *field = real_field(t);
    double *array = transfer(t, field, false);
    stop(t);
    int64_t stride = step_of(t) * (int64_t)sizeof *array;
    if (t->first && vs_ranks(t->runtime) > 1)
        vs_export(field, vs_box1(0, t->points), array, &stride);
    answer_with(t, array, step_of(t));
}

static void plain_export(trial *t) {
    double *values = reals(t), *array = outside_array(t);
    for (int round = 0; round <= WARM_ROUNDS; round++) {
        start(t);
        if (t->scattered)
            for (int64_t i = 0, count = t->points; i < count; i++) array[i * STRIDE] = values[i];
        else
            memcpy(array, values, (size_t)t->points * sizeof *array);
    }
    finish_plain(t, array, step_of(t));
}

/* ---- Regrouping a key and one more field ---- */

static void regroup(trial *t) {
    vs_field *fields[] = {field_of(t, VS_INT64, sizeof(int64_t), colours(t, 1)), real_field(t)};
    vs_partition *current = vs_partition_equal(t->root, PIECES);
    start(t);
    vs_regroup(current, fields[0], PIECES, fields, 2, NULL);
    finish_field(t, fields[1]);
}

static void plain_regroup(trial *t) {
    int64_t *keys = colours(t, 1), count = t->points, starts[PIECES + 1] = {0}, next[PIECES];
    double *values = reals(t);
    start(t);
    double *sorted = fresh(count, sizeof *sorted);
    for (int64_t i = 0; i < count; i++) starts[keys[i] + 1]++;
    for (int key = 0; key < PIECES; key++) starts[key + 1] += next[key] = starts[key];
    for (int64_t i = 0; i < count; i++) sorted[next[keys[i]]++] = values[i];
    memcpy(values, sorted, (size_t)count * sizeof *values);
    for (int key = 0; key < PIECES; key++)
        for (int64_t i = starts[key]; i < starts[key + 1]; i++) keys[i] = key;
    free(sorted);
    finish_plain(t, values, 1);
}

/* ---- The program's own hands on a field ---- */

static void access_and_evict(trial *t) {
    vs_field *field = real_field(t);
    vs_view view;
    start(t);
    vs_wait_for(field, t->root);
    vs_access(field, t->root, VS_READ, &view);
    vs_release(field);
    vs_evict(field, t->root);
    finish_field(t, field);
}

const call data_calls[] = {
    {"fill", EITHER | CENTRAL, fill, plain_fill},
    {"copy", EITHER | CENTRAL, copy, plain_copy},
    {"copy-2d", REGULAR | GRID, copy_interior, plain_copy_interior},
    {"first-use", EITHER | SLOW | CENTRAL, first_use, NULL},
    {"import", EITHER | CENTRAL, import, plain_import},
    {"export", EITHER, export, plain_export},
    {"regroup", EITHER | CENTRAL, regroup, plain_regroup},
    {"access-evict", REGULAR, access_and_evict, NULL},
    {0},
};
