/* Random shapes, starts, sizes and grains against the plain loop. Usage: [seeds [first seed]]. */
#include "common/random.h"
#include "loops.h"
#include "random_loop.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { VALUES, WEIGHTS, BY_ROW, BY_COLUMN, ENTRIES, FIELDS };
enum { FAILED_HERE = 1, FAIL_ONE_IN = 25 };

static uint64_t first_seed = 0, seeds = 200;

typedef struct job {
    const random_loop *loop;
    bool failing;
} job;

/* A field's values, by place in its root. */
typedef struct array {
    uint64_t at[MAX_POINTS * MAX_ROW];
} array;

static uint64_t mix(uint64_t a, uint64_t b) { return random_for(a, (int64_t)b).counter; }

static uint64_t *element(vs_view view, const int64_t *at) {
    int64_t offset = 0;
    for (int axis = 0; axis < view.box.dims; axis++)
        offset += (at[axis] - view.box.lo[axis]) * view.stride[axis];
    return (uint64_t *)view.data + offset;
}

static bool fails_at(const random_loop *loop, point p) {
    return mix(7, (uint64_t)place_of(loop, p)) % FAIL_ONE_IN == 0;
}

/* Touches all that the loop's uses allow, and writes before it reads its sources. */
static void visit(const random_loop *loop, const vs_view *views, point p) {
    point sources[MAX_POINTS];
    const int dims = loop->root.dims, count = sources_of(loop, p, sources);
    uint64_t *value = element(views[VALUES], p.at);
    uint64_t *by_row = element(views[BY_ROW], &p.at[0]);
    uint64_t *by_column = element(views[BY_COLUMN], &p.at[dims - 1]);
    *value = mix(*value, *by_row + *by_column);
    for (int k = 0; k < count; k++)
        *value = mix(*value, *element(views[VALUES], sources[k].at) +
                                 *element(views[WEIGHTS], sources[k].at));
    if (loop->shape.kind == VS_SHAPE_ROWS) {
        vs_range row = loop->rows[place_of(loop, p)];
        for (int64_t e = row.lo; e < row.hi; e++) *value += *element(views[ENTRIES], &e);
    }
    if (dims == 2) *by_row = *by_column = *value;
}

static int visit_run(vs_task *task, vs_box run) {
    const job *work = VS_ARGS_OF(job, task);
    vs_view views[FIELDS];
    for (int use = 0; use < FIELDS; use++) views[use] = VS_VIEW(uint64_t, task, use);
    point p = {{run.lo[0], run.lo[1], run.lo[2]}};
    for (int axis = 0; axis >= 0;) {
        if (work->failing && fails_at(work->loop, p)) {
            *element(views[VALUES], p.at) = FAILED_HERE;
            return vs_task_fail_at(task, p.at, "place %" PRId64 ".", place_of(work->loop, p));
        }
        visit(work->loop, views, p);
        for (axis = run.dims - 1; axis >= 0 && ++p.at[axis] == run.hi[axis]; axis--)
            p.at[axis] = run.lo[axis];
    }
    return 0;
}

static vs_box bounds_of(const random_loop *loop, int field) {
    const vs_box root = loop->root;
    if (field == BY_ROW) return vs_box1(root.lo[0], root.hi[0]);
    if (field == BY_COLUMN) return vs_box1(root.lo[root.dims - 1], root.hi[root.dims - 1]);
    return field == ENTRIES ? vs_box1(0, loop->entry_count + 1) : root;
}

static void fill(array *arrays) {
    for (int field = 0; field < FIELDS; field++)
        for (size_t i = 0; i < sizeof arrays->at / sizeof *arrays->at; i++)
            arrays[field].at[i] = mix((uint64_t)field, i);
}

static void run_plain_loop(const random_loop *loop, array *arrays) {
    vs_view views[FIELDS];
    for (int field = 0; field < FIELDS; field++) {
        vs_view *view = &views[field];
        *view = (vs_view){.data = arrays[field].at, .box = bounds_of(loop, field)};
        for (int64_t axis = view->box.dims - 1, stride = 1; axis >= 0; axis--) {
            view->stride[axis] = stride;
            stride *= view->box.hi[axis] - view->box.lo[axis];
        }
    }
    for (int64_t k = 0; k < loop->indices; k++) visit(loop, views, point_at(loop, loop->order[k]));
}

static void check_order(const random_loop *loop, vs_schedule *schedule) {
    static int64_t order[MAX_POINTS];
    bool seen[MAX_POINTS] = {false};
    assert_int_equal(vs_schedule_order(schedule, order), VS_OK);
    for (int64_t k = 0; k < loop->indices; k++) {
        assert_in_range(order[k] - loop->range.lo[0], 0, loop->indices - 1);
        assert_false(seen[order[k] - loop->range.lo[0]]);
        seen[order[k] - loop->range.lo[0]] = true;
    }
}

/* Sweeps, and brings the fields back into `arrays`. */
static void run_wavefront(vs_runtime *runtime, job job, int sweeps, array *arrays) {
    const random_loop *loop = job.loop;
    const int dims = loop->root.dims;
    vs_region *roots[FIELDS];
    vs_field *fields[FIELDS];
    for (int f = 0; f < FIELDS; f++) {
        roots[f] =
            f == WEIGHTS ? roots[VALUES] : vs_region_create(runtime, "root", bounds_of(loop, f));
        fields[f] = vs_field_create(roots[f], "field", VS_UINT64);
        vs_import(fields[f], bounds_of(loop, f), arrays[f].at, NULL);
    }
    vs_loop_shape shape = loop->shape;
    const bool rows = shape.kind == VS_SHAPE_ROWS;
    if (rows) shape.ranges = field_of_ranges(roots[VALUES], loop->rows);
    if (rows || shape.kind == VS_SHAPE_POINTS)
        shape.points = field_of(roots[rows ? ENTRIES : VALUES], "points", loop->entries);

    vs_schedule *schedule = vs_schedule_create(roots[VALUES], loop->range, shape);
    assert_string_equal(vs_error_message(runtime), "");
    if (dims == 1) check_order(loop, schedule);
    const int64_t before = vs_count(runtime, VS_COUNT_LAUNCHES);
    const vs_clause_kind on_axes = dims == 2 ? VS_READ_WRITE : VS_READ;
    for (int sweep = 0; sweep < sweeps; sweep++)
        VS_SWEEP(schedule, visit_run, vs_recurrence(fields[VALUES]),
                 vs_read_at(fields[WEIGHTS], VS_AT_SOURCES),
                 vs_use_at(on_axes, fields[BY_ROW], VS_AT_AXIS0),
                 vs_use_at(on_axes, fields[BY_COLUMN], (vs_loop_reach)(VS_AT_AXIS0 + dims - 1)),
                 rows ? vs_read_at(fields[ENTRIES], VS_AT_ENTRIES)
                      : vs_read(fields[ENTRIES], roots[ENTRIES]),
                 VS_ARGS(job));
    assert_int_equal(vs_count(runtime, VS_COUNT_LAUNCHES) - before,
                     sweeps * vs_schedule_launches(schedule));
    vs_schedule_destroy(schedule);
    for (int f = 0; f < FIELDS; f++) read_back(fields[f], roots[f], arrays[f].at);
}

static vs_runtime *start_for(uint64_t seed) {
    static const char *const settings[] = {"workers=2", "workers=1", "workers=3,analysis=warnock",
                                           "workers=2", "workers=2,analysis=painter"};
    return start_quietly(settings[seed % (sizeof settings / sizeof *settings)]);
}

static random_loop loop;
static array initial[FIELDS], expected[FIELDS], actual[FIELDS];

static void prepare(uint64_t seed, int sweeps) {
    random_loop_make(&loop, seed);
    memcpy(expected, initial, sizeof initial);
    memcpy(actual, initial, sizeof initial);
    for (int sweep = 0; sweep < sweeps; sweep++) run_plain_loop(&loop, expected);
}

static void equals_the_plain_loop(void **state) {
    (void)state;
    for (uint64_t seed = first_seed; seed < first_seed + seeds; seed++) {
        const int sweeps = seed % 7 == 0 ? 5 : 1;
        prepare(seed, sweeps);
        vs_runtime *runtime = start_for(seed);
        run_wavefront(runtime, (job){&loop, false}, sweeps, actual);
        if (vs_wait(runtime) != VS_OK)
            fail_msg("seed %" PRIu64 ": %s", seed, vs_error_message(runtime));
        vs_stop(runtime);
        if (memcmp(actual, expected, sizeof actual) != 0)
            fail_msg("seed %" PRIu64 " differs", seed);
    }
}

/* Every index is right, untouched or failed. Returns the lowest failed one, or -1. */
static int64_t lowest_failure(uint64_t seed) {
    int64_t lowest = -1;
    for (int64_t place = loop.points - 1; place >= 0; place--) {
        uint64_t value = actual[VALUES].at[place];
        if (value == FAILED_HERE)
            lowest = place;
        else if (value != expected[VALUES].at[place] && value != initial[VALUES].at[place])
            fail_msg("seed %" PRIu64 ": place %" PRId64 " is wrong", seed, place);
    }
    return lowest;
}

static void a_failure_names_the_lowest_index_that_was_reached(void **state) {
    (void)state;
    int failures = 0;
    for (uint64_t seed = first_seed; seed < first_seed + seeds / 2; seed++) {
        prepare(seed, 1);
        vs_runtime *runtime = start_for(seed);
        run_wavefront(runtime, (job){&loop, true}, 1, actual);
        int64_t lowest = lowest_failure(seed);
        if (lowest < 0) {
            assert_int_equal(vs_stop(runtime), VS_OK);
            assert_memory_equal(actual, expected, sizeof actual);
            continue;
        }
        char cause[64];
        snprintf(cause, sizeof cause, "place %" PRId64 ".", lowest);
        stop_with(runtime, VS_ERROR_TASK, cause);
        failures++;
    }
    assert_true(failures > 0);
}

int main(int argc, char **argv) {
    if (argc > 1) seeds = strtoull(argv[1], NULL, 10);
    if (argc > 2) first_seed = strtoull(argv[2], NULL, 10);
    fill(initial);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(equals_the_plain_loop),
        cmocka_unit_test(a_failure_names_the_lowest_index_that_was_reached),
    };
    prepare_ranks();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
