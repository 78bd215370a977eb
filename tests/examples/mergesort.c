#include "common/shell.h"

static void sorts_on_any_number_of_pieces(void **state) {
    (void)state;
    for (int pieces = 1; pieces <= 11; pieces++)
        assert_succeeded(
            run_example(1, "workers=2", "mergesort --pieces %d --keys 77 --grain 10", pieces));
    assert_same_line("mergesort --pieces 1 --keys 600", "mergesort --pieces 6 --keys 100 --grain 7",
                     "fingerprint");
}

static void sorts_tiny_and_equal_keys(void **state) {
    (void)state;
    assert_prints("mergesort --pieces 5 --keys 1", "in order");
    assert_prints("mergesort --pieces 2 --keys 100 --grain 1", "in order");
    assert_prints("mergesort --pieces 3 --keys 500 --grain 40 --range 2", "in order");
}

static void is_the_same_everywhere(void **state) {
    (void)state;
    assert_same_everywhere("mergesort --pieces 5 --keys 3001 --grain 200");
}

static void refuses_bad_flags(void **state) {
    (void)state;
    assert_says_no("mergesort --pieces 1000000 --keys 1000000000", "more memory than there is");
    assert_says_no("mergesort --grain 0", "--grain");
    assert_says_no("mergesort --keys", "--keys");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sorts_on_any_number_of_pieces),
        cmocka_unit_test(sorts_tiny_and_equal_keys),
        cmocka_unit_test(is_the_same_everywhere),

        cmocka_unit_test(refuses_bad_flags),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
