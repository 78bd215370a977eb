#include "sample.h"

#include <stdlib.h>
#include <string.h>

const field_plan SMALL_FIELDS[] = {
    {"grid", VS_DOUBLE, 8, {2, {-1, 2}, {2, 6}}},
    {"counts", VS_INT32, 4, {1, {0}, {5}}},
    {"records", VS_BYTES, 3, {3, {0, 0, 0}, {2, 1, 2}}},
    {0},
};

const field_plan LARGE_FIELDS[] = {
    {"line", VS_DOUBLE, 8, {1, {-7}, {600001}}},
    {"rows longer than a chunk", VS_INT64, 8, {2, {3, -5}, {5, 140000}}},
    {"planes larger than a chunk", VS_FLOAT, 4, {3, {-1, 0, 9}, {1, 530, 520}}},
    {"elements larger than a chunk", VS_BYTES, (1 << 20) + 1, {1, {0}, {2}}},
    {"odd", VS_BYTES, 7, {3, {0, 0, 0}, {70, 50, 50}}},
    {"empty", VS_DOUBLE, 8, {2, {0, 0}, {4, 0}}},
    {"i8", VS_INT8, 1, {1, {0}, {1}}},
    {"i16", VS_INT16, 2, {1, {0}, {2}}},
    {"i32", VS_INT32, 4, {1, {0}, {3}}},
    {"u8", VS_UINT8, 1, {1, {0}, {4}}},
    {"u16", VS_UINT16, 2, {1, {0}, {5}}},
    {"u32", VS_UINT32, 4, {1, {0}, {6}}},
    {"température", VS_UINT64, 8, {1, {INT64_C(1) << 50}, {(INT64_C(1) << 50) + 7}}},
    {0},
};

typedef struct visit {
    const field_plan *plan;
    int64_t generation;
    bool sets;
} visit;

/* The fixture's bytes are these, so this must not change. */
static unsigned char byte_at(int64_t generation, size_t offset) {
    return (unsigned char)((size_t)generation + offset + offset / 251);
}

/* Adds leading axes of one point, up to three axes. */
static vs_box as_3d(vs_box box) {
    vs_box full = vs_box3(0, 1, 0, 1, 0, 1);
    memcpy(full.lo + 3 - box.dims, box.lo, (size_t)box.dims * sizeof *box.lo);
    memcpy(full.hi + 3 - box.dims, box.hi, (size_t)box.dims * sizeof *box.hi);
    return full;
}

static int64_t extent(vs_box box, int axis) { return box.hi[axis] - box.lo[axis]; }

static bool visit_run(const visit *v, unsigned char *bytes, size_t offset, size_t size) {
    bool same = true;
    for (size_t b = 0; b < size; b++) {
        if (v->sets) bytes[b] = byte_at(v->generation, offset + b);
        same &= bytes[b] == byte_at(v->generation, offset + b);
    }
    return same;
}

/* Pieces are tiles, so each is one box. */
static int visit_tile(vs_task *task) {
    const visit *v = VS_ARGS_OF(visit, task);
    if (vs_task_box_count(task, 0) == 0) return 0;
    const size_t size = v->plan->size;
    const vs_view view = vs_task_view(task, 0, v->plan->type, size);
    const vs_box tile = as_3d(view.box), root = as_3d(v->plan->bounds);
    const int dims = view.box.dims;
    for (int64_t i = tile.lo[0]; i < tile.hi[0]; i++)
        for (int64_t j = tile.lo[1]; j < tile.hi[1]; j++) {
            int64_t in_view = (i - tile.lo[0]) * view.stride[0] +
                              (j - tile.lo[1]) * view.stride[dims > 1 ? dims - 2 : 0];
            int64_t row = (i - root.lo[0]) * extent(root, 1) + (j - root.lo[1]);
            int64_t in_root = row * extent(root, 2) + (tile.lo[2] - root.lo[2]);
            if (!visit_run(v, (unsigned char *)view.data + (size_t)in_view * size,
                           (size_t)in_root * size, (size_t)extent(tile, 2) * size))
                return vs_task_fail(task, "'%s' has a wrong value", v->plan->name);
        }
    return 0;
}

/* Tiles cut the last axis, so they lie across the order of the file. */
static void visit_fields(const sample *s, int64_t generation, int64_t pieces, bool sets) {
    for (int f = 0; f < s->count; f++) {
        const visit v = {&s->plans[f], generation, sets};
        int64_t counts[VS_MAX_DIMS] = {1, 1, 1};
        counts[v.plan->bounds.dims - 1] = pieces;
        vs_partition *tiles = vs_partition_tiles(s->roots[f], counts);
        VS_LAUNCH(s->runtime, visit_tile,
                  vs_use(sets ? VS_WRITE : VS_READ, s->fields[f], VS_WHERE(tiles), VS_NO_OPERATOR),
                  VS_ARGS(v));
        vs_partition_destroy(tiles);
    }
}

sample sample_start(const field_plan *plans) {
    sample s = {.runtime = start_quietly(NULL), .plans = plans};
    for (const field_plan *plan = plans; plan->name; plan++, s.count++) {
        vs_region *root = s.roots[s.count] = vs_region_create(s.runtime, "root", plan->bounds);
        s.fields[s.count] = plan->type == VS_BYTES
                                ? vs_field_create_sized(root, plan->name, plan->size, 1)
                                : vs_field_create(root, plan->name, plan->type);
    }
    return s;
}

void sample_set(const sample *s, int64_t generation, int64_t pieces) {
    visit_fields(s, generation, pieces, true);
}

void sample_expect(const sample *s, int64_t generation, int64_t pieces) {
    visit_fields(s, generation, pieces, false);
    if (vs_wait(s->runtime) != VS_OK) fail_msg("%s", vs_error_message(s->runtime));
}

void sample_expect_exported(const sample *s, int64_t generation) {
    for (int f = 0; f < s->count; f++) {
        const visit v = {&s->plans[f], generation, false};
        vs_box root = as_3d(v.plan->bounds);
        size_t size = (size_t)(extent(root, 0) * extent(root, 1) * extent(root, 2)) * v.plan->size;
        unsigned char *bytes = malloc(size + 1);
        assert_int_equal(vs_export(s->fields[f], v.plan->bounds, bytes, NULL), VS_OK);
        assert_true(visit_run(&v, bytes, 0, size));
        free(bytes);
    }
}

vs_status sample_save(const sample *s, const char *path, int64_t generation) {
    return vs_save(s->runtime, path, s->fields, s->count, &generation, sizeof generation);
}

vs_status sample_load(const sample *s, const char *path, int64_t *generation) {
    return vs_load(s->runtime, path, s->fields, s->count, generation, sizeof *generation);
}

int64_t saved_generation(const field_plan *plans, const char *path, int64_t pieces) {
    sample s = sample_start(plans);
    int64_t generation = -1;
    sample_load(&s, path, &generation);
    sample_expect(&s, generation, pieces);
    stop_with(s.runtime, VS_OK, "");
    return generation;
}

void expect_refusal(const field_plan *plans, const char *file, const char *cause) {
    sample s = sample_start(plans);
    int64_t generation = 99;
    sample_set(&s, generation, 2);
    assert_int_equal(sample_load(&s, file, &generation), VS_ERROR_FILE);
    assert_int_equal(generation, 99);
    sample_expect_exported(&s, generation);
    stop_with(s.runtime, VS_ERROR_FILE, cause);
}
