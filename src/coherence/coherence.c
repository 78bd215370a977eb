#include "coherence/coherence.h"

vs_copies *vs__copies_create(vs_coherence *coherence, vs_field *field, vs_set *tracked) {
    vs_copies *copies = VS_NEW(coherence->forest->heap, vs_copies);
    copies->history = vs__analysis_create(coherence->settings->analysis, field->root, NULL);
    copies->version = 1;
    copies->tracked = vs__set_retain(tracked);
    return field->copies = copies;
}

void vs__copies_destroy(vs_field *field) {
    vs_copies *copies = field->copies;
    if (!copies) return;
    copies->history->algorithm->destroy(copies->history);
    vs__set_release(copies->tracked);
    vs__set_release(copies->trimmed);
    VS_DELETE(field->forest->heap, copies);
    field->copies = NULL;
}

/* An index launch makes many buffers, so a few of them count as many single launches do. */
uint64_t vs__coherence_tick(const vs_coherence *coherence, const vs_shape *shape) {
    return (uint64_t)VS_MOST(1, VS_LEAST(shape->pieces, coherence->settings->fold_limit / 4));
}

void vs__coherence_shrink(vs_coherence *coherence) {
    vs_heap *heap = coherence->forest->heap;
    VS_DISCARD(heap, coherence->draft.steps);
    VS_DISCARD(heap, coherence->draft.parts);
    VS_DISCARD(heap, coherence->draft.peers);
    VS_DISCARD(heap, coherence->moves);
    VS_DISCARD(heap, coherence->folds);
    VS_DISCARD(heap, coherence->seen);
    VS_DISCARD(heap, coherence->buffers);
    VS_DISCARD(heap, coherence->sets);
    VS_DISCARD(heap, coherence->pieces);
    VS_DISCARD(heap, coherence->found);
    vs__map_discard(heap, &coherence->peers);
    for (vs_search *search = coherence->searches; search < coherence->searches + VS_KEPT_SEARCHES;
         search++) {
        VS_DISCARD(heap, search->pieces);
        search->partition = 0;
    }
}
