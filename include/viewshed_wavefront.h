/* Viewshed's wavefront loops. The conventions are those of viewshed.h. */
#ifndef VIEWSHED_WAVEFRONT_H
#define VIEWSHED_WAVEFRONT_H

#include "viewshed.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* ---- Wavefront loops ----------------------------------------------------------------------------
 *     VS_WAVEFRONT(nodes, vs_box1(1, n), vs_shape_divisor(2), add_parent, vs_recurrence(sum));
 *
 * A loop in which an index needs the results of others, its sources. The loop's shape says which,
 * and so sorts the indices into levels whose sources are all in earlier ones. The levels run in
 * turn, each an index launch, and give what the plain loop would, bit for bit. A level may consist
 * of blocks of indices, each run in order, and thin levels share one task. Any index may read
 * itself, and a source outside the range is read as it stands. */

#define VS_MAX_SHAPE 4096        /* divisors or offsets in a shape */
#define VS_MAX_LOOP_CLAUSES 1024 /* in a loop */

typedef struct vs_schedule vs_schedule;

typedef enum vs_shape_kind {
    VS_SHAPE_DIVISOR,
    VS_SHAPE_HEAP,
    VS_SHAPE_DIVISORS,
    VS_SHAPE_OFFSETS,
    VS_SHAPE_STENCIL,
    VS_SHAPE_POINTS,
    VS_SHAPE_ROWS,
} vs_shape_kind;

/* Made by the functions below, which are local and keep the pointers that they are given. */
typedef struct vs_loop_shape {
    /* How many indices are worth a task. The default, 0, suits a body of a few operations. */
    int64_t grain;

    vs_shape_kind kind;
    bool reversed;
    int count;
    int64_t divisor;
    const int64_t *numbers;
    vs_field *ranges, *points;
} vs_loop_shape;

/* Index i needs i / c, as C divides; i / c for each of several c; or (i - 1) / c. Each c > 1. */
vs_loop_shape vs_shape_divisor(int64_t c);
vs_loop_shape vs_shape_divisors(const int64_t *c, int count);
vs_loop_shape vs_shape_heap(int64_t c);

/* Index p needs p + offset for `count` offsets, of one number per axis. None may point forward. */
vs_loop_shape vs_shape_offsets(const int64_t *offsets, int count);

/* A sweep in place: p reads p + offset and p - offset, the later of them before it has changed. */
vs_loop_shape vs_shape_stencil(const int64_t *offsets, int count);

/* Index i needs points[i]; or points[e] for every entry e in ranges[i], as in a CSR matrix. Points
 * are integers and may lie on either side of i. A negative one outside the root stands for none. */
vs_loop_shape vs_shape_points(vs_field *points);
vs_loop_shape vs_shape_rows(vs_field *ranges, vs_field *points);

/* Children before parents: an index needs those that, in `shape`, need it. Not for offsets. */
vs_loop_shape vs_shape_reverse(vs_loop_shape shape);

/* Where the body uses a field, for each index that it runs. */
typedef enum vs_loop_reach {
    VS_AT_INDEX,
    VS_AT_SOURCES, /* the index and its sources; only the index may be changed */
    VS_AT_ENTRIES, /* the entries of the index's row; for reading */
    VS_AT_AXIS0,   /* a 1-D field at one coordinate of the index; a 2-D loop may change it */
    VS_AT_AXIS1,
    VS_AT_AXIS2,
} vs_loop_reach;

/* A loop's clauses are these uses, vs_read of a region, arguments and inputs. A field that the
 * loop changes is named once. */
vs_clause vs_use_at(vs_clause_kind privilege, vs_field *field, vs_loop_reach reach);
#define vs_recurrence(field) vs_use_at(VS_READ_WRITE, field, VS_AT_SOURCES)
#define vs_read_at(field, reach) vs_use_at(VS_READ, field, reach)
#define vs_read_write_at(field, reach) vs_use_at(VS_READ_WRITE, field, reach)
#define vs_write_at(field, reach) vs_use_at(VS_WRITE, field, reach)

/* A loop's body goes through the indices of `run` in point order, whatever the shape, and returns
 * 0. A task may call it many times. It fails with `return vs_task_fail_at(...)`, which takes one
 * coordinate per axis. Earlier levels are then complete, later ones do not run, and the error
 * names the level's lowest failing index. */
typedef int (*vs_loop_function)(vs_task *task, vs_box run);
int vs_task_fail_at(vs_task *task, const int64_t *index, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

typedef struct vs_loop_info {
    size_t size; /* sizeof(vs_loop_info); the rest is as in vs_launch_info */
    vs_loop_function function;
    const char *name, *file;
    int line;
    int clause_count;
    const vs_clause *clauses;
} vs_loop_info;

/* Launches a loop over `range`, a box of a root: makes a schedule, sweeps it and destroys it. */
vs_status vs_wavefront(vs_region *root, vs_box range, vs_loop_shape shape,
                       const vs_loop_info *loop);
#define VS_WAVEFRONT(root, range, shape, function, ...)                                            \
    vs_wavefront(root, range, shape, VS_LOOP_(function, __VA_ARGS__))

/* Finds the levels, for any number of sweeps, or refuses a shape that has none. If the shape names
 * fields, it blocks to read them, and later changes to them do not reach the schedule. */
vs_schedule *vs_schedule_create(vs_region *root, vs_box range, vs_loop_shape shape);

/* Launches a loop over the schedule's range. */
vs_status vs_sweep(vs_schedule *schedule, const vs_loop_info *loop);
#define VS_SWEEP(schedule, function, ...) vs_sweep(schedule, VS_LOOP_(function, __VA_ARGS__))

/* The number of levels, and of launches in a sweep. Local. */
int64_t vs_schedule_levels(vs_schedule *schedule);
int64_t vs_schedule_launches(vs_schedule *schedule);

/* Lists a 1-D range's indices level by level. Data stored in this order streams. Local. */
vs_status vs_schedule_order(vs_schedule *schedule, int64_t *order);

/* Gives up the handle. Sweeps already launched are unaffected. */
void vs_schedule_destroy(vs_schedule *schedule);

#pragma GCC visibility pop

/* ---- What the macros need from each language ------------------------------------------------- */

#ifdef __cplusplus
}

struct vs_loop_ : vs_loop_info {
    vs_loop_(vs_loop_function body, const char *body_name, const char *in_file, int at_line,
             std::initializer_list<vs_clause> list)
        : vs_loop_info{sizeof(vs_loop_info),          body,        body_name, in_file, at_line,
                       static_cast<int>(list.size()), list.begin()} {}
    operator const vs_loop_info *() const { return this; }
};

#define VS_LOOP_(function, ...) vs_loop_(function, #function, __FILE__, __LINE__, {__VA_ARGS__})

#else

/* clang-format off */
#define VS_LOOP_(function, ...)                                                                    \
    &(vs_loop_info){sizeof(vs_loop_info), function, #function, __FILE__, __LINE__,                 \
        (int)(sizeof((vs_clause[]){__VA_ARGS__}) / sizeof(vs_clause)), (vs_clause[]){__VA_ARGS__}}
/* clang-format on */

#endif
#endif
