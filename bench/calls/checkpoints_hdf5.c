/* Saving a field to the disk, and loading it from the page cache. */
#include "bench.h"
#include "trial.h"

#include <unistd.h>

static void checkpoint(trial *t, bool loading) {
    vs_field *field = field_of(t, VS_DOUBLE, sizeof(double), reals(t));
    path where = scratch_path(true);
    if (loading) vs_save(t->runtime, where.text, &field, 1, NULL, 0);
    start(t);
    if (loading)
        vs_load(t->runtime, where.text, &field, 1, NULL, 0);
    else
        vs_save(t->runtime, where.text, &field, 1, NULL, 0);
    finish_field(t, field);
    if (vs_rank(t->runtime) == 0) remove(where.text);
}

static void plain_checkpoint(trial *t, bool loading) {
    double *values = reals(t);
    size_t count = (size_t)t->points;
    path where = scratch_path(false);
    start(t);
    FILE *file = open_file(&where, "w");
    if (fwrite(values, sizeof *values, count, file) != count || fflush(file) != 0 ||
        fsync(fileno(file)) != 0)
        bench_fail("cannot write %s", where.text);
    fclose(file);
    if (loading) {
        start(t);
        file = open_file(&where, "r");
        if (fread(values, sizeof *values, count, file) != count) bench_fail("cannot read it back");
        fclose(file);
    }
    stop(t);
    answer_with(t, values, 1);
    remove(where.text);
}

static void save(trial *t) { checkpoint(t, false); }
static void load(trial *t) { checkpoint(t, true); }
static void plain_save(trial *t) { plain_checkpoint(t, false); }
static void plain_load(trial *t) { plain_checkpoint(t, true); }

const call checkpoint_calls[] = {
    {"save", REGULAR | CENTRAL, save, plain_save},
    {"load", REGULAR | CENTRAL, load, plain_load},
    {0},
};
