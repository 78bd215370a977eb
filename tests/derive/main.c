/* Partitions, the directory and the calls that move data, against brute force. */
#include "common/harness.h"

extern const test partition_tests[], directory_tests[], data_tests[];

int main(int argc, char **argv) {
    static const test *const lists[] = {partition_tests, directory_tests, data_tests, NULL};
    return run_suites(argc, argv, lists);
}
