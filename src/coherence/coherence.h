/* Which ranks hold each value, and so what a launch must send and fold.
 *
 * Each field has a history in which a write names the point's owner, a read names another rank
 * with a valid copy, and a reduction names a buffer that is still to be folded. A point with no
 * owner is zero everywhere. The history follows from the launch order alone, never from timing, so
 * sender and receiver work out the same message and nobody asks for anything.
 *
 * Invariants, at each point that a rank tracks: it knows the owner, the pending buffers, and
 * whether its own copy is valid. The owner also knows every valid copy. A rank tracks every point
 * that it owns, has a valid copy of, or holds a buffer for. */
#ifndef VS_COHERENCE_COHERENCE_H
#define VS_COHERENCE_COHERENCE_H

#include "base/settings.h"
#include "net/collective.h"
#include "plan/plan.h"

enum { VS_NO_RANK = -1, VS_EVERY_RANK = -2 };

/* On one rank a field has this only once it has been reduced into. */
typedef struct vs_copies {
    vs_analysis *history;
    vs_set *tracked;
    vs_set *trimmed;  /* given back once when stale; if that happens again they are in use */
    vs_set *fresh;    /* folded in the open batch; borrowed */
    vs_sets stale;    /* written elsewhere in it; borrowed */
    int64_t pending;  /* points of buffers */
    uint64_t clock;   /* counts reductions, to tell a buffer's age */
    uint64_t version; /* 1 until a launch changes the field, on any rank */
    bool dormant; /* some rank tracks points that it does not need, and no launch has used it since
                   */
    uint64_t retreat_delay; /* from waking to the next retreat */
} vs_copies;

static inline bool vs__has_history(const vs_field *field) { return field->copies->version > 1; }

/* Values or a buffer's points, going to or coming from a peer. */
typedef struct vs_move {
    vs_field *field;
    vs_set *points;
    vs_entry buffer; /* all zeros for values */
    int phase;       /* 1 for values that are folded in this batch, else 0 */
    int incoming, peer;
    uint32_t slot;
} vs_move;

typedef VS_VECTOR(vs_step) vs_steps;

/* The pieces that meet a set, by the ids of both. */
typedef struct vs_search {
    uint64_t partition, version, set;
    vs_integers pieces;
} vs_search;

enum { VS_KEPT_SEARCHES = 61 };

typedef struct vs_coherence {
    vs_forest *forest;
    vs_net *net;
    const vs_settings *settings;
    vs_operators *operators;
    vs_plan draft;
    uint64_t launch;

    /* The open batch: tasks that cannot interfere, whose messages are merged. */
    VS_VECTOR(vs_move) moves;
    vs_steps folds, tasks;
    size_t first_part;
    vs_map peers; /* rank to one more than its index in the draft */

    vs_sightings seen, buffers;
    vs_sets sets;
    vs_integers pieces, found;
    vs_search searches[VS_KEPT_SEARCHES];
} vs_coherence;

/* Fills in `draft`, but for what vs__exec_resolve finds, and records the launch. */
void vs__coherence_plan(vs_coherence *coherence, vs_shape *shape, uint64_t launch);

/* Between launches: frees the room that the widest of them needed. */
void vs__coherence_shrink(vs_coherence *coherence);

/* How far a launch moves the clock of a field for each use that reduces into it. */
uint64_t vs__coherence_tick(const vs_coherence *coherence, const vs_shape *shape);

vs_copies *vs__copies_create(vs_coherence *coherence, vs_field *field, vs_set *tracked);
void vs__copies_destroy(vs_field *field);

#endif
