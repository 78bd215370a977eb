#include "common/random.h"
#include "common/shell.h"
#include "plain_matrix.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* Runs the solver, and works out |1 - A x| / |1| from what it wrote, in plain loops. */
static void assert_solved(const char *path, const char *flags) {
    outcome run = run_example(1, "", "cg '%s' %s --output x", path, flags);
    assert_succeeded(run);
    assert_contains(run.out, "converged at");

    plain_matrix a = plain_read(path);
    double *x = read_doubles("x", a.order), *ax = calloc((size_t)a.order, sizeof *ax), squares = 0;
    for (int64_t e = 0; e < a.count; e++)
        ax[a.entries[e].row] += a.entries[e].real * x[a.entries[e].column];
    for (int64_t i = 0; i < a.order; i++) squares += (1 - ax[i]) * (1 - ax[i]);
    double residual = sqrt(squares / (double)a.order);
    if (!(residual < 1e-8)) fail_msg("%s: the true residual is %g", path, residual);
    free(ax);
    free(x);
    free(a.entries);
}

/* Springs between random nodes, each also tied to the ground. The diagonal comes in many parts. */
static void write_springs(void) {
    enum { NODES = 300, SPRINGS = 900 };
    FILE *file = fopen("springs.mtx", "w");
    fprintf(file, "%sreal symmetric\n%d %d %d\n", COORDINATE, NODES, NODES, NODES + 3 * SPRINGS);
    random_stream stream = random_for(3, 0);
    for (int spring = 0; spring < SPRINGS; spring++) {
        int i = 2 + (int)random_below(&stream, NODES - 1),
            j = 1 + (int)random_below(&stream, i - 1);
        double k = random_unit(&stream);
        fprintf(file, "%d %d %g\n%d %d %g\n%d %d %g\n", i, j, -k, i, i, k, j, j, k);
    }
    for (int i = 1; i <= NODES; i++) fprintf(file, "%d %d %g\n", i, i, 0.01 + random_unit(&stream));
    fclose(file);
}

static void own_systems_are_solved(void **state) {
    (void)state;
    write_springs();
    assert_solved("springs.mtx", "");
    assert_solved("springs.mtx", "--pieces 1");
    assert_solved("springs.mtx", "--pieces 11 --no-metis");
}

/* Unpreconditioned, this would take a step for each distinct value. */
static void a_diagonal_matrix_takes_one_step(void **state) {
    (void)state;
    write_text("diagonal.mtx", COORDINATE "integer general\n3 3 3\n3 3 8\n1 1 2\n2 2 4\n");
    assert_contains(run_example(1, "", "cg diagonal.mtx --output x").out, "converged at step 1:");
    write_text("expected", "0.5\n0.25\n0.125\n");
    assert_same_file("x", "expected");
}

static void public_systems_are_solved(void **state) {
    (void)state;
    assert_solved(public_data("matrices/494_bus.mtx"), "");
    assert_solved(public_data("matrices/bcsstk13.mtx"), "--pieces 3");
}

static void is_the_same_everywhere(void **state) {
    (void)state;
    write_springs();
    assert_same_everywhere("cg springs.mtx --pieces 7 --output result");
}

static void failure_is_explained(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {COORDINATE "real general\n3 3 3\n1 1 1\n2 1 1\n3 3 1\n",
         "row 2 has a zero on the diagonal"},
        {COORDINATE "real general\n1 1 1\n1 1 nan\n", "a.mtx:3: the value must be real and finite"},
        {COORDINATE "complex general\n1 1 1\n1 1 1 1\n", "a.mtx:3: the value must be real"},
        {COORDINATE "real symmetric\n2 2 3\n1 1 1\n2 1 -1\n2 2 1\n", "step 1 broke down"},
        {COORDINATE "real general\n2 2 4\n1 1 1\n1 2 5\n2 1 -3\n2 2 1\n", "did not converge"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_text("a.mtx", cases[i][0]);
        assert_says_no("cg a.mtx", cases[i][1]);
    }
    write_springs();
    assert_says_no("cg springs.mtx --max-steps 3", "after 3 steps");
    assert_says_no("cg", "FILE.mtx is missing");
}

static void only_a_run_that_succeeds_replaces_the_output(void **state) {
    (void)state;
    const char *earlier = "the longer result of an earlier run\n";
    write_springs();
    write_text("x", earlier);
    write_text("expected", earlier);
    assert_says_no("cg springs.mtx --max-steps 3 --output x", "did not converge");
    assert_same_file("x", "expected");

    write_text("one.mtx", COORDINATE "real general\n1 1 1\n1 1 4\n");
    assert_prints("cg one.mtx --output x", "converged");
    write_text("expected", "0.25\n");
    assert_same_file("x", "expected");
    assert_prints("cg one.mtx --output /dev/null", "converged");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(own_systems_are_solved),
        cmocka_unit_test(a_diagonal_matrix_takes_one_step),
        cmocka_unit_test(public_systems_are_solved),
        cmocka_unit_test(is_the_same_everywhere),
        cmocka_unit_test(failure_is_explained),
        cmocka_unit_test(only_a_run_that_succeeds_replaces_the_output),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
