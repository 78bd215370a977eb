/* Turning the open batch into steps: at most two messages for each field and pair of ranks. */
#ifndef VS_COHERENCE_BATCH_H
#define VS_COHERENCE_BATCH_H

#include "coherence/coherence.h"

/* Launch order, which is the order of folding. */
static inline int vs__compare_buffers(const vs_entry *a, const vs_entry *b) {
    if (a->id != b->id) return VS_ORDER(a->id, b->id);
    return a->piece != b->piece ? VS_ORDER(a->piece, b->piece) : VS_ORDER(a->use, b->use);
}

/* A buffer's id is one more than its launch's number, so that it is not 0. */
vs_part vs__part_of(const vs_coherence *coherence, vs_field *field, const vs_entry *buffer,
                    vs_set *points);

/* Notes that points go from one rank to another, if this rank is one of them. */
void vs__batch_move(vs_coherence *coherence, vs_move move, int from, int to);

void vs__batch_close(vs_coherence *coherence);

#endif
