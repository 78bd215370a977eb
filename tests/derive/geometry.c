/* Sets, their order and the spatial index, against brute force. */
#include "bitmap.h"
#include "geometry/index.h"
#include "geometry/offsets.h"
#include "geometry/order.h"
#include "geometry/pile.h"
#include "geometry/sort.h"

#include <cmocka.h>

enum { SEEDS = 900, MOST_SETS = 40 };

static vs_heap heap;
static vs_geometry geometry;
static vs_box frame;

typedef struct sample {
    bitmap points;
    vs_set *set;
} sample;

/* By single unions, so that it does not depend on the bulk ways to make a set. */
static vs_set *point_by_point(const bitmap *points, int first, int last) {
    if (last - first > 1)
        return vs__set_unite(&geometry, point_by_point(points, first, (first + last) / 2),
                             point_by_point(points, (first + last) / 2, last));
    if (!points->has[first]) return NULL;
    vs_box box = {.dims = frame.dims};
    point_in(frame, first, box.lo);
    for (int axis = 0; axis < frame.dims; axis++) box.hi[axis] = box.lo[axis] + 1;
    return vs__set_box(&geometry, box);
}

/* Equal sets are one object, so this also proves that each has only one form. */
static void expect_set(const vs_set *set, bitmap points) {
    assert_true(set_is(frame, set, &points));
    assert_ptr_equal(set, point_by_point(&points, 0, volume_of(frame)));
}

static sample draw_sample(void) {
    sample drawn = {.points = draw_bitmap(frame)};
    drawn.set = point_by_point(&drawn.points, 0, volume_of(frame));
    return drawn;
}

static void algebra(void) {
    sample a = draw_sample(), b = draw_sample();
    bitmap both = combined(BOTH, &a.points, &b.points);
    expect_set(vs__set_intersect(&geometry, a.set, b.set), both);
    expect_set(vs__set_subtract(&geometry, a.set, b.set),
               combined(FIRST_ONLY, &a.points, &b.points));
    expect_set(vs__set_unite(&geometry, a.set, b.set), combined(EITHER, &a.points, &b.points));
    assert_int_equal(vs__sets_meet(&geometry, a.set, b.set), count_of(&both) > 0);
    assert_int_equal(vs__set_covers(&geometry, a.set, b.set),
                     count_of(&both) == count_of(&b.points));

    int64_t radius = draw(8) ? draw(4) : INT64_MAX;
    expect_set(vs__set_dilate(&geometry, a.set, radius, vs__set_box(&geometry, frame)),
               dilated(frame, &a.points, radius));
}

static void unions_of_many(void) {
    vs_set *sets[12];
    bitmap all = {{false}};
    size_t count = (size_t)draw(13);
    for (size_t i = 0; i < count; i++) {
        sample some = draw_sample(), others = draw_sample();
        bitmap both = combined(BOTH, &some.points, &others.points);
        sets[i] = vs__set_intersect(&geometry, some.set, others.set);
        all = combined(EITHER, &all, &both);
    }
    expect_set(vs__set_merge(&geometry, sets, count), all);
    expect_set(vs__set_unite_all(&geometry, sets, count), all);
}

static void loose_boxes(void) {
    vs_range ranges[2 * MOST_SETS * VS_MAX_DIMS], *next = ranges;
    bitmap all = {{false}};
    size_t count = (size_t)draw(2 * MOST_SETS);
    int64_t longest = draw(2) ? 2 : MOST_POINTS;
    for (size_t i = 0; i < count; i++) {
        vs_box box = draw_box(frame);
        for (int axis = 0; axis < frame.dims; axis++, next++) {
            next->lo = VS_MOST(box.lo[axis], frame.lo[axis]);
            next->hi = VS_LEAST(VS_LEAST(box.hi[axis], frame.hi[axis]), next->lo + longest);
        }
        bitmap points = bitmap_of_box(frame, vs__box_of(next - frame.dims, frame.dims));
        all = combined(EITHER, &all, &points);
    }
    expect_set(vs__set_from_boxes(&geometry, frame.dims, ranges, count), all);
}

static void loose_points(void) {
    int64_t offsets[MOST_POINTS], point[VS_MAX_DIMS];
    bitmap all = {{false}};
    size_t count = (size_t)draw(draw(2) ? MOST_POINTS : 5);
    for (size_t i = 0; i < count; i++) {
        offsets[i] = draw(volume_of(frame));
        all.has[offsets[i]] = true;
        vs__point_of(&frame, offsets[i], point);
        assert_int_equal(vs__offset_of(&frame, point), offsets[i]);
    }
    if (draw(4) == 0) vs__sort_integers(&heap, offsets, count);
    vs_pile pile = {
        .heap = &heap, .limit = draw(2) ? volume_of(frame) : VS_MAX_POINTS, .expected = count};
    for (size_t done = 0, batch; done < count; done += batch) {
        batch = 1 + (size_t)draw(draw(2) ? (int64_t)(count - done) : 1);
        vs__pile_add(&pile, offsets + done, batch);
    }
    vs_ranges runs = vs__pile_runs(&pile);
    expect_set(vs__set_take_offsets(&geometry, &frame, &runs), all);
}

static void rows_and_positions(void) {
    sample a = draw_sample();
    int64_t listed[MOST_POINTS * VS_MAX_DIMS], point[VS_MAX_DIMS], *next = listed;
    int count = list_points(frame, &a.points, listed);
    vs_rows row = vs__rows(a.set);
    while (vs__next_row(&row)) {
        assert_memory_equal(row.start, next, (size_t)frame.dims * sizeof *next);
        next += row.length * frame.dims;
        assert_int_equal(next[-1], row.start[frame.dims - 1] + row.length - 1);
    }
    assert_ptr_equal(next, listed + count * frame.dims);
    assert_false(vs__next_row(&row));

    for (int i = 0, position = 0; a.set && i < volume_of(frame); position += a.points.has[i++]) {
        point_in(frame, i, point);
        assert_int_equal(vs__set_contains(a.set, point), a.points.has[i]);
        assert_int_equal(vs__set_position(&geometry, a.set, point), position);
    }
}

static void slices_and_parts(void) {
    sample whole = draw_sample(), other = draw_sample();
    int64_t first = draw(count_of(&whole.points) + 1);
    int64_t last = first + draw(count_of(&whole.points) - first + 1);
    expect_set(vs__set_slice(&geometry, whole.set, first, last),
               sliced(&whole.points, first, last));

    bitmap positions = {{false}};
    for (int i = 0, position = 0; i < MOST_POINTS; i++)
        if (whole.points.has[i]) positions.has[position++] = other.points.has[i];
    vs_set *part = vs__set_intersect(&geometry, whole.set, other.set);
    assert_true(
        set_is(vs_box1(0, MOST_POINTS), vs__set_positions(&geometry, part, whole.set), &positions));
}

static void index_finds_all_that_meet(void) {
    vs_set *sets[MOST_SETS], *wanted = draw_sample().set, *all = vs__set_box(&geometry, frame);
    vs_index index = {0};
    vs_integers found = {0};
    int64_t count = draw(MOST_SETS);
    for (int64_t i = 0; i < count; i++) {
        sets[i] = vs__set_intersect(&geometry, all, vs__set_box(&geometry, draw_box(frame)));
        if (draw(8) == 0) sets[i] = draw_sample().set;
        vs__index_add(&heap, &index, sets[i], i, draw(4) == 0);
        if (i == count / 2) vs__index_search(&heap, &index, all, &found);
    }
    found.count = 0;
    vs__index_search(&heap, &index, wanted, &found);
    bool reported[MOST_SETS] = {false};
    VS_EACH (int64_t, number, found) reported[*number] = true;
    for (int64_t i = 0; i < count; i++)
        assert_true(reported[i] || !vs__sets_meet(&geometry, sets[i], wanted));
}

static void sorts_are_stable(void) {
    enum { MOST = 3000 };
    static int64_t records[MOST * 4];
    size_t count = (size_t)draw(draw(2) ? MOST : 40), words = 2 + (size_t)draw(3);
    int64_t spread = INT64_C(1) << draw(63), sum = 0;
    for (size_t i = 0; i < count; i++) {
        records[i * words] = (draw(spread) - spread / 2) * 4;
        records[i * words + words - 1] = (int64_t)i;
        sum ^= (int64_t)vs__hash(records + i * words, words * sizeof *records);
    }
    vs__sort_records(&heap, records, count, words * sizeof *records);
    for (const int64_t *record = records; record < records + count * words; record += words) {
        sum ^= (int64_t)vs__hash(record, words * sizeof *records);
        if (record == records) continue;
        const int64_t *previous = record - words;
        assert_true(*previous < *record ||
                    (*previous == *record && record[-1] < record[words - 1]));
    }
    assert_int_equal(sum, 0);
}

static void collection_keeps_what_is_retained(void) {
    sample kept = draw_sample(), lost = draw_sample();
    vs__set_retain(kept.set);
    vs__set_subtract(&geometry, kept.set, lost.set);
    vs__geometry_collect(&geometry);
    vs__geometry_collect(&geometry);
    assert_int_equal(geometry.sets.count, kept.set != NULL);
    expect_set(kept.set, kept.points);
}

static void for_each_seed(void **state) {
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        geometry = (vs_geometry){.heap = &heap};
        seed_draws(seed);
        frame = draw_frame(1 + (int)(seed % VS_MAX_DIMS));
        (*(void (**)(void)) * state)();
        vs__heap_clear(&heap);
    }
}

#define SEEDED(function)                                                                           \
    {                                                                                              \
#function, for_each_seed, NULL, NULL, &(void (*)(void)) { function }                       \
    }

int main(void) {
    const struct CMUnitTest tests[] = {
        SEEDED(algebra),
        SEEDED(unions_of_many),
        SEEDED(loose_boxes),
        SEEDED(loose_points),
        SEEDED(rows_and_positions),
        SEEDED(slices_and_parts),
        SEEDED(index_finds_all_that_meet),
        SEEDED(sorts_are_stable),
        SEEDED(collection_keeps_what_is_retained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
