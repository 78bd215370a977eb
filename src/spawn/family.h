/* A task's children, as a small graph that runs when the task's body has returned.
 *
 * Its nodes are the scheduler's, outside the window of launches. The last of them ends the parent,
 * so nothing waits and no depth of spawning deepens the stack. */
#ifndef VS_SPAWN_FAMILY_H
#define VS_SPAWN_FAMILY_H

#include "exec/task.h"
#include "report/recording.h"

/* A child, or the fold of one of a child's buffers. */
typedef struct vs_member {
    vs_node node;
    struct vs_link *links; /* to its predecessors */
    uint32_t link_count;
    bool followed;       /* by another member */
    bool spoiled;        /* it failed, or followed something that did */
    vs_failure *failure; /* its own, if there was memory to keep it */
    struct vs_member *earlier;
} vs_member;

typedef struct vs_child {
    vs_member member;
    const vs_shape *shape;
    int64_t piece;
    const void *arguments;
    size_t argument_size;
    vs_buffer *buffers;
    vs_set *points[]; /* of each use */
} vs_child;

/* Where some of a buffer goes: into the field, or into one of the parent's own buffers. */
typedef struct vs_target {
    const vs_set *positions; /* in the child's buffer */
    vs_memory memory;
    const vs_set *points;
    struct vs_target *next;
} vs_target;

typedef struct vs_fold {
    vs_member member;
    vs_buffer *buffer;
    vs_fold_function function;
    vs_target *targets;
} vs_fold;

typedef struct vs_family vs_family;

typedef VS_VECTOR(vs_member *) vs_members;

/* ---- Making one, in the parent's body. Running out of memory fails the parent at once. ---- */

/* `recording`, unless it is NULL, is told when each child ran. */
vs_family *vs__family_create(vs_task *parent, vs_recording *recording);

/* Zeroed memory, and a copy of a set that is in no geometry. Both last until the family ends. */
void *vs__family_allocate(vs_family *family, size_t size);
vs_set *vs__family_keep(vs_family *family, const vs_set *set);

/* The caller fills in the rest. */
vs_child *vs__child_create(vs_family *family, const vs_shape *shape);
vs_fold *vs__fold_create(vs_family *family);

/* Adds a member, in launch order, after the `members` that have these numbers. */
void vs__family_add(vs_family *family, vs_member *member, vs_members members, vs_ids after);

/* In place of starting it. */
void vs__family_discard(const vs_family *family);

/* As vs_sequel's `start`. It overwrites `members`, which are all of them. */
void vs__family_start(vs_family *family, vs_members members, vs_ending_function ending,
                      void *context);

#endif
