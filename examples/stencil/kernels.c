#include "stencil/kernels.h"

#include "common/fingerprint.h"

enum { SEED = 1, ROWS_AT_ONCE = 2 };
enum { LINE = 8, RUN = 32, AHEAD = 256 }; /* in doubles */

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

/* A few rows, from their first interior point on. */
typedef struct rows {
    double *out;
    const double *in;
    int64_t out_stride, in_stride, count;
} rows;

static inline void apply_to_run(double *restrict out, const double *restrict in, int64_t stride,
                                int64_t length) {
    for (int64_t j = 0; j < length; j++)
        out[j] += (in[j + stride] - in[j - stride]) / 4 + (in[j + 1] - in[j - 1]) / 4 +
                  (in[j + 2 * stride] - in[j - 2 * stride]) / 8 + (in[j + 2] - in[j - 2]) / 8;
}

static inline void apply_to_columns(rows some, int64_t first, int64_t length) {
    for (int64_t i = 0; i < some.count; i++)
        apply_to_run(some.out + i * some.out_stride + first, some.in + i * some.in_stride + first,
                     some.in_stride, length);
}

/* Of `in`, only the lowest rows are new. Inlined, or gcc drops the call as having no effect. */
__attribute__((always_inline)) static inline void prefetch_columns(rows some, int64_t first) {
    for (int64_t i = 0; i < some.count; i++)
        for (int64_t j = first; j < first + RUN; j += LINE) {
            __builtin_prefetch(some.out + i * some.out_stride + j);
            __builtin_prefetch(some.in + (i + STENCIL_RADIUS) * some.in_stride + j);
        }
}

/* The rows advance together, in runs that start on a cache line, and so share what they load. */
static void apply_to_rows(rows some, int64_t length) {
    int64_t j = smaller(length, (int64_t)(-(uintptr_t)some.out / sizeof(double) % LINE));
    apply_to_columns(some, 0, j);
    for (; j + RUN <= length; j += RUN) {
        if (j + AHEAD + RUN <= length) prefetch_columns(some, j + AHEAD);
        apply_to_columns(some, j, RUN);
    }
    apply_to_columns(some, j, length - j);
}

void stencil_apply(const stencil_problem *problem, vs_view out, vs_view in) {
    int64_t top = larger(out.box.lo[0], STENCIL_RADIUS);
    int64_t bottom = smaller(out.box.hi[0], problem->rows - STENCIL_RADIUS);
    int64_t left = larger(out.box.lo[1], STENCIL_RADIUS);
    int64_t right = smaller(out.box.hi[1], problem->columns - STENCIL_RADIUS);
    for (int64_t i = top; i < bottom && left < right; i += ROWS_AT_ONCE)
        apply_to_rows((rows){&VS_AT2(double, out, i, left), &VS_AT2(double, in, i, left),
                             out.stride[0], in.stride[0], smaller(ROWS_AT_ONCE, bottom - i)},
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
