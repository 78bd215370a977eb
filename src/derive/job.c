#include "derive/job.h"

#include "geometry/sort.h"

#include <pthread.h>
#include <stdlib.h>

/* It is on the runtime's heap, because tasks may outlive a call that an error cuts short. */
typedef struct job {
    vs_work work;
    const void *context;
    const char *name;
    vs_launch_extras extras;
    pthread_mutex_t lock; /* over all that follows */
    pthread_cond_t idle;
    int running;
    bool over; /* the context is gone, so tasks do nothing */
    vs_parcel *parcels;
    vs_failure failure;
} job;

void *vs__parcel_add(vs_stint *stint, size_t size) {
    vs_parcel *parcel = malloc(sizeof *parcel + size);
    if (!parcel)
        vs__raise(&stint->heap, VS_ERROR_MEMORY, "out of memory, asking for %zu bytes", size);
    *parcel = (vs_parcel){.piece = vs_task_piece(stint->task), .size = size};
    *stint->last = parcel;
    stint->last = &parcel->next;
    return parcel->words;
}

static bool clock_in(job *self) {
    pthread_mutex_lock(&self->lock);
    bool wanted = !self->over;
    self->running += wanted;
    pthread_mutex_unlock(&self->lock);
    return wanted;
}

static void clock_out(job *self, vs_stint *stint, const vs_failure *failure) {
    pthread_mutex_lock(&self->lock);
    *stint->last = self->parcels;
    self->parcels = stint->parcels;
    if (failure) {
        vs_failure named;
        vs__describe(&named, failure->status, "%s: %s", self->name, failure->message);
        named.piece = vs_task_piece(stint->task);
        vs__keep_earliest(&self->failure, &named);
    }
    if (--self->running == 0) pthread_cond_signal(&self->idle);
    pthread_mutex_unlock(&self->lock);
}

static bool attempt(vs_work work, vs_stint *stint, vs_guard *guard) {
    if (!VS_TRY(&stint->heap, guard)) return false;
    work(stint);
    return true;
}

/* Bad data is the call's error and not the task's: a failed task would poison what it uses. */
static int run_stint(vs_task *task) {
    job *self = *(job *const *)vs_task_arguments(task, sizeof self);
    VS_RESULT(int32_t, task) = 0;
    if (!clock_in(self)) return 0;
    vs_stint stint = {.task = task, .context = self->context, .last = &stint.parcels};
    vs_guard guard;
    bool done = attempt(self->work, &stint, &guard);
    vs__heap_clear(&stint.heap);
    clock_out(self, &stint, done ? NULL : &guard.failure);
    VS_RESULT(int32_t, task) = !done;
    return 0;
}

/* The parcels become blocks of the runtime's heap, so that no later error can leak them. */
static void close_job(vs_heap *heap, job *self) {
    pthread_mutex_lock(&self->lock);
    self->over = true;
    while (self->running > 0) pthread_cond_wait(&self->idle, &self->lock);
    pthread_mutex_unlock(&self->lock);
    for (vs_parcel *parcel = self->parcels; parcel; parcel = parcel->next) {
        parcel->block.next = heap->blocks;
        if (heap->blocks) heap->blocks->previous = &parcel->block;
        heap->blocks = &parcel->block;
    }
}

static void launch_and_wait(vs_call *call, job *self, const vs_clause *uses, int use_count) {
    vs_heap *heap = call->forest->heap;
    size_t bytes = ((size_t)use_count + 2) * sizeof *uses;
    vs_clause *clauses = vs__allocate(heap, bytes);
    memcpy(clauses, uses, (size_t)use_count * sizeof *uses);
    clauses[use_count] = VS_ARGS(self);
    clauses[use_count + 1] = vs_returns(VS_INT32, VS_MAX);
    vs_launch_info launch = {sizeof launch, run_stint, call->name, NULL, 0, use_count + 2, clauses};
    vs_future *future = vs__launch(call, &launch, &self->extras);
    vs__free(heap, clauses, bytes);
    int32_t failed;
    vs__future_take(call, future, &failed);
    if (failed) vs__agree(call, &self->failure);
}

static void list_parcels(vs_heap *heap, vs_parcel *first, vs_parcels *parcels) {
    typedef struct {
        int64_t piece;
        vs_parcel *parcel;
    } numbered;
    VS_VECTOR(numbered) all = {0};
    for (; first; first = first->next) VS_PUSH(heap, all, (numbered){first->piece, first});
    vs__sort_records(heap, all.items, all.count, sizeof(numbered));
    VS_EACH (numbered, each, all) VS_PUSH(heap, *parcels, each->parcel);
    VS_DISCARD(heap, all);
}

static void run(vs_call *call, vs_work work, const void *context, vs_launch_extras extras,
                const vs_clause *uses, int use_count, vs_parcels *parcels) {
    vs_heap *heap = call->forest->heap;
    job *self = VS_NEW(heap, job);
    *self = (job){work,
                  context,
                  call->name,
                  extras,
                  .lock = PTHREAD_MUTEX_INITIALIZER,
                  .idle = PTHREAD_COND_INITIALIZER};
    vs_guard guard;
    guard.failure.status = VS_OK;
    if (VS_TRY(heap, &guard)) launch_and_wait(call, self, uses, use_count);
    VS_END_TRY(heap, &guard);
    close_job(heap, self);
    if (guard.failure.status != VS_OK) vs__raise_failure(heap, &guard.failure);
    if (parcels) list_parcels(heap, self->parcels, parcels);
    VS_DELETE(heap, self);
}

void vs__job_run(vs_call *call, vs_work work, const void *context, const vs_clause *uses,
                 int use_count, vs_parcels *parcels) {
    run(call, work, context, (vs_launch_extras){.trusted = true}, uses, use_count, parcels);
}

void vs__job_run_regardless(vs_call *call, vs_work work, const void *context, vs_clause use,
                            vs_purpose purpose) {
    vs_launch_extras extras = {.trusted = true, .regardless = true, .purpose = purpose};
    run(call, work, context, extras, &use, 1, NULL);
}

void vs__parcels_discard(vs_heap *heap, vs_parcels *parcels) {
    VS_EACH (vs_parcel *, parcel, *parcels) vs__free_block(heap, &(*parcel)->block + 1);
    VS_DISCARD(heap, *parcels);
}
