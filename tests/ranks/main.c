/* What moves between ranks, and what each rank holds. These tests need two ranks or more. */
#include "common/harness.h"

extern const test traffic_tests[], memory_tests[], retreat_tests[];

int main(int argc, char **argv) {
    return run_suites(argc, argv,
                      (const test *const[]){traffic_tests, memory_tests, retreat_tests, NULL});
}
