/* Viewshed: write a sequential program, get a parallel one.
 *
 * A program launches tasks on regions of its data and says what each task does to them. The
 * runtime finds the parallelism, moves the data, and gives the result that running the tasks one
 * after another would give, bit for bit, on any number of threads and MPI ranks.
 *
 * Unless a function says otherwise:
 *  - It is collective: every rank makes the same calls, with the same arguments, in the same order.
 *  - It is called by the launching program, from one thread at a time, and not from a task.
 *  - It does not wait for earlier tasks.
 *  - It copies what its pointers point to.
 *  - The handle that it returns is the caller's, to destroy at any time or to leave to vs_stop.
 *  - On bad input it changes no data, records an error and returns NULL, 0 or the status.
 */
#ifndef VIEWSHED_H
#define VIEWSHED_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#include <initializer_list>
#include <type_traits>
extern "C" {
#endif
#pragma GCC visibility push(default)

#define VS_VERSION "0.1.0"

typedef struct vs_runtime vs_runtime;
typedef struct vs_region vs_region;
typedef struct vs_field vs_field;
typedef struct vs_partition vs_partition;
typedef struct vs_future vs_future;
typedef struct vs_task vs_task;

/* ---- Limits -------------------------------------------------------------------------------------
 * Input past one of these is refused at once, with VS_ERROR_LIMIT. */

#define VS_MAX_DIMS 3
#define VS_MAX_POINTS (INT64_C(1) << 62) /* in a root; also the largest magnitude of a bound */
#define VS_MAX_PIECES (INT64_C(1) << 24) /* in a partition */
#define VS_MAX_CLAUSES 4096              /* in a launch: uses, inputs, arguments and result */
#define VS_MAX_BYTES (INT64_C(1) << 30)  /* in an element, a result or a launch's arguments */
#define VS_MAX_ALIGNMENT 4096            /* of an element */
#define VS_MAX_NESTING 256               /* of partitions within partitions */

/* ---- Errors -------------------------------------------------------------------------------------
 * Errors are sticky. The first one goes to the handler and stays; after it, calls that would make
 * or launch something do nothing, and accept the NULL handles that such calls return. So a program
 * needs to test only the calls that block, or just vs_stop.
 *
 * When a task fails, the tasks that need its data or its result are skipped and the others run.
 * The failure turns sticky at the first blocking call that it affects, on every rank alike. Calls
 * that wait for particular data report only the errors that reached that data, so what an error
 * did not affect can still be read, exported and saved. */

typedef int vs_status; /* so that main can return one */
enum {
    VS_OK = 0,
    VS_ERROR_ARGUMENT,    /* a call was given bad input */
    VS_ERROR_SETTING,     /* an unknown key or a bad value in the settings */
    VS_ERROR_LIMIT,       /* input past a stated limit */
    VS_ERROR_MEMORY,      /* out of memory, or of threads */
    VS_ERROR_TASK,        /* a task failed */
    VS_ERROR_CHECK,       /* with check=on, a task did not do what it declared */
    VS_ERROR_DIVERGED,    /* ranks made different calls */
    VS_ERROR_FILE,        /* a file could not be read or written */
    VS_ERROR_UNSUPPORTED, /* the library was built without what the call needs */
};

typedef void (*vs_error_handler)(vs_status status, const char *message, void *context);

/* Replaces the default handler, which writes one line on stderr. NULL silences it. Local. */
void vs_on_error(vs_runtime *runtime, vs_error_handler handler, void *context);

/* The sticky error so far, without waiting, and its message ("" if none). Local. */
vs_status vs_error(const vs_runtime *runtime);
const char *vs_error_message(const vs_runtime *runtime);

/* ---- The runtime --------------------------------------------------------------------------------
 * A runtime owns the workers and everything made from it. A process may have several. */

/* Starts a runtime. `settings` is NULL or a list such as "workers=4,analysis=warnock"; the
 * environment variable VIEWSHED_OPTIONS is laid over it. Under an MPI launcher the runtime spans
 * all ranks. A bad setting gives a runtime that holds the error; NULL means no memory for one. */
vs_runtime *vs_start(const char *settings);

/* Waits for everything, frees the runtime and all its handles, and returns its status. */
vs_status vs_stop(vs_runtime *runtime);

/* Blocks until every task launched so far has finished, on every rank. Returns the sticky error,
 * or else the earliest failure in launch order. Until the next call the runtime makes no MPI call.
 */
vs_status vs_wait(vs_runtime *runtime);

/* This process's rank, the number of ranks, and this rank's number of workers. Local. */
int vs_rank(const vs_runtime *runtime);
int vs_ranks(const vs_runtime *runtime);
int vs_workers(const vs_runtime *runtime);

/* A piece count that cuts `bytes` of data, all fields together, into pieces small enough for
 * several time steps of them to stay in cache. It depends on the machine, and so may the rounding
 * of any reduction over such pieces. */
int64_t vs_cache_pieces(vs_runtime *runtime, int64_t bytes);

typedef enum vs_counter {
    VS_COUNT_TASKS,             /* tasks placed on this rank */
    VS_COUNT_LAUNCHES,          /* launches, single or index */
    VS_COUNT_LAUNCHES_REPLAYED, /* those of them that skipped the analysis */
    VS_COUNT_BYTES_SENT,        /* field values and reduction buffers */
    VS_COUNT_BYTES_RECEIVED,
    VS_COUNT_MESSAGES_SENT,    /* messages that carried those bytes */
    VS_COUNT_CONTROL_MESSAGES, /* all others sent: futures, waits, checks */
    VS_COUNT_ANALYSIS_WORK,    /* tasks, sets and index nodes that the analysis visited */
    VS_COUNT_RUNTIME_BYTES,    /* memory now held for bookkeeping */
} vs_counter;

/* This rank's count since vs_start. Message counts are complete after vs_wait. Local. */
int64_t vs_count(const vs_runtime *runtime, vs_counter counter);

/* ---- Regions ------------------------------------------------------------------------------------
 * A region is a set of points. A root is a box; any other region is a subset of one root, and
 * regions may overlap freely. Points are ordered as C orders an array: the last axis is fastest. */

/* The integers from lo up to, and not including, hi. */
typedef struct vs_range {
    int64_t lo, hi;
} vs_range;

/* One half-open range on each of `dims` axes. It is empty if hi <= lo on any of them. */
typedef struct vs_box {
    int dims;
    int64_t lo[VS_MAX_DIMS], hi[VS_MAX_DIMS];
} vs_box;

vs_box vs_box1(int64_t lo, int64_t hi);
vs_box vs_box2(int64_t lo0, int64_t hi0, int64_t lo1, int64_t hi1);
vs_box vs_box3(int64_t lo0, int64_t hi0, int64_t lo1, int64_t hi1, int64_t lo2, int64_t hi2);

/* A new root. Its name appears in messages. Bounds may be negative, but not reversed. */
vs_region *vs_region_create(vs_runtime *runtime, const char *name, vs_box bounds);

/* The points of `parent` that lie in a box. */
vs_region *vs_region_box(vs_region *parent, vs_box box);

/* The points of `parent` that are listed: `count` points of one coordinate per axis, in any order,
 * repeats allowed. A point outside the root is an error. */
vs_region *vs_region_points(vs_region *parent, const int64_t *points, int64_t count);

/* Set algebra on two regions of one root. */
vs_region *vs_region_union(vs_region *a, vs_region *b);
vs_region *vs_region_intersection(vs_region *a, vs_region *b);
vs_region *vs_region_difference(vs_region *a, vs_region *b);

/* The number of points, and the smallest box around them. Local. */
int64_t vs_region_size(vs_region *region);
vs_box vs_region_bounds(vs_region *region);

/* Gives up the handle. What was made from the region, and tasks that use it, are unaffected. */
void vs_region_destroy(vs_region *region);

/* ---- Fields -------------------------------------------------------------------------------------
 * A field holds one value for each point of a root, and reads as zero when new. Fields are
 * analysed apart. A rank pays only for the pages of a field that it touches. */

typedef enum vs_type {
    VS_BYTES, /* any other type of fixed size */
    VS_INT8,
    VS_INT16,
    VS_INT32,
    VS_INT64,
    VS_UINT8,
    VS_UINT16,
    VS_UINT32,
    VS_UINT64,
    VS_FLOAT,
    VS_DOUBLE,
} vs_type;

/* A field of a number type, or of elements of any size and alignment, on a root. */
vs_field *vs_field_create(vs_region *root, const char *name, vs_type type);
vs_field *vs_field_create_sized(vs_region *root, const char *name, size_t size, size_t alignment);

/* Gives up the handle. The memory goes when the last task that uses it has run. */
void vs_field_destroy(vs_field *field);

/* ---- Partitions ---------------------------------------------------------------------------------
 * A partition is a numbered list of subregions, its pieces, of one parent region. Pieces may
 * overlap and may leave points out; the runtime works out which. Each piece is placed on a rank:
 * in blocks by default, and as its source is if the partition is made from another one. */

/* `pieces` runs of consecutive points, whose sizes differ by at most one, the larger first. */
vs_partition *vs_partition_equal(vs_region *parent, int64_t pieces);

/* A grid of tiles over the parent's bounds, with counts[axis] along each axis, in point order. */
vs_partition *vs_partition_tiles(vs_region *parent, const int64_t *counts);

/* Each piece with the parent's points within `radius` of it on every axis: a halo. */
vs_partition *vs_partition_grow(vs_partition *source, int64_t radius);

/* Piece i is the part of the parent in boxes[i], or among the points numbered from starts[i] up to
 * starts[i + 1]. */
vs_partition *vs_partition_boxes(vs_region *parent, const vs_box *boxes, int64_t pieces);
vs_partition *vs_partition_points(vs_region *parent, const int64_t *points, const int64_t *starts,
                                  int64_t pieces);

/* Piece i is piece picks[i] of the source: "the next piece", "tile (i, k)". */
vs_partition *vs_partition_pick(vs_partition *source, const int64_t *picks, int64_t pieces);

/* A partition of `parent` whose piece i is the part of the source's piece i that lies in it. */
vs_partition *vs_partition_within(vs_region *parent, vs_partition *source);

/* Set algebra, piece by piece, on two partitions of one root with equally many pieces. */
vs_partition *vs_partition_union(vs_partition *a, vs_partition *b);
vs_partition *vs_partition_intersection(vs_partition *a, vs_partition *b);
vs_partition *vs_partition_difference(vs_partition *a, vs_partition *b);

/* The next five read a field as all earlier tasks leave it, in parallel, and block until they
 * have. A point field is of an integer type if it points into a 1-D root, and otherwise of elements
 * that hold one int64_t per axis. A value outside the root that it points into is an error. */

/* Piece i is the parent's points whose colour, an integer, is i. A negative colour is no piece. */
vs_partition *vs_partition_by_colour(vs_region *parent, vs_field *colour, int64_t pieces);

/* Piece i is the parent's points that the source's piece i points to, through a point field or
 * through a field of vs_range. */
vs_partition *vs_partition_image(vs_region *parent, vs_field *points, vs_partition *source);
vs_partition *vs_partition_image_ranges(vs_region *parent, vs_field *ranges, vs_partition *source);

/* Piece i is the parent's points that point into the target's piece i. */
vs_partition *vs_partition_preimage(vs_region *parent, vs_field *points, vs_partition *target);

/* Sorts the points of a 1-D region by `key`, an integer from 0 to pieces - 1, keeping the order of
 * equal keys. The values of `fields` (the key may be among them) move with their points. Returns
 * the partition whose piece i, a run of the region's points, holds key i. `current` is a disjoint,
 * complete partition of the region that says where the data now is. If `moved_to`, a VS_INT64
 * field, is not NULL, each point of it is set to where that point's values went. */
vs_partition *vs_regroup(vs_partition *current, vs_field *key, int64_t pieces,
                         vs_field *const *fields, int field_count, vs_field *moved_to);

/* Places piece i on ranks[i], for later launches and for partitions made from this one later. */
vs_status vs_partition_place(vs_partition *partition, const int *ranks);

/* A piece, as a region that can be used and partitioned again. The handle is the partition's: it
 * lasts as long as the partition's does, and is not destroyed by itself. */
vs_region *vs_piece(vs_partition *partition, int64_t piece);

/* The number of pieces. Local. */
int64_t vs_partition_pieces(vs_partition *partition);

/* Gives up the handle. What was made from the partition, and tasks that use it, are unaffected. */
void vs_partition_destroy(vs_partition *partition);

/* ---- Reduction operators ------------------------------------------------------------------------
 * A reducing task starts from a buffer of identities and never sees the field's values. Buffers
 * are folded into the field one by one, in launch order, as value = op(value, contribution), when
 * a later task needs the value. Integer arithmetic wraps. The bitwise operators take integers. */

typedef int vs_operator;
enum { VS_NO_OPERATOR, VS_SUM, VS_PRODUCT, VS_MIN, VS_MAX, VS_AND, VS_OR, VS_XOR };

/* Sets values[i] = op(values[i], contributions[i]) for i below count. Called from any worker. */
typedef void (*vs_fold_function)(void *values, const void *contributions, size_t count);

/* An operator on elements of `size` bytes. It need not commute. It lasts until vs_stop. */
vs_operator vs_operator_create(vs_runtime *runtime, const char *name, size_t size,
                               const void *identity, vs_fold_function fold);

/* ---- Launching tasks ----------------------------------------------------------------------------
 *     VS_LAUNCH(rt, axpy, vs_read_write(y, pieces), vs_read(x, pieces), VS_ARGS(alpha));
 *     vs_future *norm = VS_LAUNCH(rt, dot, vs_read(y, pieces), vs_returns(VS_DOUBLE, VS_SUM));
 *
 * A launch is a function and a list of clauses, most of them uses: a field, where, and a privilege.
 * If any use names a partition, this is an index launch: one task per piece, exactly as a loop of
 * single launches would be, and a region among the uses goes to every task.
 *
 * Two tasks are ordered only if they share a point of a field, unless both read it or both reduce
 * with one operator. Two uses of one task may share a point on the same terms, or if one reads and
 * the other is read-write. A task runs on the rank of the first piece that it writes, or else of
 * its first piece; in an index launch, only pieces of its partitions count. */

typedef enum vs_clause_kind {
    VS_READ,
    VS_READ_WRITE,
    VS_WRITE, /* the task sets every point, so old values are not brought to it */
    VS_REDUCE,
    VS_ARGUMENTS,
    VS_INPUT_FUTURE,
    VS_RESULT_TYPE,
} vs_clause_kind;

/* A region or a partition; the other is NULL. VS_WHERE makes one from either. */
typedef struct vs_where {
    vs_region *region;
    vs_partition *partition;
} vs_where;

/* Made by the functions below. */
typedef struct vs_clause {
    vs_clause_kind kind;
    vs_operator op;
    union {
        struct {
            vs_field *field;
            vs_where where;
        } use;
        struct {
            const void *bytes;
            size_t size;
        } arguments;
        vs_future *input;
        struct {
            vs_type type;
            size_t size;
        } result;
    } as;
} vs_clause;

inline vs_where vs_in_region(vs_region *region) {
    vs_where where = {region, NULL};
    return where;
}

inline vs_where vs_in_pieces(vs_partition *partition) {
    vs_where where = {NULL, partition};
    return where;
}

/* A use. Uses are numbered from 0 in the order given. */
inline vs_clause vs_use(vs_clause_kind privilege, vs_field *field, vs_where where, vs_operator op) {
    vs_clause clause = {privilege, op, {{field, where}}};
    return clause;
}

#define vs_read(field, where) vs_use(VS_READ, field, VS_WHERE(where), VS_NO_OPERATOR)
#define vs_read_write(field, where) vs_use(VS_READ_WRITE, field, VS_WHERE(where), VS_NO_OPERATOR)
#define vs_write(field, where) vs_use(VS_WRITE, field, VS_WHERE(where), VS_NO_OPERATOR)
#define vs_reduce(field, where, op) vs_use(VS_REDUCE, field, VS_WHERE(where), op)

/* Arguments. They are copied at the launch and never sent, so they must mean the same on every
 * rank. They may point to data that stays alive and unchanged until the task ends. */
vs_clause vs_arguments(const void *bytes, size_t size);
#define VS_ARGS(variable) vs_arguments(&(variable), sizeof(variable))

/* A future whose value the task needs. Inputs are numbered from 0 in the order given. */
vs_clause vs_input(vs_future *future);

/* The task returns a value. An index launch's values are reduced with `op` by a fixed tree over
 * the piece numbers: 0 with 1, 2 with 3, then those pairs, and so on. A single launch needs none.
 */
vs_clause vs_returns(vs_type type, vs_operator op);
vs_clause vs_returns_sized(size_t size, vs_operator op);

/* A task's body returns 0, or anything else to fail. It never waits. */
typedef int (*vs_task_function)(vs_task *task);

typedef struct vs_launch_info {
    size_t size; /* sizeof(vs_launch_info) */
    vs_task_function function;
    const char *name, *file; /* for messages; NULL, or strings that last until vs_stop */
    int line;
    int clause_count;
    const vs_clause *clauses;
} vs_launch_info;

/* Returns the future if the launch has a result, and NULL otherwise. It may run earlier tasks
 * before it returns, when many are unfinished, or this one, when it is ready and very short. When
 * the regions and partitions in use change, it may wait for earlier tasks and for other ranks. */
vs_future *vs_launch(vs_runtime *runtime, const vs_launch_info *launch);
#define VS_LAUNCH(runtime, function, ...) VS_CALL_(vs_launch, runtime, function, __VA_ARGS__)

/* Blocks until the value is there and copies its `size` bytes out, on every rank. Fails only if
 * the launch, or something that it needed, did. */
vs_status vs_future_wait(vs_future *future, void *value, size_t size);

/* Gives up the handle. Tasks that take the future as an input still get its value. */
void vs_future_destroy(vs_future *future);

/* ---- Inside a task ------------------------------------------------------------------------------
 * Only a task's own body calls these, and what they return is valid until it returns. A mistake in
 * one (no such use, the wrong element type) ends the body at once, by longjmp, and fails the task.
 */

/* The element at point p is data[sum over axes of (p[axis] - box.lo[axis]) * stride[axis]]. The
 * last axis has stride 1. Only the region's own points may be touched. */
typedef struct vs_view {
    void *data;
    vs_box box; /* the region's bounds */
    int64_t stride[VS_MAX_DIMS];
} vs_view;

#define VS_AT2(type, view, i, j)                                                                   \
    (((type *)(view).data)[((i) - (view).box.lo[0]) * (view).stride[0] + ((j) - (view).box.lo[1])])
#define VS_AT3(type, view, i, j, k)                                                                \
    (((type *)(view)                                                                               \
          .data)[((i) - (view).box.lo[0]) * (view).stride[0] +                                     \
                 ((j) - (view).box.lo[1]) * (view).stride[1] + ((k) - (view).box.lo[2])])

/* A 1-D use's memory, indexed by global point, and any use's memory as a view. */
void *vs_task_data(vs_task *task, int use, vs_type type, size_t size);
vs_view vs_task_view(vs_task *task, int use, vs_type type, size_t size);
#define VS_DATA(type, task, use) ((type *)vs_task_data(task, use, VS_TYPE_OF(type), sizeof(type)))
#define VS_VIEW(type, task, use) vs_task_view(task, use, VS_TYPE_OF(type), sizeof(type))

/* A 1-D use's points, as ascending runs from `next` up to `end`. */
typedef struct vs_runs {
    const vs_range *next, *end;
} vs_runs;
vs_runs vs_task_runs(vs_task *task, int use);

/* Loops over a 1-D use's points in ascending order. `break` leaves the whole loop. */
#define VS_FOR_POINTS(point, task, use)                                                            \
    for (vs_runs point##_runs = vs_task_runs(task, use); point##_runs.next < point##_runs.end;)    \
        for (const vs_range *point##_last = point##_runs.end, *point##_run = point##_runs.next;    \
             point##_run != NULL; point##_run = NULL)                                              \
            for (int64_t point = (point##_runs.end = point##_run, point##_run->lo),                \
                         point##_end = point##_run->hi;                                            \
                 point < point##_end ||                                                            \
                 (point##_runs.next++, point##_runs.end = point##_last, false);                    \
                 point++)

/* Any use's points, as disjoint boxes, and the smallest box around them. */
int64_t vs_task_box_count(vs_task *task, int use);
vs_box vs_task_box(vs_task *task, int use, int64_t index);
vs_box vs_task_bounds(vs_task *task, int use);

/* Which piece of an index launch this task is; 0 in a single launch. */
int64_t vs_task_piece(const vs_task *task);

/* The arguments (aligned as malloc aligns), an input's value, and the result, at first zeros. */
const void *vs_task_arguments(vs_task *task, size_t size);
const void *vs_task_input(vs_task *task, int input, vs_type type, size_t size);
void *vs_task_result(vs_task *task, vs_type type, size_t size);
#define VS_ARGS_OF(type, task) ((type const *)vs_task_arguments(task, sizeof(type)))
#define VS_INPUT(type, task, input)                                                                \
    (*(type const *)vs_task_input(task, input, VS_TYPE_OF(type), sizeof(type)))
#define VS_RESULT(type, task) (*(type *)vs_task_result(task, VS_TYPE_OF(type), sizeof(type)))

/* Says why the task fails, for the error message. Use it as `return vs_task_fail(...)`. */
int vs_task_fail(vs_task *task, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* ---- Spawning -----------------------------------------------------------------------------------
 * A task may launch children on parts of its own uses, to any depth. They start after it returns,
 * on its rank, under the same rules, and it counts as finished when they are. Under `read` a child
 * may read. Under `reduce` it may reduce with the same operator, and its buffer is folded into its
 * parent's. Under `write` and `read-write` it may do anything. Children take arguments, but have
 * neither inputs nor results. They may name the regions below, and regions and partitions that
 * came in the arguments and that the program keeps until the task has finished. A partition that
 * was made from data, or piece by piece from others, is refused: no rank need have all of it. */

void vs_spawn(vs_task *task, const vs_launch_info *launch);
#define VS_SPAWN(task, function, ...) VS_CALL_(vs_spawn, task, function, __VA_ARGS__)

/* A use's field, and the part of its region in a box. The handles are the task's. */
vs_field *vs_task_field(vs_task *task, int use);
vs_region *vs_task_region(vs_task *task, int use, vs_box box);

/* ---- Data from the launching program ------------------------------------------------------------
 * Fill and copy are launches like any other, and take a region or a partition. The rest block. */

/* Sets every point to the element at `value`, which is of the field's type. */
vs_status vs_fill(vs_field *field, vs_where where, const void *value, vs_type type, size_t size);
#define VS_FILL(field, where, variable)                                                            \
    vs_fill(field, VS_WHERE(where), &(variable), VS_TYPE_OF(__typeof__(variable)), sizeof(variable))

/* Copies the n-th point of the source to the n-th point of the target, piece by piece if they are
 * partitions. They have equally many points, of one element type, and may overlap. */
vs_status vs_copy(vs_field *target, vs_where to, vs_field *source, vs_where from);
#define VS_COPY(target, to, source, from) vs_copy(target, VS_WHERE(to), source, VS_WHERE(from))

/* Copies between a box of a field and the caller's array, in which `array` is the box's first
 * element and a step along an axis is strides[axis] bytes (NULL: dense). Each rank gives its own
 * box, which may be empty: all-to-one export is every other rank giving an empty box. Where
 * imported boxes overlap, the lowest rank's values stay. */
vs_status vs_import(vs_field *field, vs_box box, const void *array, const int64_t *strides);
vs_status vs_export(vs_field *field, vs_box box, void *array, const int64_t *strides);

/* Blocks until the tasks launched so far that change these points have finished. */
vs_status vs_wait_for(vs_field *field, vs_region *region);

/* Gives the program itself a region's memory, on every rank, with VS_READ, VS_READ_WRITE or
 * VS_WRITE. Every rank must write the same values. Until vs_release, the field cannot be accessed
 * again, and a launch that interferes with the access is refused. */
vs_status vs_access(vs_field *field, vs_region *region, vs_clause_kind privilege, vs_view *view);
void vs_release(vs_field *field);

/* Gives back the memory of every copy of these points but their owner's. No value changes. */
vs_status vs_evict(vs_field *field, vs_region *region);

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

/* ---- Checkpoints --------------------------------------------------------------------------------
 * A checkpoint is one HDF5 file that all ranks can reach. It holds whole fields, each as a dataset
 * of the field's name, shape and type, and a blob: `size` bytes of the program's own, such as its
 * step number. It says nothing of ranks or partitions, so any can load it. Each rank reads or
 * writes an equal share. Both calls block, and return the same status on every rank. */

#define VS_MAX_SAVED_FIELDS 4096 /* in a call */
#define VS_MAX_BLOB (1 << 20)    /* bytes */

/* Saves the fields as all earlier tasks leave them, and rank 0's blob. Until the new file is whole
 * and on the disk it is PATH.partial, so a crash or a failure leaves what was at `path` as it was.
 */
vs_status vs_save(vs_runtime *runtime, const char *path, vs_field *const *fields, int field_count,
                  const void *blob, size_t size);

/* Sets each field from the saved one of its name, which has the same bounds and type, and sets the
 * blob on every rank. What is not asked for is skipped: the blob, if `size` is 0. A damaged or
 * mismatched file is refused, with VS_ERROR_FILE, before anything changes. */
vs_status vs_load(vs_runtime *runtime, const char *path, vs_field *const *fields, int field_count,
                  void *blob, size_t size);

#pragma GCC visibility pop

/* ---- What the macros need from each language ------------------------------------------------- */

#ifdef __cplusplus
}

inline vs_where vs_where_(vs_region *region) { return vs_in_region(region); }
inline vs_where vs_where_(vs_partition *partition) { return vs_in_pieces(partition); }

template <class T> constexpr vs_type vs_type_of_() {
    if (std::is_same<T, float>::value || std::is_same<T, double>::value)
        return sizeof(T) == sizeof(float) ? VS_FLOAT : VS_DOUBLE;
    if (!std::is_integral<T>::value || std::is_same<T, bool>::value) return VS_BYTES;
    int width = sizeof(T) == 1 ? 0 : sizeof(T) == 2 ? 1 : sizeof(T) == 4 ? 2 : 3;
    return static_cast<vs_type>((std::is_signed<T>::value ? VS_INT8 : VS_UINT8) + width);
}

template <class Result, class Launcher>
Result vs_call_(Result (*call)(Launcher *, const vs_launch_info *), Launcher *launcher,
                vs_task_function function, const char *name, const char *file, int line,
                std::initializer_list<vs_clause> clauses) {
    vs_launch_info launch = {sizeof launch,  function, name,
                             file,           line,     static_cast<int>(clauses.size()),
                             clauses.begin()};
    return call(launcher, &launch);
}

#define VS_WHERE(where) vs_where_(where)
#define VS_TYPE_OF(type) vs_type_of_<std::remove_cv_t<type>>()
#define VS_CALL_(call, launcher, function, ...)                                                    \
    vs_call_(call, launcher, function, #function, __FILE__, __LINE__, {__VA_ARGS__})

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
#define VS_WHERE(where) _Generic((where), vs_partition *: vs_in_pieces, default: vs_in_region)(where)
#define VS_TYPE_OF(type) _Generic(*(type *)0,                                                      \
    char: (char)-1 < 0 ? VS_INT8 : VS_UINT8, signed char: VS_INT8, unsigned char: VS_UINT8,        \
    short: VS_INT16, unsigned short: VS_UINT16, int: VS_INT32, unsigned: VS_UINT32,                \
    long: VS_INT64, unsigned long: VS_UINT64, long long: VS_INT64, unsigned long long: VS_UINT64,  \
    float: VS_FLOAT, double: VS_DOUBLE, default: VS_BYTES)
#define VS_CALL_(call, launcher, function, ...)                                                    \
    call(launcher, &(vs_launch_info){sizeof(vs_launch_info), function, #function, __FILE__,        \
        __LINE__, (int)(sizeof((vs_clause[]){__VA_ARGS__}) / sizeof(vs_clause)),                   \
        (vs_clause[]){__VA_ARGS__}})
#define VS_LOOP_(function, ...)                                                                    \
    &(vs_loop_info){sizeof(vs_loop_info), function, #function, __FILE__, __LINE__,                 \
        (int)(sizeof((vs_clause[]){__VA_ARGS__}) / sizeof(vs_clause)), (vs_clause[]){__VA_ARGS__}}
/* clang-format on */

#endif
#endif
