#include "hydro/restart.h"

#include "common/example.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>
#include <viewshed.h>

typedef struct saved_run {
    deck deck;
    hydro_clock clock;
} saved_run;

/* What changes and outlasts a cycle. The rest is generated again from the deck. */
enum { SAVED_FIELD_COUNT = 5 };
#define SAVED_FIELDS(h)                                                                            \
    (vs_field *[]) { (h)->points, (h)->volume, (h)->energy, (h)->work_rate, (h)->pressure }

void hydro_save(hydro *h, const char *path) {
    const saved_run run = {h->problem.deck, h->clock};
    if (vs_save(h->runtime, path, SAVED_FIELDS(h), SAVED_FIELD_COUNT, &run, sizeof run) != VS_OK)
        example_fail(h->runtime, "cannot save %s", path);
}

static void check_same_run(hydro *h, const char *path, const deck *saved) {
    const char *key = deck_difference(saved, &h->problem.deck);
    if (key) example_fail(h->runtime, "%s was saved from a deck with another %s", path, key);
    int64_t pieces = mesh_piece_count(&saved->mesh);
    if (pieces != mesh_piece_count(&h->problem.deck.mesh))
        example_fail(h->runtime, "%s was saved with --pieces %" PRId64, path, pieces);
}

void hydro_resume(hydro *h, const char *path) {
    if (access(path, F_OK) != 0 && errno == ENOENT) return;
    saved_run run;
    if (vs_load(h->runtime, path, NULL, 0, &run, sizeof run) == VS_OK)
        check_same_run(h, path, &run.deck);
    if (vs_load(h->runtime, path, SAVED_FIELDS(h), SAVED_FIELD_COUNT, &run, sizeof run) != VS_OK)
        example_fail(h->runtime, "cannot load %s", path);
    h->clock = run.clock;
    if (vs_rank(h->runtime) == 0)
        fprintf(stderr, "resuming after cycle %" PRId64 " from %s\n", run.clock.cycle, path);
}
