/* Running one task's body. */
#ifndef VS_EXEC_TASK_H
#define VS_EXEC_TASK_H

#include "exec/buffer.h"
#include "memory/storage.h"
#include "plan/shape.h"
#include "sched/sched.h"

struct vs_future {
    vs_forest *forest;
    size_t references;
    vs_type type;
    size_t size;
    uint64_t step;             /* that makes it; what follows is good once that has finished */
    const vs_failure *failure; /* the earliest that reached it */
    _Alignas(max_align_t) char value[];
};

/* What checking mode adds to running a task, and to folding its buffer. */
typedef struct vs_checks {
    void (*run)(vs_task *task); /* in place of the body */
    bool (*fold)(vs_pool *pool, const vs_shape *shape, int64_t piece, uint32_t use,
                 const vs_set *points, vs_failure *failure);
} vs_checks;

/* What a worker keeps for the tasks that it runs. */
typedef struct vs_workspace {
    _Alignas(VS_CACHE_LINE) vs_pool pool;
    vs_memory *memory; /* for each use of the running task */
    size_t memory_count;
    const vs_checks *checks; /* or NULL */
    struct vs_checker *checker;
    unsigned until_sample; /* tasks to run before one is timed */
    int64_t last_tick;     /* of the rough clock, after a brief task */
    /* The running task, for the stall message. Relaxed: each is harmless if stale. */
    _Atomic(const char *) running_name, running_file;
    _Atomic int64_t running_line, running_piece;
    _Atomic int64_t bytes_sent, bytes_received, messages_sent;
} vs_workspace;

static inline vs_workspace *vs__workspace(const vs_worker *worker) { return worker->local; }

/* Says that a task, and all that it spawned, has ended. `failure` is NULL if all went well. */
typedef void (*vs_ending_function)(vs_worker *worker, void *context, const vs_failure *failure);

/* Work that a body leaves behind: its children. If a body sets one, `start` is called once after it
 * returns and must see to it that `ending` is called, perhaps later and on another worker. The task
 * is good only during `start`; its buffers, packed by then, last until the ending. If task->failure
 * is set, no child may run. */
typedef struct vs_sequel {
    void (*start)(struct vs_sequel *sequel, vs_task *task, vs_ending_function ending,
                  void *context);
} vs_sequel;

struct vs_task {
    vs_worker *worker;
    const vs_shape *shape;
    vs_set *const *points; /* of each use */
    vs_buffer *buffers;    /* of each reducing use */
    int64_t piece;
    const void *arguments;
    size_t argument_size;
    vs_future *const *inputs;
    void *result;
    void *context; /* of an internal launch */

    /* The rest is set by vs__task_run. */
    const vs_memory *memory; /* of each use; NULL if each is its field's */
    vs_sequel *sequel;
    int64_t failure_order; /* ranks a failure among its launch's; the piece unless the body says */
    jmp_buf escape;
    vs_failure failure; /* only its status is good unless that is an error */
};

/* Gives the task its buffers of identities, runs its body, and packs the buffers. False if it
 * failed, and then the message names the task. The buffers count their points either way. */
bool vs__task_run(vs_task *task);

/* Counts the buffers' points, for a task that will not run. */
void vs__task_open_buffers(vs_task *task);

/* The pieces of vs__task_run. */
void *vs__task_take_buffer(vs_task *task, const vs_declared_use *use);
void vs__task_call_body(vs_task *task);
void vs__name_failure(vs_failure *failure, const vs_shape *shape, int64_t piece);

/* Ends the body at once, and fails the task. */
_Noreturn void vs__task_abort(vs_task *task, vs_status status, const char *format, ...)
    VS_PRINTF(3, 4) VS_COLD;

/* The task that this thread is running, or NULL. */
extern _Thread_local vs_task *vs__running_task;

static inline const vs_set *vs__task_points(const vs_task *task, int use) {
    return task->points[use];
}

static inline const vs_memory *vs__task_memory(const vs_task *task, int use) {
    return task->memory ? &task->memory[use] : &task->shape->uses[use].field->storage->memory;
}

static inline void *vs__task_context(const vs_task *task) { return task->context; }

#endif
