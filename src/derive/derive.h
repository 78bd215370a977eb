/* What the calls that make regions and partitions have in common. */
#ifndef VS_DERIVE_DERIVE_H
#define VS_DERIVE_DERIVE_H

#include "derive/arguments.h"
#include "directory/directory.h"
#include "launch/runtime.h"

#define VS_RUNTIME_OF_EITHER(a, b) ((a) ? (a)->forest->runtime : VS_RUNTIME_OF(b))

/* The union of two regions of one root, below the nearest ancestor of `a` that holds it. */
vs_region *vs__region_unite(vs_region *a, vs_region *b);

/* A partition with no piece set yet, placed and held as `placement` says. It refuses one that is
 * nested too deeply. */
vs_partition *vs__partition_begin(vs_call *call, vs_region *parent, vs_partition_kind kind,
                                  int64_t count, vs_placement *placement);

/* Replaces `pieces` by those that this rank must set: all, or those that it holds. */
void vs__pieces_to_make(const vs_partition *partition, vs_integers *pieces);

/* Takes a new placement, and gives it back or, if it is the default one, NULL. */
vs_placement *vs__placement_simplify(vs_forest *forest, vs_placement *placement);

/* Gives up a handle, the program's or a call's own. */
void vs__partition_drop(vs_call *call, vs_partition *partition);

/* Whether all ranks alike can rely on these, without communicating. A rank may happen to know more,
 * and a spread partition must not inherit that. */
bool vs__surely_disjoint(vs_partition *partition);
bool vs__surely_complete(vs_partition *partition);

static inline vs_answer vs__yes_if(bool proven) { return proven ? VS_YES : VS_UNKNOWN; }

#endif
