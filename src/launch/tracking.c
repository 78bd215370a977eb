/* Keeping every layer in step with the points that this rank tracks. */
#include "launch/runtime.h"

#include "coherence/footprint.h"

/* With nothing unfinished, no step needs the past; but an observer is told of it. */
static void forget_dependences(vs_runtime *runtime, vs_region *root) {
    if (runtime->exec.observer.planned) return;
    VS_EACH (vs_field *, each, root->as_root->fields) {
        vs_field *field = *each;
        field->dependences->algorithm->destroy(field->dependences);
        field->dependences =
            vs__analysis_create(runtime->settings.analysis, root, &runtime->dependences.horizon);
    }
}

static void retreat(vs_runtime *runtime, vs_region *root) {
    vs__exec_drain(&runtime->exec, 0);
    vs__footprint_retreat(&runtime->coherence, root);
    forget_dependences(runtime, root);
    vs__exec_forget_peers(&runtime->exec);
    /* Launches over the points that are gone may have been as wide as the machine. */
    vs__coherence_shrink(&runtime->coherence);
    vs__window_free_spares(&runtime->heap, &runtime->exec.sched.window);
    VS_DISCARD(&runtime->heap, runtime->dependences.edges.ids);
    VS_DISCARD(&runtime->heap, runtime->dependences.edges.ends);
    runtime->shapes.littered = true;
}

void vs__track(vs_runtime *runtime, const vs_shape *shape) {
    if (!vs__footprints_visit(&runtime->coherence, shape)) return;
    vs__replay_stop(&runtime->replay);
    for (const vs_declared_use *use = shape->uses; use < shape->uses + shape->use_count; use++)
        if (vs__retreat_due(use->field->root)) retreat(runtime, use->field->root);
    vs__footprints_update(&runtime->coherence, shape);
}
