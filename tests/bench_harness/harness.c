/* A benchmark whose samples are known, for run.sh to check the harness against. */
#include "bench.h"

#include <stdlib.h>

static void record_three(const void *context) {
    double scale = *(const double *)context;
    bench_record(100 * scale);
    bench_record(1 * scale);
    bench_record(2 * scale);
    bench_answer(scale, 0.6);
}

static void record_environment(const void *context) {
    const char *value = getenv(context);
    bench_record_as("other-row", "other-system", value != NULL ? strtod(value, NULL) : -1, "MiB");
}

static void record_and_fail(const void *context) {
    (void)context;
    bench_record(1);
    bench_fail("on purpose");
}

static void add_scaled(bench_entry entry, double scale) {
    entry.measure = record_three;
    entry.context = &scale;
    entry.context_size = sizeof scale;
    bench_add(&entry);
}

int main(int argc, char **argv) {
    bench_start(argc, argv);
    add_scaled((bench_entry){.name = "good", .system = "a"}, 1);
    add_scaled((bench_entry){.name = "good", .system = "b", .full_only = true}, 1.5);
    add_scaled((bench_entry){.name = "wrong", .system = "a"}, 1);
    add_scaled((bench_entry){.name = "wrong", .system = "c"}, 2);
    bench_add(&(bench_entry){.name = "environment",
                             .system = "d",
                             .measure = record_environment,
                             .context = "SECOND",
                             .environment = "FIRST=1 SECOND=7"});
    bench_add(&(bench_entry){.name = "failing", .system = "e", .measure = record_and_fail});
    return bench_finish();
}
