/* Checkpoints and the Matrix Market reader. Files are read back from the page cache. */
#include "bench.h"
#include "common/matrix_market.h"
#include "trial.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <viewshed.h>

typedef struct path {
    char text[256];
} path;

/* Ranks have one parent, so they agree on a name, unless each wants a file to itself. */
static path scratch_path(bool shared) {
    const char *folder = getenv("TMPDIR");
    path result;
    snprintf(result.text, sizeof result.text, "%s/viewshed-calls-%ld", folder ? folder : "/tmp",
             (long)(shared ? getppid() : getpid()));
    return result;
}

static FILE *open_file(const path *where, const char *mode) {
    FILE *file = fopen(where->text, mode);
    if (!file) bench_fail("cannot open %s", where->text);
    return file;
}

#ifdef BENCH_CHECKPOINTS
static void checkpoint(trial *t, bool loading) {
    vs_field *field = field_of(t, VS_DOUBLE, sizeof(double), reals(t));
    path where = scratch_path(true);
    if (loading) vs_save(t->runtime, where.text, &field, 1, NULL, 0);
    start(t);
    if (loading)
        vs_load(t->runtime, where.text, &field, 1, NULL, 0);
    else
        vs_save(t->runtime, where.text, &field, 1, NULL, 0);
    stop(t);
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
    remove(where.text);
}

static void save(trial *t) { checkpoint(t, false); }
static void load(trial *t) { checkpoint(t, true); }
static void plain_save(trial *t) { plain_checkpoint(t, false); }
static void plain_load(trial *t) { plain_checkpoint(t, true); }
#endif

/* One entry for every ten points. */
static path write_matrix(trial *t) {
    const int64_t *columns = pointers(t), entries = t->points / 10;
    path where = scratch_path(false);
    FILE *file = open_file(&where, "w");
    fprintf(file, "%%%%MatrixMarket matrix coordinate real general\n");
    fprintf(file, "%" PRId64 " %" PRId64 " %" PRId64 "\n", t->points, t->points, entries);
    for (int64_t i = 0; i < entries; i++)
        fprintf(file, "%" PRId64 " %" PRId64 " %.17g\n", i + 1, columns[i] + 1,
                t->scattered ? 1.0 / (double)(columns[i] + 1) : -1.0);
    if (fclose(file) != 0) bench_fail("cannot write %s", where.text);
    return where;
}

static void finish_reading(trial *t, const path *where, double sum) {
    stop(t);
    remove(where->text);
    bench_answer(sum, 0);
}

static void read_matrix(trial *t) {
    path where = write_matrix(t);
    matrix_file file;
    matrix_entry entry;
    double sum = 0;
    start(t);
    if (matrix_open(&file, where.text))
        while (matrix_next(&file, &entry)) sum += (double)(entry.row - entry.column) * entry.real;
    matrix_close(&file);
    finish_reading(t, &where, sum);
}

static void plain_read_matrix(trial *t) {
    path where = write_matrix(t);
    char line[256], *rest;
    double sum = 0;
    start(t);
    FILE *file = open_file(&where, "r");
    for (int64_t number = 0; fgets(line, sizeof line, file); number++) {
        if (number < 2) continue;
        int64_t row = strtoll(line, &rest, 10), column = strtoll(rest, &rest, 10);
        sum += (double)(row - column) * strtod(rest, NULL);
    }
    fclose(file);
    finish_reading(t, &where, sum);
}

const call file_calls[] = {
#ifdef BENCH_CHECKPOINTS
    {"save", REGULAR, save, plain_save, false},
    {"load", REGULAR, load, plain_load, false},
#endif
    {"matrix-market", EITHER, read_matrix, plain_read_matrix, false},
    {0},
};
