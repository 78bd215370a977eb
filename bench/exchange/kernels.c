#include "bench.h"
#include "exchange.h"

enum { STAMP_SPACING = 1000 };

void initialise(double *values, int64_t lo, int64_t hi) {
    for (int64_t i = lo; i < hi; i++) values[i] = (double)(i % 17 + i / CELLS_PER_RANK % RANKS);
}

/* The two end cells of the whole array keep their values. */
void smooth(const double *before, double *after, int64_t lo, int64_t hi, double rank_work_us) {
    bench_work(rank_work_us * (double)(hi - lo) / CELLS_PER_RANK);
    if (lo == 0) after[lo++] = before[0];
    if (hi == CELLS) after[--hi] = before[CELLS - 1];
    for (int64_t i = lo; i < hi; i++)
        after[i] = 0.5 * before[i] + 0.25 * (before[i - 1] + before[i + 1]);
}

double dot(const double *a, const double *b, int64_t lo, int64_t hi) {
    double sum = 0;
    for (int64_t i = lo; i < hi; i++) sum += a[i] * b[i];
    return sum;
}

void stamp(double *values, int64_t length) {
    for (int64_t i = 0; i < length; i += STAMP_SPACING) values[i] += 1;
}

double read_stamps(const double *values, int64_t length) {
    double sum = 0;
    for (int64_t i = 0; i < length; i += STAMP_SPACING) sum += values[i];
    return sum;
}
