/* The programming model, call by call. */
#include "common/harness.h"

extern const test reduction_tests[], shape_tests[], schedule_tests[], task_tests[], data_tests[],
    spawn_tests[], failure_tests[], refusal_tests[], runtime_tests[], replay_tests[],
    shortcut_tests[];

int main(int argc, char **argv) {
    static const test *const lists[] = {
        reduction_tests, shape_tests,   schedule_tests, task_tests,   data_tests,     spawn_tests,
        failure_tests,   refusal_tests, runtime_tests,  replay_tests, shortcut_tests, NULL};
    return run_suites(argc, argv, lists);
}
