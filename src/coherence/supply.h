/* What one use needs moved and folded, and what it leaves in its field's history. Areas are within
 * the tracked points; an empty one does nothing. */
#ifndef VS_COHERENCE_SUPPLY_H
#define VS_COHERENCE_SUPPLY_H

#include "coherence/coherence.h"

/* The reader may be VS_EVERY_RANK. */
void vs__supply_read(vs_coherence *coherence, vs_field *field, vs_area area, int reader);

/* The folds are added to the draft's parts, for the task itself to do. */
void vs__supply_read_write(vs_coherence *coherence, vs_field *field, vs_area area, int writer);

void vs__supply_write(vs_coherence *coherence, vs_field *field, vs_area area, int writer);
void vs__supply_reduce(vs_coherence *coherence, vs_field *field, vs_area area, vs_entry buffer);

/* Folds, at their owners, the points that have a buffer of at least this age. */
void vs__fold_at_owners(vs_coherence *coherence, vs_field *field, vs_area area, uint64_t age);

/* Leaves only the owners' copies valid, and returns the points that this rank owns. Nothing may be
 * pending. */
vs_set *vs__invalidate_copies(vs_coherence *coherence, vs_field *field, vs_area area);

/* Records that a rank, or every rank, has a valid copy. */
void vs__note_copy(vs_coherence *coherence, vs_field *field, vs_area area, int mode, int rank);

/* Replaces coherence->seen by the history of an area. */
void vs__look(vs_coherence *coherence, vs_field *field, vs_area area);

/* Among what was seen: the points that a rank owns (with VS_EVERY_RANK, that have an owner), and
 * those at which its copy is valid. */
vs_set *vs__seen_owned(vs_coherence *coherence, int rank);
vs_set *vs__seen_valid(vs_coherence *coherence, int rank);

#endif
