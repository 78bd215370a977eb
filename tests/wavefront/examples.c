/* treedp, align and trisolve, run as a user would, against answers found another way. */
#include "common/matrix_market.h"
#include "common/random.h"
#include "shell/shell.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int most_ranks(void) { return have_ranks() ? 3 : 1; }

static void treedp_agrees_with_walking_every_path(void **state) {
    (void)state;
    enum { NODES = 200, ARITY = 3, SEED = 4 };
    assert_succeeded(run_example(1, "", "treedp --nodes %d --arity %d --seed %d --output sums",
                                 NODES, ARITY, SEED));
    double *sums = read_doubles("sums", NODES);
    for (int64_t from = 0; from < NODES; from++) {
        int64_t sum = 0;
        for (int64_t to = 0; to < NODES; to++) {
            for (int64_t a = from, b = to; a != b;) {
                int64_t *deeper = a > b ? &a : &b;
                random_stream edge = random_for(SEED, *deeper);
                sum += 1 + random_below(&edge, 100);
                *deeper = (*deeper - 1) / ARITY;
            }
        }
        assert_true(sums[from] == (double)sum);
    }
    free(sums);
}

static void treedp_is_the_same_anywhere(void **state) {
    (void)state;
    assert_succeeded(run_example(1, "workers=1", "treedp --nodes 300000 --output one"));
    assert_succeeded(run_example(most_ranks(), "workers=2", "treedp --nodes 300000 --output many"));
    assert_same_file("one", "many");
}

static void align_scores_the_textbook_pair(void **state) {
    (void)state;
    write_text("a.fasta", ">a\r\ntgtt\r\nACGG\r\n");
    write_text("b.fasta", ">b\nGGTTGACTA\n");
    /* GTT-AC against GTTGAC: five matches and a gap. */
    outcome run = run_example(1, "", "align a.fasta b.fasta --match 3 --mismatch 3 --gap 2");
    assert_succeeded(run);
    assert_string_equal(run.out, "lengths 8 9\nscore 13\n");
    assert_refused(run_example(1, "", "align a.fasta"), "two FASTA files");
    assert_refused(run_example(most_ranks(), "", "align a.fasta absent"), "absent: cannot open");
}

static int larger(int a, int b) { return a > b ? a : b; }

static void align_agrees_with_the_whole_table(void **state) {
    (void)state;
    enum { ROWS = 900, COLUMNS = 1100 };
    static char a[ROWS + 1], b[COLUMNS + 1];
    static int table[ROWS + 1][COLUMNS + 1];
    random_stream random = random_for(3, 0);
    for (int i = 0; i < ROWS; i++) a[i] = "ACGT"[random_below(&random, 4)];
    for (int j = 0; j < COLUMNS; j++) b[j] = "ACGT"[random_below(&random, 4)];
    int best = 0;
    for (int i = 0; i < ROWS; i++) {
        for (int j = 0; j < COLUMNS; j++) {
            table[i + 1][j + 1] = larger(larger(0, table[i][j] + (a[i] == b[j] ? 2 : -1)),
                                         larger(table[i][j + 1], table[i + 1][j]) - 1);
            best = larger(best, table[i + 1][j + 1]);
        }
    }
    write_text("a.fasta", a);
    write_text("b.fasta", b);
    char score[32];
    snprintf(score, sizeof score, "score %d\n", best);
    assert_contains(run_example(1, "workers=2", "align a.fasta b.fasta").out, score);
    assert_contains(run_example(most_ranks(), "", "align b.fasta a.fasta").out, score);
    assert_refused(run_example(1, "", "align --length 3000 --match 1000000"), "lower --match");
}

#define REAL "%%MatrixMarket matrix coordinate real general\n"

static void trisolve_solves_the_lower_triangle(void **state) {
    (void)state;
    write_text("m.mtx", REAL "3 3 7\n3 3 4\n1 3 99\n2 1 1\n1 1 2\n3 2 -2\n2 2 0.25\n2 2 0.25\n");
    assert_succeeded(run_example(1, "", "trisolve m.mtx --output x"));
    char *x = read_text("x");
    assert_string_equal(x, "0.5\n1\n0.75\n");
    free(x);

    write_text("m.mtx", REAL "1 1 1\n1 1 4\n");
    assert_contains(run_example(1, "", "trisolve m.mtx").out, "last value 0.25\n");
}

static void assert_unsolvable(const char *matrix, const char *cause) {
    write_text("m.mtx", matrix);
    assert_refused(run_example(1, "", "trisolve m.mtx"), cause);
}

static void trisolve_says_what_it_cannot_solve(void **state) {
    (void)state;
    assert_unsolvable(REAL "3 3 3\n1 1 1\n2 1 1\n3 3 1\n", "row 2 ");
    assert_unsolvable(REAL "2 2 3\n1 1 1\n2 2 1\n2 2 -1\n", "row 2 ");
    assert_unsolvable(REAL "2 2 2\n1 1 0\n2 2 0\n", "row 1 ");
    assert_unsolvable(REAL "2000000000 2000000000 1\n1 1 1\n", "row 2 ");
    assert_unsolvable(REAL "1 1 1\n1 1 inf\n", "not finite");
    assert_unsolvable(REAL "1 2 1\n1 1 1\n", "square");
    assert_unsolvable("%%MatrixMarket matrix coordinate complex general\n1 1 1\n1 1 1 1\n",
                      "complex");
}

static void assert_solves(const char *matrix_path, const char *x_path) {
    matrix_file file;
    assert_true(matrix_open(&file, matrix_path));
    double *x = read_doubles(x_path, file.rows);
    struct {
        double sum, size;
    } *rows = calloc((size_t)file.rows, sizeof *rows);
    assert_non_null(rows);
    for (matrix_entry entry; matrix_next(&file, &entry);) {
        if (entry.column > entry.row) continue;
        rows[entry.row].sum += entry.real * x[entry.column];
        rows[entry.row].size += fabs(entry.real * x[entry.column]);
    }
    for (int64_t row = 0; row < file.rows; row++)
        assert_true(fabs(rows[row].sum - 1) <= 1e-13 * rows[row].size);
    matrix_close(&file);
    free(rows);
    free(x);
}

static void trisolve_solves_real_matrices(void **state) {
    (void)state;
    static const char *const names[] = {"matrices/494_bus.mtx", "matrices/bcsstk13.mtx"};
    for (size_t k = 0; k < sizeof names / sizeof *names; k++) {
        const char *path = public_data(names[k]);
        assert_succeeded(run_example(1, "workers=1", "trisolve '%s' --output one", path));
        assert_solves(path, "one");
        assert_succeeded(run_example(k ? 1 : most_ranks(), "workers=2",
                                     "trisolve '%s' --grain 2 --output many", path));
        assert_same_file("one", "many");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(treedp_agrees_with_walking_every_path),
        cmocka_unit_test(treedp_is_the_same_anywhere),
        cmocka_unit_test(align_scores_the_textbook_pair),
        cmocka_unit_test(align_agrees_with_the_whole_table),
        cmocka_unit_test(trisolve_solves_the_lower_triangle),
        cmocka_unit_test(trisolve_says_what_it_cannot_solve),
        cmocka_unit_test(trisolve_solves_real_matrices),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
