/* 1-D sets long enough to keep their vectors and to be given bitmaps, against brute force. */
#include "bitmap.h"
#include "common/assertions.h"

enum { SEEDS = 24, SETS = 5, LONGEST = 300000 };

static vs_heap heap;
static vs_geometry geometry;
static vs_range frame;

typedef struct sample {
    bool has[LONGEST];
    vs_set *set;
} sample;

/* Runs and gaps of some typical length, in a part of the frame. */
static void draw_sample(sample *drawn) {
    int64_t length = frame.hi - frame.lo, end = length - draw(2) * draw(length / 3);
    int64_t run = draw(4) ? 1 + draw(3) : 200, gap = draw(2) ? 2 : 1 + draw(150);
    vs_ranges runs = {0};
    memset(drawn->has, 0, sizeof drawn->has);
    for (int64_t at = draw(2) * draw(length / 3); at < end; at += 1 + draw(gap)) {
        int64_t wanted = at + 1 + draw(draw(500) ? run : 300), stop = VS_LEAST(wanted, end);
        VS_PUSH(&heap, runs, (vs_range){frame.lo + at, frame.lo + stop});
        while (at < stop) drawn->has[at++] = true;
    }
    drawn->set = vs__set_take_bands(&geometry, 1, &runs);
    assert_null(runs.items);
}

static void expect_set(const vs_set *set, const bool *has) {
    static bool found[LONGEST];
    size_t length = (size_t)(frame.hi - frame.lo);
    assert_true(vs__set_valid(set));
    memset(found, 0, length);
    for (size_t i = 0; set && i < set->count; i++)
        for (int64_t at = set->ranges[i].lo; at < set->ranges[i].hi; at++)
            found[at - frame.lo] = true;
    assert_int_equal(memcmp(found, has, length), 0);
}

static void combine_all(const sample *samples) {
    static bool both[LONGEST], first_only[LONGEST], any[LONGEST];
    vs_set *sets[SETS];
    memset(any, 0, sizeof any);
    for (const sample *a = samples; a < samples + SETS; a++) {
        for (const sample *b = samples; b < samples + SETS; b++) {
            for (int64_t i = 0; i < frame.hi - frame.lo; i++) {
                both[i] = a->has[i] & b->has[i];
                first_only[i] = a->has[i] > b->has[i];
                any[i] |= both[i];
            }
            expect_set(vs__set_intersect(&geometry, a->set, b->set), both);
            expect_set(vs__set_subtract(&geometry, a->set, b->set), first_only);
        }
        sets[a - samples] = a->set;
    }
    expect_set(vs__set_merge(&geometry, sets, SETS), any);
    assert_ptr_equal(vs__set_unite_all(&geometry, sets, SETS),
                     vs__set_merge(&geometry, sets, SETS));
}

static void algebra_is_exact_and_leaves_nothing_behind(void **state) {
    (void)state;
    static sample samples[SETS];
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        geometry = (vs_geometry){.heap = &heap};
        seed_draws(seed);
        int64_t length = seed % 8 == 0 ? LONGEST : 2000 + draw(30000);
        frame.lo = (int64_t[]){-length / 2, -VS_MAX_POINTS, VS_MAX_POINTS - length}[seed % 3];
        frame.hi = frame.lo + length;
        for (int i = 0; i < SETS; i++) draw_sample(&samples[i]);
        combine_all(samples);
        vs__geometry_collect(&geometry);
        VS_DISCARD(&heap, geometry.sets);
        VS_DISCARD(&heap, geometry.results);
        assert_int_equal(heap.bytes, 0);
        vs__heap_clear(&heap);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(algebra_is_exact_and_leaves_nothing_behind)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
