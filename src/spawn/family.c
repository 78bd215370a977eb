#include "spawn/family.h"

#include "base/clock.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* A chain of spawns holds every family in it, so the first chunk is small. */
enum { FIRST_CHUNK = 1024, LARGEST_CHUNK = 1 << 20, FEW_MEMBERS = 64 };

typedef struct vs_link {
    vs_edge edge;
    const vs_member *predecessor;
} vs_link;

typedef struct chunk {
    struct chunk *older;
    size_t size;
} chunk;

/* It lies in its own oldest chunk. */
struct vs_family {
    vs_node end;     /* follows every member that no other does */
    vs_task *parent; /* until the start */
    vs_member *latest;
    vs_recording *recording; /* or NULL */
    vs_ending_function ending;
    void *context;
    const vs_shape *shape; /* of the parent */
    int64_t piece;
    _Atomic bool failed; /* relaxed: only what follows the failure in the graph needs to see it */
    chunk *newest;
    char *next;
};

static vs_pool *pool_of(const vs_worker *worker) { return &vs__workspace(worker)->pool; }

/* ---- Memory ---- */

static chunk *take_chunk(vs_task *parent, chunk *older, size_t size) {
    chunk *taken = malloc(size);
    if (!taken) vs__task_abort(parent, VS_ERROR_MEMORY, "out of memory for its children");
    *taken = (chunk){older, size};
    return taken;
}

vs_family *vs__family_create(vs_task *parent, vs_recording *recording) {
    chunk *first = take_chunk(parent, NULL, FIRST_CHUNK);
    vs_family *family = (vs_family *)(first + 1);
    *family = (vs_family){.parent = parent,
                          .recording = recording,
                          .shape = parent->shape,
                          .piece = parent->piece,
                          .newest = first,
                          .next = (char *)family + vs__round_up(sizeof *family, VS_GRAIN)};
    return family;
}

void *vs__family_allocate(vs_family *family, size_t size) {
    chunk *newest = family->newest;
    size = vs__round_up(size, VS_GRAIN);
    if ((size_t)((char *)newest + newest->size - family->next) < size) {
        size_t usual = VS_LEAST(2 * newest->size, LARGEST_CHUNK);
        family->newest = take_chunk(family->parent, newest, VS_MOST(usual, sizeof(chunk) + size));
        family->next = (char *)(family->newest + 1);
    }
    family->next += size;
    return memset(family->next - size, 0, size);
}

vs_set *vs__family_keep(vs_family *family, const vs_set *set) {
    if (!set) return NULL;
    size_t bytes = set->count * (size_t)set->dims * sizeof *set->ranges;
    vs_set *copy = vs__family_allocate(family, sizeof *set + bytes);
    copy->dims = set->dims;
    copy->count = set->count;
    copy->volume = set->volume;
    memcpy(copy->bounds, set->bounds, sizeof set->bounds);
    copy->ranges = memcpy(copy + 1, set->ranges, bytes);
    return copy;
}

void vs__family_discard(const vs_family *family) {
    for (chunk *next = family->newest, *older; next; next = older) {
        older = next->older;
        free(next);
    }
}

/* ---- Failure ---- */

static const vs_failure no_memory = {.status = VS_ERROR_MEMORY,
                                     .message = "out of memory in a spawned task"};

static VS_COLD void fail(vs_member *member, const vs_failure *failure) {
    vs_family *family = member->node.context;
    member->spoiled = true;
    member->failure = malloc(sizeof *failure);
    if (member->failure) *member->failure = *failure;
    atomic_store_explicit(&family->failed, true, memory_order_relaxed);
}

static bool must_skip(vs_member *member) {
    vs_family *family = member->node.context;
    if (!atomic_load_explicit(&family->failed, memory_order_relaxed)) return false;
    for (uint32_t i = 0; i < member->link_count; i++)
        member->spoiled |= member->links[i].predecessor->spoiled;
    return member->spoiled;
}

static void child_ended(vs_worker *worker, void *context, const vs_failure *failure) {
    vs_member *member = context;
    if (failure) fail(member, failure);
    vs__node_finish(worker, &member->node);
}

/* The message names the descendant that failed, and the task that the program launched. */
static VS_COLD void end_in_failure(vs_worker *worker, const vs_family *family) {
    vs_failure cause = no_memory;
    for (const vs_member *member = family->latest; member; member = member->earlier) {
        if (member->failure) cause = *member->failure;
        free(member->failure);
    }
    vs_failure failure = cause;
    const vs_shape *shape = family->shape;
    char piece[32] = "";
    if (shape->indexed) snprintf(piece, sizeof piece, ", piece %" PRId64, family->piece);
    if (family->ending != child_ended)
        vs__describe(&failure, cause.status, "under task %s%s (%s:%d), spawned %s", shape->name,
                     piece, shape->file ? shape->file : "", shape->line, cause.message);
    failure.piece = family->piece;
    family->ending(worker, family->context, &failure);
}

/* ---- Running ---- */

static bool run_recorded(vs_recording *recording, vs_task *task) {
    const vs_shape *shape = task->shape;
    vs_child_run run = {shape->name, shape->file, shape->line, task->piece, .start = vs__now()};
    bool succeeded = vs__task_run(task);
    run.end = vs__now();
    vs__recording_note_child(recording, task->worker->index, run);
    return succeeded;
}

static bool run_child(vs_worker *worker, vs_node *node) {
    vs_child *child = (vs_child *)node;
    if (must_skip(&child->member)) return true;
    vs_task task; /* not cleared: most of it is room for a message */
    task.worker = worker;
    task.shape = child->shape;
    task.points = child->points;
    task.buffers = child->buffers;
    task.piece = child->piece;
    task.arguments = child->arguments;
    task.argument_size = child->argument_size;
    task.inputs = NULL;
    task.result = task.context = NULL;
    vs_recording *recording = ((vs_family *)node->context)->recording;
    bool succeeded = recording ? run_recorded(recording, &task) : vs__task_run(&task);
    if (task.sequel) {
        task.sequel->start(task.sequel, &task, child_ended, child);
        return false;
    }
    if (!succeeded) fail(&child->member, &task.failure);
    return true;
}

static bool run_fold(vs_worker *worker, vs_node *node) {
    vs_fold *fold = (vs_fold *)node;
    for (const vs_target *target = must_skip(&fold->member) ? NULL : fold->targets;
         target && !fold->member.spoiled; target = target->next)
        if (!vs__buffer_fold(pool_of(worker), fold->buffer, target->positions, &target->memory,
                             target->points, fold->function))
            fail(&fold->member, &no_memory);
    vs__pool_give(pool_of(worker), fold->buffer->data, fold->buffer->bytes);
    return true;
}

/* The node is freed with its family, so it never counts as finished. */
static bool run_end(vs_worker *worker, vs_node *node) {
    vs_family *family = (vs_family *)node;
    if (atomic_load_explicit(&family->failed, memory_order_relaxed))
        end_in_failure(worker, family);
    else
        family->ending(worker, family->context, NULL);
    vs__family_discard(family);
    return false;
}

/* ---- Wiring. Nothing runs before the start, so no predecessor has finished. ---- */

vs_child *vs__child_create(vs_family *family, const vs_shape *shape) {
    vs_child *child =
        vs__family_allocate(family, sizeof *child + shape->use_count * sizeof *child->points);
    child->member.node.run = run_child;
    child->shape = shape;
    child->buffers = vs__family_allocate(family, shape->buffer_count * sizeof *child->buffers);
    return child;
}

vs_fold *vs__fold_create(vs_family *family) {
    vs_fold *fold = vs__family_allocate(family, sizeof *fold);
    fold->member.node.run = run_fold;
    return fold;
}

void vs__family_add(vs_family *family, vs_member *member, vs_members members, vs_ids after) {
    member->node.context = family;
    member->earlier = family->latest;
    member->link_count = (uint32_t)after.count;
    /* One more, for the end to follow it by. */
    member->links = vs__family_allocate(family, (after.count + 1) * sizeof(vs_link));
    family->latest = member;
    for (size_t i = 0; i < after.count; i++) {
        vs_member *predecessor = members.items[after.items[i]];
        predecessor->followed = true;
        member->links[i].predecessor = predecessor;
        vs__node_follow(&member->node, &predecessor->node, &member->links[i].edge);
    }
    vs__node_release(&member->node, member->link_count);
}

/* A few go first, which keeps a recursion depth first. Many queue in launch order, so that their
 * buffers are folded as they are made. Once the last is readied, the family may be gone. */
static void ready_members(vs_worker *worker, vs_members ready) {
    if (ready.count > FEW_MEMBERS) {
        VS_EACH (vs_member *, member, ready) vs__worker_queue(worker, &(*member)->node);
        return;
    }
    for (size_t i = ready.count; i-- > 0;) {
        if (i == 0 && !worker->next)
            worker->next = &ready.items[i]->node;
        else
            vs__worker_push(worker, &ready.items[i]->node);
    }
}

void vs__family_start(vs_family *family, vs_members members, vs_ending_function ending,
                      void *context) {
    vs_task *parent = family->parent;
    if (parent->failure.status || members.count == 0) {
        vs__family_discard(family);
        ending(parent->worker, context, parent->failure.status ? &parent->failure : NULL);
        return;
    }
    family->ending = ending;
    family->context = context;
    family->end.run = run_end;
    uint32_t last_members = 0;
    vs_members ready = {.items = members.items};
    VS_EACH (vs_member *, each, members) {
        vs_member *member = *each;
        if (member->link_count == 0) ready.items[ready.count++] = member;
        if (member->followed) continue;
        vs__node_follow(&family->end, &member->node, &member->links[member->link_count].edge);
        last_members++;
    }
    vs__node_release(&family->end, last_members);
    ready_members(parent->worker, ready);
}
