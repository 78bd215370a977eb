#include "stencil/kernels.h"

#include "common/fingerprint.h"

enum { SEED = 1 };

static int64_t larger(int64_t a, int64_t b) { return a > b ? a : b; }
static int64_t smaller(int64_t a, int64_t b) { return a < b ? a : b; }

double stencil_initial(const stencil_problem *problem, int64_t i, int64_t j) {
    if (problem->start == STENCIL_LINEAR) return (double)(i + j);
    random_stream stream = random_for(SEED, i * problem->columns + j);
    return random_unit(&stream);
}

void stencil_initialise(const stencil_problem *problem, vs_view in, vs_view out) {
    for (int64_t i = in.box.lo[0]; i < in.box.hi[0]; i++)
        for (int64_t j = in.box.lo[1]; j < in.box.hi[1]; j++) {
            VS_AT2(double, in, i, j) = stencil_initial(problem, i, j);
            VS_AT2(double, out, i, j) = 0;
        }
}

static void apply_to_row(double *restrict out, const double *restrict in, int64_t stride,
                         int64_t count) {
    for (int64_t j = 0; j < count; j++)
        out[j] += (in[j + stride] - in[j - stride]) / 4 + (in[j + 1] - in[j - 1]) / 4 +
                  (in[j + 2 * stride] - in[j - 2 * stride]) / 8 + (in[j + 2] - in[j - 2]) / 8;
}

void stencil_apply(const stencil_problem *problem, vs_view out, vs_view in) {
    int64_t top = larger(out.box.lo[0], STENCIL_RADIUS);
    int64_t bottom = smaller(out.box.hi[0], problem->rows - STENCIL_RADIUS);
    int64_t left = larger(out.box.lo[1], STENCIL_RADIUS);
    int64_t right = smaller(out.box.hi[1], problem->columns - STENCIL_RADIUS);
    for (int64_t i = top; i < bottom && left < right; i++)
        apply_to_row(&VS_AT2(double, out, i, left), &VS_AT2(double, in, i, left), in.stride[0],
                     right - left);
}

void stencil_increment(vs_view in) {
    for (int64_t i = in.box.lo[0]; i < in.box.hi[0]; i++)
        for (int64_t j = in.box.lo[1]; j < in.box.hi[1]; j++) VS_AT2(double, in, i, j) += 1;
}

uint64_t stencil_fingerprint(const stencil_problem *problem, vs_view out) {
    uint64_t sum = 0;
    for (int64_t i = out.box.lo[0]; i < out.box.hi[0]; i++)
        for (int64_t j = out.box.lo[1]; j < out.box.hi[1]; j++)
            sum += fingerprint_double(i * problem->columns + j, VS_AT2(double, out, i, j));
    return sum;
}
