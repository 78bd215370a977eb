#include "check/trial.h"

#include "geometry/order.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>

/* As doubles, -0.12 and 1e132: a small sum changes the first, and they fall on both sides of usual
 * values, so that a minimum and a maximum each notice one. */
enum { POISON_FIRST = 0xBF, POISON_SECOND = 0x5B };
enum { LEAST_GUARD_BYTES = 1 << 30 };

vs_use_text vs__use_text(const vs_shape *shape, uint32_t use) {
    vs_use_text result;
    snprintf(result.text, sizeof result.text, "use %" PRIu32 " (%s, field '%s')", use,
             vs__privilege_name(shape->uses[use].privilege), shape->uses[use].field->name);
    return result;
}

static bool share_memory(const vs_declared_use *a, const vs_declared_use *b) {
    return a == b || (a->field == b->field && !a->reduction && !b->reduction);
}

static void add_copy(vs_checker *checker, const vs_task *task, uint32_t first) {
    vs_geometry *geometry = &checker->geometry;
    const vs_declared_use *uses = task->shape->uses;
    const vs_field *field = uses[first].field;
    vs_private copy = {.use = first};
    vs_set *written = NULL;
    for (uint32_t i = first; i < task->shape->use_count; i++) {
        if (!share_memory(&uses[first], &uses[i])) continue;
        vs_set *points = vs__set_adopt(geometry, task->points[i]);
        copy.points = vs__set_unite(geometry, copy.points, points);
        if (uses[i].privilege != VS_READ) written = vs__set_unite(geometry, written, points);
    }
    copy.read_only = vs__set_subtract(geometry, copy.points, written);
    /* With no points there is still somewhere to stray from. */
    vs_box corner = field->root->as_root->bounds;
    for (int axis = 0; axis < corner.dims; axis++) corner.hi[axis] = corner.lo[axis] + 1;
    copy.enclosure =
        vs__enclosure_take(&checker->heap, &checker->enclosures,
                           copy.points ? copy.points : vs__set_box(geometry, corner), field->size,
                           LEAST_GUARD_BYTES + field->storage->bytes, &copy.memory);
    for (uint32_t i = first; i < task->shape->use_count; i++)
        if (share_memory(&uses[first], &uses[i])) checker->memory.items[i] = copy.memory;
    VS_PUSH(&checker->heap, checker->copies, copy);
}

void vs__trials_begin(vs_checker *checker, vs_task *task) {
    uint32_t count = task->shape->use_count;
    vs__enclosures_return(&checker->heap, &checker->enclosures, false);
    if (vs__collection_due(&checker->geometry)) vs__geometry_collect(&checker->geometry);
    checker->copies.count = 0;
    VS_RESERVE(&checker->heap, checker->memory, count + 1);
    memset(checker->memory.items, 0, count * sizeof(vs_memory));
    for (uint32_t i = 0; i < count; i++)
        if (!checker->memory.items[i].data) add_copy(checker, task, i);
    task->memory = checker->memory.items;
}

static char *poison(char *gap, size_t bytes, int byte) {
    memset(gap, byte, bytes);
    return NULL;
}

static char *find_change(char *gap, size_t bytes, int byte) {
    if ((unsigned char)*gap == byte && memcmp(gap, gap + 1, bytes - 1) == 0) return NULL;
    while ((unsigned char)*gap == byte) gap++;
    return gap;
}

static void poison_some(const vs_private *copy, vs_trial trial) {
    VS_EACH (const vs_range, span, copy->enclosure->spans) {
        uintptr_t start = (uintptr_t)copy->enclosure->start;
        uintptr_t lo = VS_MOST(start + (size_t)span->lo, (uintptr_t)trial.from);
        uintptr_t hi = VS_LEAST(start + (size_t)span->hi, (uintptr_t)trial.to);
        if (lo < hi) memset(copy->enclosure->start + (lo - start), POISON_SECOND, hi - lo);
    }
}

static void fill_use(const vs_task *task, uint32_t index, vs_trial trial) {
    const vs_declared_use *use = &task->shape->uses[index];
    const vs_memory *copy = &task->memory[index];
    const vs_set *points = task->points[index];
    if (use->reduction) {
        vs__fill(copy, points, use->reduction->identity);
        return;
    }
    for (vs_rows row = vs__rows(points); vs__next_row(&row);) {
        char *run = vs__memory_at(copy, row.start, points->dims);
        size_t bytes = (size_t)row.length * copy->size;
        if (use->privilege == VS_WRITE)
            memset(run, trial.second ? VS_UNSET_SECOND : VS_UNSET_FIRST, bytes);
        else
            memcpy(run, vs__memory_at(&use->field->storage->memory, row.start, points->dims),
                   bytes);
    }
}

/* Of the uses that share a copy, the first that has the point. With no point, the first that may
 * write, which is the likeliest to have strayed. */
static uint32_t use_to_blame(const vs_task *task, const vs_private *copy, const int64_t *point) {
    const vs_declared_use *uses = task->shape->uses;
    for (uint32_t i = copy->use; i < task->shape->use_count; i++)
        if (share_memory(&uses[copy->use], &uses[i]) &&
            (point ? vs__set_contains(task->points[i], point) : uses[i].privilege != VS_READ))
            return i;
    return copy->use;
}

static void check_copy(vs_task *task, const vs_private *copy, int byte) {
    const vs_field *field = task->shape->uses[copy->use].field;
    int dims = field->root->dims;
    const char *stray =
        vs__visit_gaps(copy->enclosure, &copy->memory, copy->points, find_change, byte);
    if (stray)
        vs__task_abort(task, VS_ERROR_CHECK, "it %s point %s, outside the region of %s",
                       task->shape->uses[copy->use].reduction ? "reduced into" : "wrote",
                       vs__copy_point_text(task, copy, stray).text,
                       vs__use_text(task->shape, use_to_blame(task, copy, NULL)).text);
    for (vs_rows row = vs__rows(copy->read_only); vs__next_row(&row);) {
        const char *run = vs__memory_at(&copy->memory, row.start, dims);
        const char *original = vs__memory_at(&field->storage->memory, row.start, dims);
        if (memcmp(run, original, (size_t)row.length * field->size) == 0) continue;
        for (size_t at = 0; memcmp(run + at, original + at, field->size) == 0; at += field->size)
            row.start[dims - 1]++;
        vs__task_abort(task, VS_ERROR_CHECK, "it wrote point %s through %s, which may only read",
                       vs__point_text(row.start, dims).text,
                       vs__use_text(task->shape, use_to_blame(task, copy, row.start)).text);
    }
}

static void collect_outputs(vs_checker *checker, const vs_task *task, vs_bytes *outputs) {
    const vs_shape *shape = task->shape;
    outputs->count = 0;
    for (uint32_t i = 0; i < shape->use_count; i++) {
        size_t bytes = vs__output_bytes(task, i);
        if (bytes == 0) continue;
        VS_RESERVE(&checker->heap, *outputs, bytes);
        vs__pack(&task->memory[i], task->points[i], outputs->items + outputs->count);
        outputs->count += bytes;
    }
    vs__append(&checker->heap, outputs, task->result, shape->result_size);
}

static _Thread_local const vs_checker *in_body;

void vs__trial_run(vs_checker *checker, vs_task *task, vs_trial trial, vs_bytes *outputs) {
    int byte = trial.second ? POISON_SECOND : POISON_FIRST;
    VS_EACH (const vs_private, copy, checker->copies) {
        vs__visit_gaps(copy->enclosure, &copy->memory, copy->points, poison, byte);
        if (trial.from) poison_some(copy, trial);
    }
    for (uint32_t i = 0; i < task->shape->use_count; i++) fill_use(task, i, trial);
    if (task->shape->result_size) memset(task->result, 0, task->shape->result_size);
    checker->delegated.count = 0;
    in_body = checker;
    vs__task_call_body(task);
    in_body = NULL;
    VS_EACH (const vs_private, copy, checker->copies)
        if (!trial.from) check_copy(task, copy, byte);
    collect_outputs(checker, task, outputs);
}

static void no_ending(vs_worker *worker, void *context, const vs_failure *failure) {
    (void)worker, (void)context, (void)failure;
}

void vs__trial_forget(vs_task *task) {
    task->failure.status = VS_ERROR_CHECK;
    if (task->sequel) task->sequel->start(task->sequel, task, no_ending, NULL);
    task->sequel = NULL;
    task->failure.status = VS_OK;
}

/* ---- Faults ---- */

static pthread_mutex_t catching_lock = PTHREAD_MUTEX_INITIALIZER;
static int catchers;
static struct sigaction uncaught;

static void on_fault(int signal, siginfo_t *info, void *context) {
    (void)context;
    vs_task *task = vs__running_task;
    const vs_checker *checker = in_body;
    in_body = NULL;
    if (!task || !checker || task->memory != checker->memory.items) {
        sigaction(signal, &uncaught, NULL); /* the access is tried again, and meets that handler */
        return;
    }
    VS_EACH (const vs_private, copy, checker->copies)
        if ((uintptr_t)info->si_addr - (uintptr_t)copy->enclosure->mapping < copy->enclosure->bytes)
            vs__task_abort(task, VS_ERROR_CHECK,
                           "it read or wrote point %s, outside the region of %s",
                           vs__copy_point_text(task, copy, info->si_addr).text,
                           vs__use_text(task->shape, copy->use).text);
    vs__task_abort(
        task, VS_ERROR_CHECK,
        "it used a bad address, %p, perhaps with an index that it read from outside its regions",
        info->si_addr);
}

void vs__catch_faults(bool catching) {
    /* The handler leaves by longjmp, which would not unblock the signal. */
    struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_NODEFER};
    pthread_mutex_lock(&catching_lock);
    if (catching && catchers++ == 0) sigaction(SIGSEGV, &action, &uncaught);
    if (!catching && --catchers == 0) sigaction(SIGSEGV, &uncaught, NULL);
    pthread_mutex_unlock(&catching_lock);
}
