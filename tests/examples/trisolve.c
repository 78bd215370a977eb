#include "common/random.h"
#include "common/shell.h"
#include "plain_matrix.h"

#include <math.h>
#include <stdlib.h>

#define REAL COORDINATE "real general\n"

static void solves_the_lower_triangle(void **state) {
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
    assert_says_no("trisolve m.mtx", cause);
}

static void says_what_it_cannot_solve(void **state) {
    (void)state;
    assert_unsolvable(REAL "3 3 3\n1 1 1\n2 1 1\n3 3 1\n", "row 2 ");
    assert_unsolvable(REAL "2 2 3\n1 1 1\n2 2 1\n2 2 -1\n", "row 2 ");
    assert_unsolvable(REAL "2 2 2\n1 1 0\n2 2 0\n", "row 1 ");
    assert_unsolvable(REAL "2000000000 2000000000 1\n1 1 1\n", "row 2 ");
    assert_unsolvable(REAL "1 1 1\n1 1 inf\n", "not finite");
    assert_unsolvable(REAL "1 2 1\n1 1 1\n", "square");
    assert_unsolvable(COORDINATE "complex general\n1 1 1\n1 1 1 1\n", "complex");
}

/* Each row of L x must be 1, to within the rounding of its terms. */
static void assert_solved(const char *path, const char *flags) {
    assert_succeeded(run_example(1, "workers=2", "trisolve '%s' %s --output x", path, flags));
    plain_matrix matrix = plain_read(path);
    double *x = read_doubles("x", matrix.order);
    double *sums = calloc(2 * (size_t)matrix.order, sizeof *sums), *sizes = sums + matrix.order;
    for (const matrix_entry *e = matrix.entries; e < matrix.entries + matrix.count; e++) {
        if (e->column > e->row) continue;
        sums[e->row] += e->real * x[e->column];
        sizes[e->row] += fabs(e->real * x[e->column]);
    }
    for (int64_t row = 0; row < matrix.order; row++)
        assert_true(fabs(sums[row] - 1) <= 1e-13 * sizes[row]);
    free(sums);
    free(x);
    free(matrix.entries);
}

static void solves_public_matrices(void **state) {
    (void)state;
    assert_solved(public_data("matrices/494_bus.mtx"), "");
    assert_solved(public_data("matrices/494_bus.mtx"), "--grain 2");
    assert_solved(public_data("matrices/bcsstk13.mtx"), "");
    assert_solved(public_data("matrices/bcsstk13.mtx"), "--grain 2");
}

/* Each row needs two earlier ones at random, which makes the levels wide and scattered. */
static void is_the_same_everywhere(void **state) {
    (void)state;
    enum { ROWS = 400 };
    FILE *file = fopen("m.mtx", "w");
    fprintf(file, "%s%d %d %d\n", REAL, ROWS, ROWS, 3 * ROWS);
    random_stream stream = random_for(4, 0);
    for (int row = 1; row <= ROWS; row++) {
        fprintf(file, "%d %d 3\n", row, row);
        for (int k = 0; k < 2; k++)
            fprintf(file, "%d %d 0.7\n", row, 1 + (int)random_below(&stream, row));
    }
    fclose(file);
    assert_solved("m.mtx", "--grain 2");
    assert_same_everywhere("trisolve m.mtx --grain 2 --output result");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(solves_the_lower_triangle),
        cmocka_unit_test(says_what_it_cannot_solve),
        cmocka_unit_test(solves_public_matrices),
        cmocka_unit_test(is_the_same_everywhere),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
