#include "common/shell.h"

static void agrees_with_plain_loops(void **state) {
    (void)state;
    assert_prints("particles --pieces 1 --particles 20", "as plain loops leave it");
    assert_prints("particles --pieces 2 --particles 20", "as plain loops leave it");
    assert_prints("particles --pieces 7 --particles 20", "as plain loops leave it");
}

static void allows_empty_cells(void **state) {
    (void)state;
    assert_prints("particles --pieces 49 --particles 1 --steps 200", "as plain loops leave it");
}

static void is_the_same_everywhere(void **state) {
    (void)state;
    assert_same_everywhere("particles --pieces 20 --particles 8 --steps 45");
}

static void refuses_bad_flags(void **state) {
    (void)state;
    assert_says_no("particles --pieces 1000000 --particles 1000000", "more memory than there is");
    assert_says_no("particles --particles 0", "--particles");
    assert_says_no("particles --pieces 65537", "more than 65535 cells long");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agrees_with_plain_loops),
        cmocka_unit_test(allows_empty_cells),
        cmocka_unit_test(is_the_same_everywhere),
        cmocka_unit_test(refuses_bad_flags),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
