/* Whole applications against hand-written peers that run the same kernels. */
#include "applications.h"
#include "bench.h"

#define DECLARE(name) void add_##name##_cases(void);
#define ADD(name) add_##name##_cases();

APPLICATIONS(DECLARE)

int main(int argc, char **argv) {
    bench_start(argc, argv);
    APPLICATIONS(ADD)
    return bench_finish();
}
