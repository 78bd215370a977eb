/* One run of one program: the library's handles, each beside the oracle's idea of it. */
#ifndef PROPERTY_WORLD_H
#define PROPERTY_WORLD_H

#include <stdatomic.h>

#include "arena.h"
#include "elements.h"
#include "sets.h"

typedef enum feature {
    WITH_REDUCE,
    WITH_FUTURES,
    WITH_FILL,
    WITH_COPY,
    WITH_ACCESS,
    WITH_IMPORT,
    WITH_EXPORT,
    WITH_EVICT,
    WITH_DERIVE,
    WITH_REGROUP,
    WITH_SPAWN,
    WITH_FAILURES,
    WITH_DESTROY,
    WITH_LOOPS,
    WITH_SLOW,
    WITH_LARGE,
    WITH_PLACE,
    WITH_ORDER,
    WITH_REPLAY,
    WITH_VERIFY,
    WITH_WARNOCK,
    WITH_PAINTER,
    FEATURE_COUNT
} feature;

enum { POOL_CAPACITY = 64, UNKNOWN_RANK = -1 };

/* What regions, partitions, fields and futures begin with. */
typedef struct entry {
    char name[24];
    uint64_t tag; /* says which step made it, whatever other steps the program has */
    bool pinned;  /* a spawning task may name it, so it is never destroyed */
    const space *space;
} entry;

typedef struct pool {
    entry *entries[POOL_CAPACITY];
    int count;
} pool;

typedef struct partition partition;

typedef struct region {
    entry entry;
    vs_region *handle;
    set points;
    partition *owner; /* if it is a piece */
    int rank;         /* where a piece is known to be placed */
} region;

struct partition {
    entry entry;
    vs_partition *handle;
    const set *parent; /* NULL where the model does not say */
    region *pieces;
    int count;
    bool disjoint, complete;
    bool picked; /* as regions, its pieces may be those of its source, and placed as they are */
    bool plain;  /* made from a region alone, so children may use it */
};

/* A region or a partition; the other is NULL. */
typedef struct where {
    region *region;
    partition *partition;
} where;

typedef struct field {
    entry entry;
    vs_field *handle;
    const element *element;
    uint8_t *values;
    bool *spoilt; /* by a task that failed or was skipped */
    struct history *histories;
    int age; /* how many buffers have been made for it */
} field;

typedef struct future {
    entry entry;
    vs_future *handle;
    const element *element;
    uint8_t *value;
    bool spoilt;
    int first_node, end_node; /* its tasks, in the order */
} future;

typedef struct world {
    vs_runtime *runtime;
    int rank, ranks;
    bool with[FEATURE_COUNT];
    bool printing;
    bool checking;    /* with check=on, which may run a body more than once */
    int usual_pieces; /* most partitions have this many, so that launches can combine them */

    pool regions, partitions, fields, futures;
    vs_operator stirs[ELEMENT_KINDS][OPERATOR_END - STIR];
    struct order *order;
    struct observed *observed; /* or NULL */
    struct launch *first_launch, *last_launch;

    dice fresh;        /* for values: unlike a step's own dice, these differ in each round */
    unsigned dropped;  /* the parts of the current step that shrinking has taken out */
    uint64_t next_tag; /* for the next entry */
    int names, launches, tasks, naps;
    int64_t bytes;     /* that tasks touch; with `tasks`, it bounds a program's cost */
    int first_failure; /* the number of the first launch with a failing task, or 0 */
    bool ended;        /* a failure has turned sticky */

    atomic_bool wrong;
    atomic_int clock;
} world;

/* Reports the first disagreement between the library and the oracle. Any thread may call it. */
void mismatch(world *world, const char *format, ...) __attribute__((format(printf, 2, 3)));
void expect_status(world *world, const char *call, vs_status status, vs_status expected);
void expect_value(world *world, const char *reader, const field *field, int point,
                  const void *value, const void *expected);

/* Notes the status of a call that blocked, on data that a failure has or has not reached. Returns
 * whether the call delivered. */
bool blocked(world *world, const char *call, vs_status status, bool spoilt);

/* The program's listing, when it is asked for. */
void say(const world *world, const char *format, ...) __attribute__((format(printf, 2, 3)));
void say_box(const world *world, vs_box box);
void say_set(const world *world, const set *points);

entry new_entry(world *world, char letter, const space *space);
bool pool_full(const pool *pool);
void pool_add(pool *pool, entry *entry);
void pool_remove(pool *pool, const entry *entry);

/* A random entry among those that suit, or NULL. The choice stays the same when other entries come
 * or go, so that taking one step out of a program leaves the other steps as they were. */
typedef bool (*filter)(const void *entry, const void *context);
void *choose(const pool *pool, dice *dice, filter suits, const void *context);

/* With a NULL space, any will do; with 0 pieces, any count. A region may be a piece. */
region *choose_region(world *world, dice *dice, const space *space);
partition *choose_partition(world *world, dice *dice, const space *space, int pieces);
field *choose_field(world *world, dice *dice, const space *space);

vs_where where_handle(where where);
const char *where_name(where where);
int where_pieces(where where);
const set *where_points(where where, int piece);

void create_operators(world *world);
vs_operator operator_handle(const world *world, const element *element, int op);
uint8_t *value_at(const field *field, int point);
bool any_spoilt(const field *field, const set *points);

/* Where a point is in the memory of a task or of an access. */
uint8_t *view_at(vs_view view, const field *field, int point);

#endif
