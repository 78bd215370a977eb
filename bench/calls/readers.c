/* The examples' readers. Files are read back from the page cache. */
#include "align/sequence.h"
#include "bench.h"
#include "common/matrix_market.h"
#include "hydro/deck.h"
#include "trial.h"

#include <inttypes.h>
#include <stdlib.h>

enum { FASTA_LINE = 60 };

static void close_written(FILE *file) {
    if (fclose(file) != 0) bench_fail("cannot write a scratch file");
}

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
    close_written(file);
    return where;
}

static void finish_reading(trial *t, const path *where, double sum) {
    stop(t);
    remove(where->text);
    t->answer = sum;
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

/* A letter for each point: in lines of capitals, or of either case and any length. */
static path write_fasta(trial *t) {
    const int64_t *numbers = pointers(t);
    path where = scratch_path(false);
    FILE *file = open_file(&where, "w");
    fputs(">sample\n", file);
    for (int64_t i = 0; i < t->points; i++) {
        putc_unlocked("ACGTacgt"[numbers[i] % (t->scattered ? 8 : 4)], file);
        if (numbers[i] % FASTA_LINE == 0) putc_unlocked('\n', file);
    }
    close_written(file);
    return where;
}

static void finish_fasta(trial *t, const path *where, sequence read) {
    finish_reading(t, where, (double)read.length);
    for (int64_t i = 0; i < read.length; i++) t->answer += (double)(read.letters[i] * (i % 7));
    free(read.letters);
}

static void read_fasta(trial *t) {
    path where = write_fasta(t);
    char error[TEXT_ERROR_SIZE];
    sequence read;
    start(t);
    if (!fasta_read(where.text, &read, error)) bench_fail("%s", error);
    finish_fasta(t, &where, read);
}

static void plain_read_fasta(trial *t) {
    path where = write_fasta(t);
    char line[4096];
    start(t);
    FILE *file = open_file(&where, "r");
    char *letters = fresh(t->points, 1), *next = letters;
    while (fgets(line, sizeof line, file))
        for (const char *byte = line; line[0] != '>' && *byte >= 'A'; byte++)
            *next++ = (char)(*byte & ~0x20);
    fclose(file);
    finish_fasta(t, &where, (sequence){.letters = letters, .length = next - letters});
}

/* A key may be given once, so only comments can make a deck long: it gets one for each item. */
static void read_deck(trial *t) {
    path where = scratch_path(false);
    FILE *file = open_file(&where, "w");
    for (int64_t i = 0; i < t->items; i++) fprintf(file, "# Remark number %" PRId64 ".\n", i);
    fputs("meshtype rect\nmeshparams 48 64 0.75 1\nbcx 0 0.75\ngamma 1.4\ntstop 0.1\n", file);
    close_written(file);
    char error[TEXT_ERROR_SIZE];
    deck read;
    start(t);
    if (!deck_read(where.text, &read, error)) bench_fail("%s", error);
    finish_reading(t, &where, read.stop_time);
}

const call reader_calls[] = {
    {"matrix-market", EITHER | NO_RUNTIME, read_matrix, plain_read_matrix},
    {"fasta", EITHER | NO_RUNTIME, read_fasta, plain_read_fasta},
    {"deck", REGULAR | NO_RUNTIME, read_deck, NULL},
    {0},
};
