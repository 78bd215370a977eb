/* Runs cmocka tests under each analysis, with one worker and with several, on any number of ranks.
 *
 *     PROGRAM [--full] [--only SETTINGS] [PATTERN]
 *
 * --full gives the long tests their full length, --only replaces the six settings by one, and
 * PATTERN picks tests by name. */
#ifndef TESTS_COMMON_HARNESS_H
#define TESTS_COMMON_HARNESS_H

#include "assertions.h"

enum { POINTS = 12 };

/* What most tests start from. Errors are counted, not printed. */
typedef struct fixture {
    vs_runtime *rt;
    int rank, ranks;
    vs_region *all;         /* the root "line": points 0 to 11 */
    vs_field *x, *y;        /* int64_t, named "xs" and "ys" */
    vs_partition *thirds;   /* 0..3, 4..7, 8..11 */
    vs_partition *halves;   /* 0..5, 6..11 */
    vs_partition *halos;    /* 0..4, 3..8, 7..11 */
    int errors;             /* calls of the handler */
    vs_status expected_end; /* what vs_stop should return */
} fixture;

typedef void (*test_function)(fixture *f);

typedef struct test {
    const char *name;
    test_function run;
    bool once; /* the settings make no difference to it, so it runs under the last only */
} test;

#define TEST(function)                                                                             \
    { #function, function, false }
#define TEST_ONCE(function)                                                                        \
    { #function, function, true }

/* Each list ends with a test that has no name, and `lists` ends with NULL. */
int run_suites(int argc, char **argv, const test *const *lists);

/* A runtime with the current settings, and `extra` laid over them. */
vs_runtime *start_runtime(const char *extra);

/* Stops the fixture's runtime, checks its status, and makes the fixture anew. */
void restart(fixture *f, const char *extra);

const char *current_settings(void);

/* `full` under --full, and otherwise `quick`. */
int64_t scaled(int64_t quick, int64_t full);

/* The sticky error has this status, and its message has each of `words`, which '|' separates. */
bool error_is(fixture *f, vs_status status, const char *words);
#define expect_error(f, status, words) assert_true(error_is(f, status, words))

/* A call succeeds; if not, the test fails with the runtime's message. */
void expect_ok_at(const fixture *f, vs_status status, const char *file, int line);
#define expect_ok(f, status) expect_ok_at(f, status, __FILE__, __LINE__)

void expect_between_at(int64_t value, int64_t least, int64_t most, const char *what,
                       const char *file, int line);
#define expect_between(value, least, most)                                                         \
    expect_between_at(value, least, most, #value, __FILE__, __LINE__)

#endif
