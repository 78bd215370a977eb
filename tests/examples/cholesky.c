#include "common/shell.h"

static void factors_any_tiling(void **state) {
    (void)state;
    assert_prints("cholesky --pieces 1 --tile 1", "order 1 in");
    assert_prints("cholesky --pieces 1 --tile 50", "order 50 in");
    assert_prints("cholesky --pieces 30 --tile 1", "order 30 in");
    assert_prints("cholesky --pieces 2 --tile 33", "order 66 in");
    assert_prints("cholesky --pieces 3 --tile 7", "checked: it is under");
}

static void is_the_same_everywhere(void **state) {
    (void)state;
    assert_same_everywhere("cholesky --pieces 11 --tile 12");
}

static void refuses_bad_flags(void **state) {
    (void)state;
    assert_says_no("cholesky --pieces 4000 --tile 4000", "more memory than there is");
    assert_says_no("cholesky --tile 0", "--tile");
    assert_says_no("cholesky --pieces 100000", "--pieces");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(factors_any_tiling),
        cmocka_unit_test(is_the_same_everywhere),

        cmocka_unit_test(refuses_bad_flags),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
