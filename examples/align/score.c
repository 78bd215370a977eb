#include "align/score.h"

static int32_t larger(int32_t a, int32_t b) { return a > b ? a : b; }

void score_cells(const table *table, vs_box cells) {
    const scoring scoring = table->scoring;
    /* A table, as a branch would be mispredicted. */
    const int32_t pair_scores[2] = {-scoring.mismatch, scoring.match};
    const char *b = table->b;
    int32_t *above = table->above;
    for (int64_t i = cells.lo[0]; i < cells.hi[0]; i++) {
        row_state row = table->rows[i];
        const char letter = table->a[i];
        for (int64_t j = cells.lo[1]; j < cells.hi[1]; j++) {
            int32_t paired = row.diagonal + pair_scores[letter == b[j]];
            int32_t from_above = larger(larger(paired, above[j] - scoring.gap), 0);
            row.diagonal = above[j];
            row.left = larger(from_above, row.left - scoring.gap);
            row.best = larger(row.best, from_above);
            above[j] = row.left;
        }
        table->rows[i] = row;
    }
}

static int score_tile(vs_task *task, vs_box tile) {
    table table = {*VS_ARGS_OF(scoring, task), VS_DATA(const char, task, 0),
                   VS_DATA(const char, task, 1), VS_DATA(row_state, task, 2),
                   VS_DATA(int32_t, task, 3)};
    score_cells(&table, tile);
    return 0;
}

static int best_of_rows(vs_task *task) {
    const row_state *rows = VS_DATA(const row_state, task, 0);
    int32_t best = 0;
    VS_FOR_POINTS (i, task, 0) best = larger(best, rows[i].best);
    VS_RESULT(int32_t, task) = best;
    return 0;
}

static vs_field *import_letters(vs_region *side, sequence sequence) {
    vs_field *letters = vs_field_create(side, "letters", VS_TYPE_OF(char));
    vs_import(letters, vs_box1(0, sequence.length), sequence.letters, NULL);
    return letters;
}

int32_t align(vs_runtime *runtime, sequence a, sequence b, scoring scoring) {
    static const int64_t above_and_left[] = {-1, 0, 0, -1, -1, -1};
    vs_box all = vs_box2(0, a.length, 0, b.length);
    vs_region *cells = vs_region_create(runtime, "cells", all);
    vs_region *rows = vs_region_create(runtime, "rows", vs_box1(0, a.length));
    vs_region *columns = vs_region_create(runtime, "columns", vs_box1(0, b.length));
    vs_field *a_letters = import_letters(rows, a), *b_letters = import_letters(columns, b);
    vs_field *state = vs_field_create_sized(rows, "state", sizeof(row_state), _Alignof(row_state));
    vs_field *above = vs_field_create(columns, "above", VS_INT32);

    VS_WAVEFRONT(cells, all, vs_shape_offsets(above_and_left, 3), score_tile,
                 vs_read_at(a_letters, VS_AT_AXIS0), vs_read_at(b_letters, VS_AT_AXIS1),
                 vs_read_write_at(state, VS_AT_AXIS0), vs_read_write_at(above, VS_AT_AXIS1),
                 VS_ARGS(scoring));

    int32_t best = 0;
    vs_future *found =
        VS_LAUNCH(runtime, best_of_rows, vs_read(state, rows), vs_returns(VS_INT32, VS_MAX));
    vs_future_wait(found, &best, sizeof best);
    return best;
}
