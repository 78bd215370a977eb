/* Which points each rank tracks, so that its work follows its own pieces and not the machine.
 *
 * All ranks know, at no cost, when a root is used through a distribution that is new. Then they
 * meet: each owner tells the ranks that will touch its points what their history is. Distributions
 * that go unused are forgotten, and the ranks then retreat to those that are left. A root that
 * gains them too fast for such meetings is tracked whole by every rank for a while. */
#ifndef VS_COHERENCE_FOOTPRINT_H
#define VS_COHERENCE_FOOTPRINT_H

#include "coherence/coherence.h"

/* Only for more than one rank. The field is in its root's list, and no longer, respectively. */
void vs__footprint_add_field(vs_coherence *coherence, vs_field *field);
void vs__footprint_remove_field(vs_field *field);

/* These three are collective, and may block. The first is for every launch, replayed or not. If it
 * returns true, the histories must be brought up to date, and then the other two called, before the
 * launch is planned. */
bool vs__footprints_visit(vs_coherence *coherence, const vs_shape *shape);
void vs__footprint_retreat(vs_coherence *coherence, vs_region *root); /* if due; see retreat.h */
void vs__footprints_update(vs_coherence *coherence, const vs_shape *shape);

bool vs__retreat_due(const vs_region *root);

#endif
