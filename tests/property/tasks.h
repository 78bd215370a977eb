/* Launches and their tasks. The oracle works out, before a launch is made, all that each task must
 * find and all that it will store. The task's body compares the one and stores the other. */
#ifndef PROPERTY_TASKS_H
#define PROPERTY_TASKS_H

#include "world.h"

enum { MAX_USES = 4, MAX_INPUTS = 2, MAX_CHILDREN = 3, LONG_ARGUMENT_BYTES = 200 };

typedef struct use {
    field *field;
    where where;
    vs_clause_kind privilege;
    int op;
    int parent_use; /* in a child: the use that it is part of */
    vs_box box;     /* in a child whose region has no handle: what it takes of that use */
} use;

/* One use by one task. Values are packed in point order. */
typedef struct visit {
    const set *points;
    uint8_t *before, *after; /* for a reduction: a value to try the identity on, and its share */
} visit;

typedef struct task {
    struct launch *launch;
    struct task *ancestor; /* the one that the program launched; maybe this one */
    int piece, rank, node;
    visit visits[MAX_USES];
    uint8_t *result;
    struct launch *children[MAX_CHILDREN];
    int child_count;
    bool slow, fails, skipped;
    atomic_int runs, started, ended; /* on the world's clock; children count for their ancestor */
} task;

/* Makes a launch store indices, and not arbitrary values. */
typedef struct domain {
    vs_box box;  /* each value is a point in it, */
    bool ranges; /* or a vs_range */
} domain;

typedef struct launch {
    world *world;
    struct launch *next;
    int number, depth;
    use uses[MAX_USES];
    int use_count;
    const future *inputs[MAX_INPUTS];
    int input_count;
    const element *result; /* or NULL */
    int result_op;
    const domain *domain; /* or NULL */
    bool long_arguments, spawns, slow, fails;
    task *tasks;
    int task_count;
} launch;

/* launches.c */
launch *begin_launch(world *world);
bool add_use(launch *launch, use added);
int launch_pieces(const launch *launch);
void say_launch(const launch *launch);
void perform(launch *launch);

/* oracle.c. `memory` is what each use works on: a field's values or a parent's buffer. */
void predict_task(task *task, uint8_t *const *memory);
uint8_t *predict_result(const launch *launch);
task *make_tasks(launch *launch, task *ancestor);

/* body.c */
vs_future *submit(launch *launch, vs_task *parent);
void check_runs(const launch *launch);

static inline bool reads(vs_clause_kind privilege) {
    return privilege == VS_READ || privilege == VS_READ_WRITE;
}

static inline bool overwrites(vs_clause_kind privilege) {
    return privilege == VS_WRITE || privilege == VS_READ_WRITE;
}

#endif
