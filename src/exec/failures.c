#include "exec/failures.h"

#include <stdlib.h>

/* Past this many, a failure that is not the earliest is known by the earliest's message. */
enum { LONGEST_LOG = 1024 };

typedef struct stain {
    const vs_failure *failure;
    vs_set *points;
} stain;

typedef struct vs_poison {
    VS_VECTOR(stain) stains; /* at most one for each failure */
} vs_poison;

static const vs_failure no_memory = {.status = VS_ERROR_MEMORY,
                                     .message = "out of memory while keeping track of a failure"};

/* Runs the statement under the lock. If that runs out of memory, everything counts as spoiled. */
#define LOCKED(failures, statement)                                                                \
    do {                                                                                           \
        vs_guard guard;                                                                            \
        pthread_mutex_lock(&(failures)->lock);                                                     \
        if (VS_TRY(&(failures)->heap, &guard)) {                                                   \
            if (!(failures)->total) statement;                                                     \
            if (vs__collection_due(&(failures)->geometry) && !(failures)->total)                   \
                vs__geometry_collect(&(failures)->geometry);                                       \
        } else {                                                                                   \
            halt(failures, &no_memory);                                                            \
        }                                                                                          \
        VS_END_TRY(&(failures)->heap, &guard);                                                     \
        pthread_mutex_unlock(&(failures)->lock);                                                   \
    } while (0)

void vs__failures_create(vs_failures *failures) {
    *failures = (vs_failures){.lock = PTHREAD_MUTEX_INITIALIZER, .geometry.heap = &failures->heap};
}

static void halt(vs_failures *failures, const vs_failure *cause) {
    if (!failures->total) failures->total = cause;
    if (!failures->earliest) failures->earliest = cause;
    atomic_store_explicit(&failures->any, true, memory_order_relaxed);
}

void vs__failures_halt(vs_failures *failures, const vs_failure *cause) {
    LOCKED(failures, halt(failures, cause));
}

static const vs_failure *log_failure(vs_failures *failures, const vs_failure *failure) {
    atomic_store_explicit(&failures->any, true, memory_order_relaxed);
    bool earliest = vs__earlier(failures->earliest, failure) == failure;
    if (!earliest && failures->log.count >= LONGEST_LOG) return failures->earliest;
    for (size_t i = 0; !earliest && i < failures->log.count; i++)
        if (memcmp(failures->log.items[i], failure, sizeof *failure) == 0)
            return failures->log.items[i];
    vs_failure *copy = memcpy(vs__allocate(&failures->heap, sizeof *copy), failure, sizeof *copy);
    VS_PUSH(&failures->heap, failures->log, copy);
    if (earliest) failures->earliest = copy;
    return copy;
}

const vs_failure *vs__failure_log(vs_failures *failures, const vs_failure *failure) {
    const vs_failure *volatile logged = NULL;
    LOCKED(failures, logged = log_failure(failures, failure));
    return logged ? logged : vs__poison_find(failures, NULL, NULL);
}

const vs_failure *vs__failure_earliest(vs_failures *failures) {
    pthread_mutex_lock(&failures->lock);
    const vs_failure *earliest = failures->earliest;
    pthread_mutex_unlock(&failures->lock);
    return earliest;
}

void vs__failure_merge(vs_failures *failures, const vs_failure **holder,
                       const vs_failure *failure) {
    pthread_mutex_lock(&failures->lock);
    *holder = vs__earlier(*holder, failure);
    pthread_mutex_unlock(&failures->lock);
}

static const vs_failure *find(vs_geometry *geometry, const vs_field *field, const vs_set *points) {
    if (!field || !field->poison) return NULL;
    const vs_failure *found = NULL;
    vs_set *wanted = vs__set_adopt(geometry, points);
    VS_EACH (stain, spoiled, field->poison->stains)
        if (vs__sets_meet(geometry, spoiled->points, wanted))
            found = vs__earlier(found, spoiled->failure);
    return found;
}

const vs_failure *vs__poison_find(vs_failures *failures, const vs_field *field,
                                  const vs_set *points) {
    const vs_failure *volatile found = NULL;
    LOCKED(failures, found = find(&failures->geometry, field, points));
    pthread_mutex_lock(&failures->lock);
    if (failures->total) found = failures->total;
    pthread_mutex_unlock(&failures->lock);
    return found;
}

static void spoil(vs_geometry *geometry, vs_field *field, vs_set *points,
                  const vs_failure *failure) {
    if (!field->poison) field->poison = VS_NEW(geometry->heap, vs_poison);
    VS_EACH (stain, spoiled, field->poison->stains) {
        if (spoiled->failure != failure) continue;
        vs__set_assign(&spoiled->points, vs__set_unite(geometry, spoiled->points, points));
        return;
    }
    VS_PUSH(geometry->heap, field->poison->stains, (stain){failure, vs__set_retain(points)});
}

static void heal(vs_geometry *geometry, vs_field *field, const vs_set *points) {
    vs_poison *poison = field->poison;
    if (!poison) return;
    vs_set *good = vs__set_adopt(geometry, points);
    size_t kept = 0;
    VS_EACH (stain, spoiled, poison->stains) {
        vs__set_assign(&spoiled->points, vs__set_subtract(geometry, spoiled->points, good));
        if (spoiled->points) poison->stains.items[kept++] = *spoiled;
    }
    poison->stains.count = kept;
    if (kept > 0) return;
    VS_DISCARD(geometry->heap, poison->stains);
    VS_DELETE(geometry->heap, poison);
    field->poison = NULL;
}

void vs__poison_set(vs_failures *failures, vs_field *field, const vs_set *points,
                    const vs_failure *failure) {
    vs_geometry *geometry = &failures->geometry;
    if (points && failure)
        LOCKED(failures, spoil(geometry, field, vs__set_adopt(geometry, points), failure));
    else if (points)
        LOCKED(failures, heal(geometry, field, points));
}

static void *write_stains(vs_geometry *geometry, const vs_field *field, const vs_set *points,
                          size_t spare) {
    vs_bytes bytes = {0};
    vs_set *wanted = vs__set_adopt(geometry, points);
    vs__append(geometry->heap, &bytes, &spare, sizeof spare);
    for (size_t i = 0; field->poison && i < field->poison->stains.count; i++) {
        const stain *spoiled = &field->poison->stains.items[i];
        vs_set *shared = vs__set_intersect(geometry, spoiled->points, wanted);
        if (!shared) continue;
        vs__append(geometry->heap, &bytes, spoiled->failure, sizeof(vs_failure));
        vs__set_write(geometry->heap, &bytes, shared);
    }
    memcpy(bytes.items, &bytes.count, sizeof bytes.count);
    void *block = malloc(bytes.count + spare);
    if (block) memcpy(block, bytes.items, bytes.count);
    VS_DISCARD(geometry->heap, bytes);
    return block;
}

void *vs__poison_write(vs_failures *failures, const vs_field *field, const vs_set *points,
                       size_t spare) {
    void *volatile block = NULL;
    LOCKED(failures, block = write_stains(&failures->geometry, field, points, spare));
    return block;
}

static void read_stains(vs_failures *failures, vs_field *field, const char *block) {
    const char *cursor = block;
    size_t size;
    for (vs__take(&cursor, &size, sizeof size); cursor < block + size;) {
        vs_failure failure;
        vs__take(&cursor, &failure, sizeof failure);
        spoil(&failures->geometry, field, vs__set_read(&failures->geometry, &cursor),
              log_failure(failures, &failure));
    }
}

void vs__poison_read(vs_failures *failures, vs_field *field, const void *block) {
    LOCKED(failures, read_stains(failures, field, block));
}
