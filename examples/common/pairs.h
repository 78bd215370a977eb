/* A launch has one result, so one that sums two numbers returns a struct of two doubles. */
#ifndef EXAMPLES_PAIRS_H
#define EXAMPLES_PAIRS_H

#include <viewshed.h>

static inline void add_pairs(void *values, const void *contributions, size_t count) {
    for (size_t i = 0; i < 2 * count; i++)
        ((double *)values)[i] += ((const double *)contributions)[i];
}

static inline vs_operator pair_sum(vs_runtime *runtime) {
    const double zeros[2] = {0, 0};
    return vs_operator_create(runtime, "pair sum", sizeof zeros, zeros, add_pairs);
}

#endif
