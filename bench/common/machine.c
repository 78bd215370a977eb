#include "machine.h"

#include "bench.h"

#include <math.h>
#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static int cores;
static double iterations_per_us;

int bench_cores(void) { return cores; }

double bench_now_us(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec * 1e-3;
}

/* One chain of multiplications. The loop's exit hangs on the chain, so the processor cannot hide a
 * runtime's overhead behind its tail. */
static __attribute__((noinline)) void iterate(int64_t iterations) {
    int64_t one = 1;
    __asm__("" : "+r"(one));
    for (int64_t done = 0; done < iterations; done = done * one + 1) __asm__ volatile("");
}

void bench_work(double microseconds) { iterate((int64_t)(microseconds * iterations_per_us)); }

static double measure_iteration_rate(void) {
    enum { ITERATIONS = 100000, TRIALS = 50 };
    double best = INFINITY;
    for (int trial = 0; trial < TRIALS; trial++) {
        double start = bench_now_us();
        iterate(ITERATIONS);
        best = fmin(best, bench_now_us() - start);
    }
    return ITERATIONS / best;
}

static double count_cores(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

static double inherited(const char *variable, double (*find)(void)) {
    const char *known = getenv(variable);
    if (known != NULL) return strtod(known, NULL);
    double value = find();
    char text[32];
    snprintf(text, sizeof text, "%.17g", value);
    setenv(variable, text, 1);
    return value;
}

void machine_survey(void) {
    /* A child cannot count the cores itself: OpenMP or MPI may bind it to one before main. */
    cores = (int)inherited("BENCH_CORES", count_cores);
    iterations_per_us = inherited("BENCH_ITERATIONS_PER_US", measure_iteration_rate);
}
