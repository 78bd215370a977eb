/* Small tasks on 1-D fields of int64_t, and ways to read what they did. */
#ifndef TESTS_COMMON_KERNELS_H
#define TESTS_COMMON_KERNELS_H

#include <stdatomic.h>

#include "harness.h"

/* The clause for an int64_t argument, and the one for a summed int64_t result. */
#define BY(amount) vs_arguments(&(int64_t){amount}, sizeof(int64_t))
#define SUMMED vs_returns(VS_INT64, VS_SUM)

/* These work on use 0. */
int add(vs_task *task);         /* adds its argument */
int add_input(vs_task *task);   /* adds input 0 */
int multiply(vs_task *task);    /* multiplies by its argument */
int assign(vs_task *task);      /* stores its argument */
int slow_assign(vs_task *task); /* the same, after a few milliseconds */
int number(vs_task *task);      /* stores i at point i */
int total(vs_task *task);       /* returns the sum */
int add_total(vs_task *task);   /* adds the sum of use 1 */

int nothing(vs_task *task);
int give_up(vs_task *task); /* fails with "gave up at N", N being its argument */
int tally(vs_task *task);   /* counts its runs on this rank in the counter that TALLY names */
int meet(vs_task *task);    /* the same, and then waits until the count is 2 */
#define TALLY(counter) vs_arguments(&(atomic_int *){counter}, sizeof(atomic_int *))

/* A vs_fold_function that changes nothing. */
void keep_left(void *values, const void *contributions, size_t count);

/* Sleeps until the counter reaches `goal`. Returns false if that takes many seconds. */
bool await_count(atomic_int *counter, int goal);

void fill(fixture *f, vs_field *field, vs_region *region, int64_t value);

/* Waits for an int64_t future and destroys it. */
int64_t value_of(fixture *f, vs_future *future);
int64_t sum_over(fixture *f, vs_field *field, vs_region *region);

/* The sum, and the largest, of a number that each rank has. */
int64_t sum_over_ranks(fixture *f, int64_t own);
int64_t most_over_ranks(fixture *f, int64_t own);

/* The first `count` values of a field, from point 0. */
void expect_values_at(fixture *f, vs_field *field, const int64_t *values, int count,
                      const char *file, int line);
#define LIST(...)                                                                                  \
    (int64_t[]){__VA_ARGS__}, (int)(sizeof((int64_t[]){__VA_ARGS__}) / sizeof(int64_t))
#define expect_values(f, field, ...)                                                               \
    expect_values_at(f, field, LIST(__VA_ARGS__), __FILE__, __LINE__)
#define expect_everywhere(f, field, v) expect_values(f, field, v, v, v, v, v, v, v, v, v, v, v, v)

/* A 1-D region has exactly these points. */
void expect_points_at(vs_region *region, const int64_t *points, int count, const char *file,
                      int line);
#define expect_points(region, ...) expect_points_at(region, LIST(__VA_ARGS__), __FILE__, __LINE__)

#endif
