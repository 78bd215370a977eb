/* Owners tell ranks the history of the points that those start to track. */
#ifndef VS_COHERENCE_HANDOVER_H
#define VS_COHERENCE_HANDOVER_H

#include "coherence/coherence.h"

/* This rank starts to track `gained`, and each rank what the use gives it; with no shape, every
 * rank the whole root. Collective. */
void vs__hand_over(vs_coherence *coherence, vs_region *root, const vs_shape *shape,
                   const vs_declared_use *use, vs_set *gained);

/* Writes the history of some points of the root's index-th field to a rank. Only a rank that is to
 * own them needs `all_copies`, and not just its own. */
void vs__tell(vs_coherence *coherence, vs_letters *letters, int rank, size_t index, vs_area area,
              bool all_copies);

/* Exchanges and discards such letters, and records what they say of points not yet tracked. */
void vs__deliver_histories(vs_coherence *coherence, vs_region *root, vs_letters *letters);

/* Once their history is recorded. */
void vs__start_tracking(vs_coherence *coherence, vs_field *field, vs_set *points);

#endif
