/* Fill, copy, import, export and regroup. */
#include "common/inspect.h"
#include "shadow.h"

enum { LARGEST_ELEMENT = 24 };

typedef struct shadow_field {
    vs_field *handle;
    vs_box frame;
    size_t size;
    char bytes[MOST_POINTS * LARGEST_ELEMENT];
} shadow_field;

static char *element(shadow_field *field, int64_t index) {
    return field->bytes + (size_t)index * field->size;
}

static size_t draw_size(void) {
    static const size_t sizes[] = {1, 3, 4, 8, 8, 16, LARGEST_ELEMENT};
    return sizes[draw(sizeof sizes / sizeof *sizes)];
}

static void draw_bytes(char *bytes, size_t count) {
    for (size_t i = 0; i < count; i++) bytes[i] = (char)draw(128);
}

static shadow_field draw_field(fixture *f, const shadow_region *root, size_t size) {
    shadow_field field = {.frame = root->frame, .size = size};
    draw_bytes(field.bytes, (size_t)volume_of(root->frame) * size);
    field.handle = field_of(f, root, VS_BYTES, size, field.bytes);
    return field;
}

static void expect_field_and_destroy(fixture *f, const shadow_field *field) {
    char found[sizeof field->bytes];
    expect_ok(f, vs_export(field->handle, field->frame, found, NULL));
    assert_memory_equal(found, field->bytes, (size_t)volume_of(field->frame) * field->size);
    vs_field_destroy(field->handle);
}

static void fill_pieces(fixture *f) {
    shadow_region root = draw_root(f, 0);
    shadow_field field = draw_field(f, &root, draw_size());
    shadow_partition where = draw_partition(f, &root, 1 + (int)draw(4));
    char value[LARGEST_ELEMENT];
    draw_bytes(value, field.size);
    expect_ok(f, vs_fill(field.handle, vs_in_pieces(where.handle), value, VS_BYTES, field.size));
    for (int piece = 0; piece < where.count; piece++)
        for (int i = 0; i < MOST_POINTS; i++)
            if (where.pieces[piece].has[i]) memcpy(element(&field, i), value, field.size);
    expect_field_and_destroy(f, &field);
}

/* Some `count` points of a region. */
static shadow_region part_of(const shadow_region *region, int count) {
    int64_t listed[MOST_POINTS * VS_MAX_DIMS], first = draw(count_of(&region->points) - count + 1);
    shadow_region part = {.frame = region->frame,
                          .points = sliced(&region->points, first, first + count)};
    part.handle =
        vs_region_points(region->handle, listed, list_points(part.frame, &part.points, listed));
    return part;
}

static void copy_by_hand(shadow_field *target, const bitmap *to, shadow_field source,
                         const bitmap *from) {
    for (int i = 0, k = 0; i < MOST_POINTS; i++) {
        if (!to->has[i]) continue;
        while (!from->has[k]) k++;
        memcpy(element(target, i), element(&source, k++), source.size);
    }
}

static void copy_pieces(fixture *f) {
    enum { PIECES = 3 };
    bool in_place = draw(2), as_partitions = draw(2);
    shadow_region root = draw_root(f, 0), other_root = in_place ? root : draw_root(f, 0);
    shadow_field target = draw_field(f, &root, draw_size());
    shadow_field other = draw_field(f, &other_root, target.size);
    shadow_field *source = in_place ? &target : &other;
    vs_region *to[PIECES], *from[PIECES];
    for (int i = 0; i < PIECES; i++) {
        shadow_region a = draw_subregion(&root), b = draw_subregion(&other_root);
        int count = VS_LEAST(count_of(&a.points), count_of(&b.points));
        a = part_of(&a, count);
        b = part_of(&b, count);
        to[i] = a.handle;
        from[i] = b.handle;
        copy_by_hand(&target, &a.points, *source, &b.points);
        if (!as_partitions) VS_COPY(target.handle, to[i], source->handle, from[i]);
    }
    if (as_partitions)
        VS_COPY(target.handle, partition_of(root.handle, to, PIECES), source->handle,
                partition_of(other_root.handle, from, PIECES));
    expect_field_and_destroy(f, &target);
    expect_field_and_destroy(f, &other);
}

/* A rank's box of an array that spans the frame, with the first axis fastest or else the last. */
typedef struct window {
    vs_box box;
    int64_t strides[VS_MAX_DIMS];
    char array[MOST_POINTS * LARGEST_ELEMENT];
} window;

static char *element_in(window *view, vs_box frame, const int64_t *point) {
    char *place = view->array;
    for (int axis = 0; axis < frame.dims; axis++)
        place += (point[axis] - frame.lo[axis]) * view->strides[axis];
    return place;
}

static window draw_window(const shadow_field *field) {
    vs_box frame = field->frame;
    window view = {.box = draw_box(frame)};
    int64_t stride = (int64_t)field->size, transposed = draw(2);
    for (int i = 0; i < frame.dims; i++) {
        int axis = transposed ? i : frame.dims - 1 - i;
        view.box.lo[axis] = VS_MOST(view.box.lo[axis], frame.lo[axis]);
        view.box.hi[axis] = VS_LEAST(view.box.hi[axis], frame.hi[axis]);
        view.strides[axis] = stride;
        stride *= frame.hi[axis] - frame.lo[axis];
    }
    draw_bytes(view.array, (size_t)stride);
    return view;
}

static void transfer_by_hand(shadow_field *field, window *view, bool inwards) {
    bitmap points = bitmap_of_box(field->frame, view->box);
    for (int i = 0; i < MOST_POINTS; i++) {
        if (!points.has[i]) continue;
        int64_t point[VS_MAX_DIMS];
        point_in(field->frame, i, point);
        char *inside = element(field, i), *outside = element_in(view, field->frame, point);
        memcpy(inwards ? inside : outside, inwards ? outside : inside, field->size);
    }
}

static void import_and_export(fixture *f) {
    shadow_region root = draw_root(f, 0);
    shadow_field field = draw_field(f, &root, draw_size());
    window in = {.box = root.frame}, out = in;
    for (int rank = f->ranks - 1; rank >= 0; rank--) {
        window imported = draw_window(&field), exported = draw_window(&field);
        transfer_by_hand(&field, &imported, true);
        if (rank != f->rank) continue;
        in = imported;
        out = exported;
    }
    window expected = out;
    transfer_by_hand(&field, &expected, false);
    expect_ok(f,
              vs_import(field.handle, in.box, element_in(&in, root.frame, in.box.lo), in.strides));
    expect_ok(
        f, vs_export(field.handle, out.box, element_in(&out, root.frame, out.box.lo), out.strides));
    assert_memory_equal(out.array, expected.array, sizeof out.array);
    expect_field_and_destroy(f, &field);
}

/* Sorts the region's points by key, and returns for each where it went. */
static void regroup_by_hand(shadow_partition *result, const int64_t *keys, int *destinations) {
    const bitmap *region = &result->parent.points;
    for (int key = 0, next = 0; key < result->count; key++) {
        for (int i = 0; i < MOST_POINTS; i++) {
            if (!region->has[i] || keys[i] != key) continue;
            while (!region->has[next]) next++;
            result->pieces[key].has[next] = true;
            destinations[i] = next++;
        }
    }
}

static shadow_partition regroup(fixture *f, const shadow_partition *current) {
    const shadow_region *region = &current->parent;
    shadow_partition result = blank_partition(f, region, 1 + (int)draw(MOST_PIECES));
    if (result.count == current->count) memcpy(result.ranks, current->ranks, sizeof result.ranks);
    int64_t keys[MOST_POINTS], stays[MOST_POINTS] = {0};
    int destinations[MOST_POINTS];
    for (int i = 0; i < MOST_POINTS; i++) keys[i] = region->points.has[i] ? draw(result.count) : 99;
    regroup_by_hand(&result, keys, destinations);

    shadow_field first = draw_field(f, region, draw_size()), first_before = first;
    shadow_field second = draw_field(f, region, draw_size()), second_before = second;
    shadow_field moved_to = {
        field_of(f, region, VS_INT64, sizeof *stays, stays), region->frame, sizeof *stays, {0}};
    for (int i = 0; i < MOST_POINTS; i++) {
        if (!region->points.has[i]) continue;
        memcpy(element(&first, destinations[i]), element(&first_before, i), first.size);
        memcpy(element(&second, destinations[i]), element(&second_before, i), second.size);
        memcpy(element(&moved_to, i), &(int64_t){region->frame.lo[0] + destinations[i]},
               moved_to.size);
    }
    vs_field *key = integer_field_of(f, region, keys);
    result.handle = vs_regroup(current->handle, key, result.count,
                               (vs_field *[]){first.handle, second.handle}, 2, moved_to.handle);
    vs_field_destroy(key);
    expect_field_and_destroy(f, &first);
    expect_field_and_destroy(f, &second);
    expect_field_and_destroy(f, &moved_to);
    return result;
}

/* The first starts from scattered pieces, and the second from runs. */
static void regroup_twice(fixture *f) {
    shadow_region root = draw_root(f, 1), region = draw_subregion(&root);
    shadow_partition start = draw_colouring(f, &region, 1 + (int)draw(MOST_PIECES), true);
    if (draw(2)) scatter_pieces(f, &start);
    shadow_partition once = regroup(f, &start);
    if (draw(2)) scatter_pieces(f, &once);
    shadow_partition twice = regroup(f, &once);
    expect_partition(f, &once);
    expect_partition(f, &twice);
}

static void fills(fixture *f) { for_seeds(f, 20, fill_pieces); }
static void copies(fixture *f) { for_seeds(f, 50, copy_pieces); }
static void imports_and_exports(fixture *f) { for_seeds(f, 50, import_and_export); }
static void regroupings(fixture *f) { for_seeds(f, 30, regroup_twice); }

static void a_regrouping_may_have_far_more_keys_than_points(fixture *f) {
    const int64_t keys[POINTS] = {4999, 0, 0, 17, 4999, 1, 3, 3, 3, 2500, 17, 0};
    const int64_t sorted[POINTS] = {0, 0, 0, 1, 3, 3, 3, 17, 17, 2500, 4999, 4999};
    const int64_t moved[POINTS] = {10, 0, 1, 7, 11, 3, 4, 5, 6, 9, 8, 2};
    int64_t found[POINTS];
    expect_ok(f, vs_import(f->x, vs_box1(0, POINTS), keys, NULL));
    assert_non_null(vs_regroup(f->thirds, f->x, 5000, &f->x, 1, f->y));
    expect_ok(f, vs_export(f->x, vs_box1(0, POINTS), found, NULL));
    assert_memory_equal(found, sorted, sizeof found);
    expect_ok(f, vs_export(f->y, vs_box1(0, POINTS), found, NULL));
    assert_memory_equal(found, moved, sizeof found);
}

/* Cutting one piece after another out of the history would copy what is left of it each time. */
static void a_scattered_first_use_takes_memory_in_proportion(fixture *f) {
    enum { LENGTH = 1 << 18, PIECES = 32 };
    static int64_t colours[LENGTH];
    seed_draws(1);
    for (int i = 0; i < LENGTH; i++) colours[i] = draw(PIECES);
    vs_region *line = vs_region_create(f->rt, "long", vs_box1(0, LENGTH));
    vs_field *colour = vs_field_create(line, "colour", VS_INT64);
    vs_import(colour, vs_box1(0, LENGTH), colours, NULL);
    vs_partition *scattered = vs_partition_by_colour(line, colour, PIECES);
    VS_FILL(colour, vs_partition_equal(line, PIECES), (int64_t){1});
    expect_ok(f, vs_wait(f->rt));
    int64_t before = vs_count(f->rt, VS_COUNT_RUNTIME_BYTES);
    expect_ok(f, VS_FILL(colour, scattered, (int64_t){2}));
    int64_t bytes_per_point = (vs_count(f->rt, VS_COUNT_RUNTIME_BYTES) - before) / LENGTH;
    if (f->ranks == 1) expect_between(bytes_per_point, 0, 28);
    expect_ok(f, vs_export(colour, vs_box1(0, LENGTH), colours, NULL));
    for (int i = 0; i < LENGTH; i++) assert_int_equal(colours[i], 2);
}

static int fail_in_piece_one(vs_task *task) { return vs_task_piece(task) == 1; }

static void an_export_reports_only_what_reached_its_points(fixture *f) {
    int64_t found[POINTS];
    VS_LAUNCH(f->rt, fail_in_piece_one, vs_read_write(f->x, f->thirds));
    expect_ok(f, vs_export(f->x, vs_box1(0, 4), found, NULL));
    assert_int_equal(vs_export(f->x, vs_box1(0, f->rank == 0 ? 5 : 1), found, NULL), VS_ERROR_TASK);
    expect_error(f, VS_ERROR_TASK, "fail_in_piece_one");
    assert_int_equal(vs_export(f->x, vs_box1(8, 12), found, NULL), VS_OK);

    assert_int_equal(vs_export(f->y, vs_box1(0, POINTS), found, NULL), VS_OK);
    assert_int_equal(VS_FILL(f->y, f->all, found[0]), VS_ERROR_TASK);
    assert_int_equal(vs_export(f->y, vs_box1(0, POINTS), found, NULL), VS_ERROR_TASK);
}

const test data_tests[] = {TEST(fills),
                           TEST(copies),
                           TEST(imports_and_exports),
                           TEST(regroupings),
                           TEST(a_regrouping_may_have_far_more_keys_than_points),
                           TEST(a_scattered_first_use_takes_memory_in_proportion),
                           TEST(an_export_reports_only_what_reached_its_points),
                           {0}};
