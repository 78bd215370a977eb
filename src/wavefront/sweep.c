/* Running a loop: one launch for each of the agenda's.
 *
 * Each launch takes the future of the one before it as an input. That is the barrier: it holds on
 * any number of ranks, moves no field, and skips every later level once a body has failed. */
#include "data/where.h"
#include "exec/task.h"
#include "launch/clauses.h"
#include "launch/launch.h"
#include "wavefront/uses.h"

enum { BATCH = 128 };

/* What the tasks of one launch share. */
typedef struct stage {
    vs_schedule *schedule;
    vs_loop_function body;
    int64_t first_chunk;
} stage;

static void release_stage(void *context) {
    stage *done = context;
    vs_schedule *schedule = done->schedule;
    VS_DELETE(schedule->forest->heap, done);
    vs__schedule_release(schedule);
}

/* ---- In the tasks ---- */

static const vs_agenda *agenda_of(const vs_task *task) {
    return &((const stage *)vs__task_context(task))->schedule->agenda;
}

/* Ranks a failure by its index. The ranks start above those of pieces, which are the default. */
static void rank_failure(vs_task *task, const int64_t *index) {
    const vs_agenda *agenda = agenda_of(task);
    int64_t position = 0;
    for (int axis = 0; axis < agenda->dims; axis++) {
        const vs_range range = agenda->range[axis];
        position = position * vs__length(range) +
                   (VS_LEAST(VS_MOST(index[axis], range.lo), range.hi - 1) - range.lo);
    }
    task->failure_order = VS_MAX_PIECES + position;
}

VS_COLD static int fail_in_run(vs_task *task, vs_box run, int status) {
    if (task->failure_order >= VS_MAX_PIECES) return 1;
    rank_failure(task, run.lo);
    if (task->failure.status == VS_OK) vs_task_fail(task, "it returned %d", status);
    const vs_failure cause = task->failure;
    for (int axis = 0; axis < run.dims; axis++) run.hi[axis]--;
    return vs_task_fail(task, "in the run from %s to %s: %s", vs__point_text(run.lo, run.dims).text,
                        vs__point_text(run.hi, run.dims).text, cause.message);
}

/* The boxes are made ahead. Passing one that has only just been written stalls the processor, and
 * then the cache misses of short runs no longer overlap. */
static int run_batch(vs_task *task, const stage *shared, int64_t first, int64_t count) {
    const vs_agenda *agenda = &shared->schedule->agenda;
    vs_box runs[BATCH];
    memset(runs, 0, (size_t)count * sizeof *runs);
    for (int64_t k = 0; k < count; k++) {
        runs[k].dims = agenda->dims;
        for (int axis = 0; axis < agenda->dims; axis++) {
            runs[k].lo[axis] = vs__agenda_run(agenda, first + k)[axis].lo;
            runs[k].hi[axis] = vs__agenda_run(agenda, first + k)[axis].hi;
        }
    }
    for (int64_t k = 0; k < count; k++) {
        const int status = shared->body(task, runs[k]);
        if (status != 0 || task->failure.status != VS_OK) return fail_in_run(task, runs[k], status);
    }
    return 0;
}

static int run_chunk(vs_task *task) {
    const stage *shared = vs__task_context(task);
    const vs_range runs = vs__chunk_runs(agenda_of(task), shared->first_chunk + task->piece);
    task->failure_order = task->piece; /* checking mode runs a task more than once */
    for (int64_t first = runs.lo; first < runs.hi; first += BATCH)
        if (run_batch(task, shared, first, VS_LEAST(runs.hi - first, BATCH)) != 0) return 1;
    if (task->sequel) return vs_task_fail(task, "the body of a wavefront loop cannot spawn");
    if (task->shape->has_result) VS_RESULT(uint8_t, task) = 0;
    return 0;
}

int vs_task_fail_at(vs_task *task, const int64_t *index, const char *format, ...) {
    if (task->shape->function != run_chunk || !index)
        vs__task_abort(task, VS_ERROR_TASK, "vs_task_fail_at needs a wavefront loop, and an index");
    vs_failure cause;
    va_list values;
    va_start(values, format);
    vs__describe_list(&cause, VS_ERROR_TASK, format ? format : "it gave no reason", values);
    va_end(values);
    rank_failure(task, index);
    return vs_task_fail(task, "at index %s: %s", vs__point_text(index, agenda_of(task)->dims).text,
                        cause.message);
}

/* ---- Launching ---- */

/* The loop's clauses keep their numbers. After them each recurrence reads its sources. */
static int place_uses(vs_schedule *schedule, int64_t launch, const vs_loop_info *loop,
                      vs_clause *clauses) {
    int count = loop->clause_count;
    for (int k = 0; k < loop->clause_count; k++) {
        vs_clause *use = &clauses[k];
        *use = loop->clauses[k];
        if (!vs__has_reach(use)) continue;
        vs_field *field = use->as.use.field;
        vs_loop_reach reach = vs__reach_of(use);
        if (reach == VS_AT_SOURCES && use->kind != VS_READ) {
            vs_where sources = vs__schedule_where(schedule, launch, reach, field->root);
            clauses[count++] = vs_use(VS_READ, field, sources, VS_NO_OPERATOR);
            reach = VS_AT_INDEX;
        }
        *use = vs_use(use->kind, field, vs__schedule_where(schedule, launch, reach, field->root),
                      VS_NO_OPERATOR);
    }
    return count;
}

/* No single level fills a huge page, so no launch would ask for them. */
static void advise_pages(const vs_schedule *schedule, const vs_loop_info *loop) {
    const vs_set *all = schedule->root->points;
    if (schedule->forest->ranks > 1 || schedule->agenda.size <= vs__set_volume(all) / 2) return;
    for (int k = 0; k < loop->clause_count; k++) {
        const vs_clause *use = &loop->clauses[k];
        if (!vs__changes(use) || use->as.use.field->root != schedule->root) continue;
        vs_storage *storage = use->as.use.field->storage;
        if (!storage->advised) vs__storage_advise(storage, all);
        storage->advised = true;
    }
}

static void sweep(vs_call *call, vs_schedule *schedule, const vs_loop_info *loop) {
    vs__loop_check(call, schedule, loop);
    vs__schedule_tidy(schedule);
    advise_pages(schedule, loop);
    vs_heap *heap = call->forest->heap;
    const size_t bytes = (2 * (size_t)loop->clause_count + 2) * sizeof(vs_clause);
    vs_clause *clauses = vs__allocate(heap, bytes);
    const int64_t launches = vs__agenda_launches(&schedule->agenda);
    vs_future *barrier = NULL;
    for (int64_t launch = 0; launch < launches; launch++) {
        int count = place_uses(schedule, launch, loop, clauses);
        if (barrier) clauses[count++] = vs_input(barrier);
        if (launch < launches - 1) clauses[count++] = vs_returns(VS_UINT8, VS_OR);

        stage *shared = VS_NEW(heap, stage);
        *shared = (stage){vs__schedule_retain(schedule), loop->function,
                          vs__launch_chunks(&schedule->agenda, launch).lo};
        const vs_launch_info info = {sizeof info, run_chunk, loop->name, loop->file,
                                     loop->line,  count,     clauses};
        vs_future *next = vs__launch(
            call, &info, &(vs_launch_extras){.context = shared, .release = release_stage});
        vs__future_release(barrier);
        barrier = next;
    }
    vs__free(heap, clauses, bytes);
}

/* A loop that an earlier error has dropped leaves its fields short of the sequential answer. */
static void abandon_if_dropped(const vs_loop_info *loop) {
    if (!loop || loop->size != sizeof *loop || !loop->clauses || vs__running_task) return;
    for (int k = 0; k < VS_LEAST(loop->clause_count, VS_MAX_LOOP_CLAUSES); k++)
        if (vs__changes(&loop->clauses[k]))
            vs__abandon_after_error(&loop->clauses[k].as.use.field, 1);
}

vs_status vs_sweep(vs_schedule *schedule, const vs_loop_info *loop) {
    abandon_if_dropped(loop);
    vs_call call;
    VS_ENTER(call, VS_RUNTIME_OF(schedule), VS_MAKES, call.status);
    vs__need(&call, schedule, "the schedule");
    sweep(&call, schedule, loop);
    return vs__leave(&call);
}

vs_status vs_wavefront(vs_region *root, vs_box range, vs_loop_shape shape,
                       const vs_loop_info *loop) {
    abandon_if_dropped(loop);
    vs_call call;
    VS_ENTER(call, VS_RUNTIME_OF(root), VS_MAKES, call.status);
    vs__shape_check(&call, root, range, &shape);
    vs_schedule *schedule = vs__schedule_recall(&call, root, range, &shape);
    sweep(&call, schedule, loop);
    vs__schedule_release(schedule);
    return vs__leave(&call);
}
