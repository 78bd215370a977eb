/* Ranks cease to track the points that their distributions no longer give them.
 *
 * Each claims, from the owners, the points that it goes on tracking, and says where its copy is
 * valid. An owner that has no use for a point leaves it to a rank with a valid copy, a claimant if
 * it can, so no value moves. Other unclaimed copies lapse. Then every rank starts afresh, from what
 * the owners tell it. A point that its owner has no use for is a stray. */
#ifndef VS_COHERENCE_RETREAT_H
#define VS_COHERENCE_RETREAT_H

#include "coherence/coherence.h"

/* Collective, and no step may be unfinished on this rank. It gives back the pages that it drops. */
void vs__retreat(vs_coherence *coherence, vs_region *root, vs_set *needed);

#endif
