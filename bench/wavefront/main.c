/* Wavefront loops against the plain loop and OpenMP, all three with one kernel. */
#include "cases.h"

#include <stdlib.h>
#include <string.h>

enum { MIN_SAMPLES = 2, MAX_SAMPLES = 200, MIN_SAMPLE_US = 200, LONG_RUN_US = 100000 };

void add_case(const char *name, const void *problem, size_t size, bool full_only, systems systems) {
    bench_entry entry = {
        .name = name, .context = problem, .context_size = size, .full_only = full_only};
    bench_add_system(entry, "viewshed", systems.viewshed, NULL);
    bench_add_system(entry, "serial", systems.serial, NULL);
    bench_add_system(entry, "openmp", systems.openmp, "OMP_PROC_BIND=true OMP_WAIT_POLICY=active");
}

static double time_batch(void (*once)(void *state), void *state, int batch) {
    double start = bench_now_us();
    for (int i = 0; i < batch; i++) once(state);
    return bench_now_us() - start;
}

void record_repeats(void (*once)(void *state), void *state, double budget_us) {
    const bool long_run = time_batch(once, state, 1) > LONG_RUN_US;
    int batch = 1;
    while (!long_run && time_batch(once, state, batch) < MIN_SAMPLE_US) batch *= 2;
    double spent = 0;
    for (int i = 0; i < MIN_SAMPLES || (i < MAX_SAMPLES && spent < budget_us); i++) {
        double time = time_batch(once, state, batch);
        bench_record(time / batch);
        spent += time;
    }
}

double try_out(void (*once)(void *state), void *state) {
    const double first = time_batch(once, state, 1);
    if (first > LONG_RUN_US) return first;
    const double second = time_batch(once, state, 1);
    return first < second ? first : second;
}

void answer_checksum(const void *values, int64_t count) {
    uint64_t sum = 0;
    for (int64_t i = 0; i < count; i++) {
        uint64_t bits;
        memcpy(&bits, (const char *)values + (size_t)i * sizeof bits, sizeof bits);
        sum += bits ^ (bits >> 32);
    }
    bench_answer((double)(uint32_t)sum, 0);
}

void answer_and_stop(vs_runtime *runtime, vs_field *field, vs_region *root) {
    int64_t count = vs_region_size(root);
    uint64_t *values = bench_allocate((size_t)count, sizeof *values);
    vs_export(field, vs_region_bounds(root), values, NULL);
    stop_or_fail(runtime);
    answer_checksum(values, count);
    free(values);
}

int main(int argc, char **argv) {
    bench_start(argc, argv);
    add_divisor_cases();
    add_align_cases();
    add_stencil_cases();
    add_trisolve_cases();
    return bench_finish();
}
