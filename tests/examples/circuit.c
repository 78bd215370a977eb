#include "common/shell.h"

#include <string.h>

static void agrees_with_plain_loops(void **state) {
    (void)state;
    assert_prints("circuit --pieces 1 --nodes 300 --wires 900", "as plain loops give it");
    assert_prints("circuit --pieces 2 --nodes 2 --wires 1 --repeats 1", "4 nodes and 16 wires");
    assert_prints("circuit --pieces 9 --nodes 5 --wires 24 --steps 1000", "as plain loops give it");
}

static void checks_a_large_circuit_by_its_charge(void **state) {
    (void)state;
    outcome run = run_example(1, "", "circuit --pieces 40 --steps 2");
    assert_succeeded(run);
    assert_contains(run.out, "charge is conserved");
    assert_null(strstr(run.out, "plain loops"));
}

static void is_the_same_everywhere(void **state) {
    (void)state;
    assert_same_everywhere("circuit --pieces 13 --nodes 250 --wires 200 --steps 30");
}

static void refuses_bad_flags(void **state) {
    (void)state;
    assert_says_no("circuit --pieces 1000000 --wires 1000000", "more memory than there is");
    assert_says_no("circuit --nodes 1", "--nodes");
    assert_says_no("circuit --pieces many", "many");
    assert_says_no("circuit --check never", "never");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agrees_with_plain_loops),
        cmocka_unit_test(checks_a_large_circuit_by_its_charge),
        cmocka_unit_test(is_the_same_everywhere),

        cmocka_unit_test(refuses_bad_flags),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
