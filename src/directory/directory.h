/* How ranks learn about the pieces of a spread partition, which no rank holds all of.
 *
 * Every function is collective and may block, so all ranks must call it alike. Each does nothing
 * for a partition that is not spread, beyond what a rank can do alone. */
#ifndef VS_DIRECTORY_DIRECTORY_H
#define VS_DIRECTORY_DIRECTORY_H

#include "net/collective.h"
#include "regions/partition.h"

/* Afterwards this rank knows every piece within `points`, which may differ from rank to rank. */
void vs__partition_learn(vs_net *net, vs_partition *partition, vs_set *points);

/* Afterwards each piece is whole on the rank that `placement` gives it. It communicates only the
 * first time for each placement, and never for the holders' own. */
void vs__partition_fetch(vs_net *net, vs_partition *partition, vs_placement *placement);

/* Afterwards every rank has this piece whole. It communicates only the first time. */
void vs__partition_publish(vs_net *net, vs_partition *partition, int64_t piece);

/* Afterwards `disjoint` and `complete` are known. It communicates only if they were not. */
void vs__partition_settle(vs_net *net, vs_partition *partition);

#endif
