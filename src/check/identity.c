#include "check/identity.h"

#include "check/trial.h"
#include "geometry/order.h"

/* Adding 0.0 to -0.0 gives 0.0, and that is no fault of the identity's. */
static bool same_but_for_zeros(const char *a, const char *b, size_t size) {
    if (memcmp(a, b, size) == 0) return true;
    if (size % sizeof(float)) return false;
    for (size_t at = 0; at < size; at += sizeof(float)) {
        uint32_t x, y;
        memcpy(&x, a + at, sizeof x);
        memcpy(&y, b + at, sizeof y);
        if (x != y && (x | y) << 1) return false;
    }
    return true;
}

/* `room` holds two elements. */
static bool leaves_alone(const vs_reduction *reduction, const void *value, char *room) {
    memcpy(room, value, reduction->size);
    reduction->fold(room, memcpy(room + reduction->size, reduction->identity, reduction->size), 1);
    return same_but_for_zeros(room, value, reduction->size);
}

bool vs__check_fold_identity(vs_pool *pool, const vs_shape *shape, int64_t piece, uint32_t use,
                             const vs_set *points, vs_failure *failure) {
    const vs_declared_use *declared = &shape->uses[use];
    const vs_memory *memory = &declared->field->storage->memory;
    if (declared->mode < VS_FIRST_USER_OPERATOR) return true;
    char *room = vs__pool_take(pool, 2 * memory->size);
    bool holds = true;
    for (vs_rows row = vs__rows(points); room && holds && vs__next_row(&row);) {
        int64_t point[VS_MAX_DIMS], *last = &point[points->dims - 1];
        memcpy(point, row.start, sizeof point);
        for (int64_t end = *last + row.length; holds && *last < end; *last += holds)
            holds =
                leaves_alone(declared->reduction, vs__memory_at(memory, point, points->dims), room);
        if (holds) continue;
        vs__describe(
            failure, VS_ERROR_CHECK,
            "the identity of operator '%s' is not one: it changes the value at point %s of %s",
            declared->reduction->name, vs__point_text(point, points->dims).text,
            vs__use_text(shape, use).text);
        vs__name_failure(failure, shape, piece);
    }
    vs__pool_give(pool, room, 2 * memory->size);
    return holds;
}

static void try_on(vs_task *task, const vs_reduction *reduction, const char *values, size_t bytes,
                   const char *what) {
    vs_pool *pool = &vs__workspace(task->worker)->pool;
    char *room = vs__pool_take(pool, 2 * reduction->size);
    bool holds = true;
    for (size_t at = 0; room && holds && at < bytes; at += reduction->size)
        holds = leaves_alone(reduction, values + at, room);
    vs__pool_give(pool, room, 2 * reduction->size);
    if (!holds)
        vs__task_abort(task, VS_ERROR_CHECK,
                       "the identity of operator '%s' is not one: it changes %s", reduction->name,
                       what);
}

void vs__check_output_identities(vs_task *task) {
    const vs_shape *shape = task->shape;
    if (shape->combine)
        try_on(task, shape->combine, task->result, shape->result_size, "the task's result");
    for (uint32_t i = 0; i < shape->use_count; i++) {
        const vs_declared_use *use = &shape->uses[i];
        if (use->mode < VS_FIRST_USER_OPERATOR) continue;
        const vs_buffer *buffer = &task->buffers[use->buffer];
        try_on(task, use->reduction, buffer->data, buffer->bytes, vs__use_text(shape, i).text);
    }
}
