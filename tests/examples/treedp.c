#include "common/random.h"
#include "common/shell.h"

#include <stdlib.h>

static void agrees_with_walking_every_path(void **state) {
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

static void is_the_same_everywhere(void **state) {
    (void)state;
    assert_same_everywhere("treedp --nodes 300000 --output result");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agrees_with_walking_every_path),
        cmocka_unit_test(is_the_same_everywhere),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
