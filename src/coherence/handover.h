/* Starting and ceasing to track points of a root's fields. */
#ifndef VS_COHERENCE_HANDOVER_H
#define VS_COHERENCE_HANDOVER_H

#include "coherence/coherence.h"

/* This rank starts to track `gained`, and each rank what the use gives it; with no shape, every
 * rank the whole root. Collective. */
void vs__hand_over(vs_coherence *coherence, vs_region *root, const vs_shape *shape,
                   const vs_declared_use *use, vs_set *gained);

/* Forgets the points outside `viewed` that this rank has no part in, and plans to give their pages
 * back. Returns the points that some field still tracks. Local. */
vs_set *vs__forget_outside(vs_coherence *coherence, vs_region *root, vs_set *viewed);

#endif
