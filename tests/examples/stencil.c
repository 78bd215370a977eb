#include "common/shell.h"

static void gives_the_exact_value(void **state) {
    (void)state;
    assert_prints("stencil --size 37 --pieces 6 --steps 21", "every interior point is 42");
    assert_prints("stencil --piece-size 5 --pieces 12 --steps 1", "20 x 15 points in 4 x 3 pieces");
    assert_prints("stencil --piece-size 5 --pieces 12 --shape strips",
                  "60 x 5 points in 12 x 1 pieces");
}

static void does_not_depend_on_the_pieces(void **state) {
    (void)state;
    const char *whole = "stencil --field random --size 23 --pieces 1";
    assert_same_line(whole, "stencil --field random --size 23 --pieces 35", "fingerprint");
    assert_same_line(whole, "stencil --field random --size 23 --pieces 40 --shape strips",
                     "fingerprint");
    assert_same_line(whole, "stencil --field random --size 23 --fit-cache", "fingerprint");
}

static void handles_long_rows(void **state) {
    (void)state;
    assert_prints("stencil --field random --size 403 --pieces 3 --steps 2",
                  "as plain loops give it");
}

static void is_the_same_everywhere(void **state) {
    (void)state;
    assert_same_everywhere("stencil --field random --size 61 --pieces 20 --steps 30");
    assert_same_everywhere(
        "stencil --field random --size 30 --pieces 29 --shape strips --steps 30");
}

static void refuses_bad_flags(void **state) {
    (void)state;
    assert_says_no("stencil --size 2000000", "more memory than there is");
    assert_says_no("stencil --size 4", "--size");
    assert_says_no("stencil --shape hexagons", "hexagons");
    assert_says_no("stencil --fit-cache --piece-size 8", "both set the size of a piece");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gives_the_exact_value), cmocka_unit_test(does_not_depend_on_the_pieces),
        cmocka_unit_test(handles_long_rows),     cmocka_unit_test(is_the_same_everywhere),
        cmocka_unit_test(refuses_bad_flags),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
