#include "common/random.h"
#include "common/shell.h"

#include <stdio.h>

static void scores_the_textbook_pair(void **state) {
    (void)state;
    write_text("a.fasta", ">a\r\ntgtt\r\nACGG\r\n");
    write_text("b.fasta", ">b\nGGTTGACTA\n");
    /* GTT-AC against GTTGAC: five matches and a gap. */
    outcome run = run_example(1, "", "align a.fasta b.fasta --match 3 --mismatch 3 --gap 2");
    assert_succeeded(run);
    assert_string_equal(run.out, "lengths 8 9\nscore 13\n");
    assert_says_no("align a.fasta", "two FASTA files");
    assert_refused(run_example(3, "", "align a.fasta absent"), "absent: cannot open");
}

static int larger(int a, int b) { return a > b ? a : b; }

static void agrees_with_the_whole_table(void **state) {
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
    assert_contains(run_example(3, "", "align b.fasta a.fasta").out, score);
    assert_says_no("align --length 3000 --match 1000000", "lower --match");
}

static void is_the_same_everywhere(void **state) {
    (void)state;
    assert_same_everywhere("align --length 1100");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scores_the_textbook_pair),
        cmocka_unit_test(agrees_with_the_whole_table),
        cmocka_unit_test(is_the_same_everywhere),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
