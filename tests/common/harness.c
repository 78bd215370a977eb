#include "harness.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_TESTS = 256 };

static const char *chosen_settings = "";
static bool full_length;
static fixture current;

int64_t scaled(int64_t quick, int64_t full) { return full_length ? full : quick; }

const char *current_settings(void) { return chosen_settings; }

vs_runtime *start_runtime(const char *extra) {
    char settings[256];
    snprintf(settings, sizeof settings, "%s,%s", chosen_settings, extra);
    vs_runtime *runtime = vs_start(settings);
    assert_non_null(runtime);
    return runtime;
}

static void count_error(vs_status status, const char *message, void *context) {
    (void)status;
    (void)message;
    ((fixture *)context)->errors++;
}

static void open_fixture(fixture *f, const char *extra) {
    *f = (fixture){.rt = start_runtime(extra)};
    vs_on_error(f->rt, count_error, f);
    f->rank = vs_rank(f->rt);
    f->ranks = vs_ranks(f->rt);
    f->all = vs_region_create(f->rt, "line", vs_box1(0, POINTS));
    f->x = vs_field_create(f->all, "xs", VS_INT64);
    f->y = vs_field_create(f->all, "ys", VS_INT64);
    f->thirds = vs_partition_equal(f->all, 3);
    f->halves = vs_partition_equal(f->all, 2);
    f->halos = vs_partition_grow(f->thirds, 1);
    expect_ok(f, vs_error(f->rt));
}

static void close_fixture(fixture *f) {
    if (f->expected_end == VS_OK) expect_ok(f, vs_wait(f->rt));
    vs_runtime *runtime = f->rt;
    f->rt = NULL;
    assert_int_equal(vs_stop(runtime), f->expected_end);
}

void restart(fixture *f, const char *extra) {
    close_fixture(f);
    open_fixture(f, extra);
}

bool error_is(fixture *f, vs_status status, const char *words) {
    const char *message = vs_error_message(f->rt);
    bool right = vs_error(f->rt) == status && f->errors == 1;
    for (const char *word = words; right && *word != '\0';) {
        size_t length = strcspn(word, "|");
        right = memmem(message, strlen(message), word, length) != NULL;
        word += length + (word[length] == '|');
    }
    f->expected_end = vs_error(f->rt);
    if (right) return true;
    print_error("expected status %d with '%s' once, but got %d, %d times: %s\n", status, words,
                vs_error(f->rt), f->errors, message);
    return false;
}

void expect_ok_at(const fixture *f, vs_status status, const char *file, int line) {
    if (status == VS_OK) return;
    print_error("status %d: %s\n", status, vs_error_message(f->rt));
    _fail(file, line);
}

void expect_between_at(int64_t value, int64_t least, int64_t most, const char *what,
                       const char *file, int line) {
    if (value >= least && value <= most) return;
    print_error("%s is %" PRId64 ", not from %" PRId64 " to %" PRId64 "\n", what, value, least,
                most);
    _fail(file, line);
}

static void run_in_fixture(void **state) {
    open_fixture(&current, "");
    ((const test *)*state)->run(&current);
    close_fixture(&current);
}

/* For a test that failed or was skipped. */
static int stop_leftover(void **state) {
    (void)state;
    if (current.rt != NULL) vs_stop(current.rt);
    current.rt = NULL;
    return 0;
}

static int run_under(const char *settings, const test *const *lists, bool last) {
    struct CMUnitTest chosen[MOST_TESTS];
    size_t count = 0;
    for (; *lists != NULL; lists++)
        for (const test *test = *lists; test->name != NULL && count < MOST_TESTS; test++)
            if (last || !test->once)
                chosen[count++] = (struct CMUnitTest){test->name, run_in_fixture, NULL,
                                                      stop_leftover, (void *)test};
    if (count == MOST_TESTS) abort();
    chosen_settings = settings;
    print_message("With %s:\n", settings);
    return _cmocka_run_group_tests(settings, chosen, count, NULL, NULL);
}

int run_suites(int argc, char **argv, const test *const *lists) {
    static const char *const usual[] = {"analysis=painter,workers=1", "analysis=painter,workers=3",
                                        "analysis=warnock,workers=1", "analysis=warnock,workers=3",
                                        "analysis=raycast,workers=1", "analysis=raycast,workers=3"};
    const char *only = NULL;
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--full") == 0)
            full_length = true;
        else if (strcmp(argv[i], "--only") == 0 && i + 1 < argc)
            only = argv[++i];
        else
            cmocka_set_test_filter(argv[i]);
    }
    prepare_ranks();
    if (only != NULL) return run_under(only, lists, true) != 0;
    int failed = 0;
    for (size_t i = 0, count = sizeof usual / sizeof *usual; i < count; i++)
        failed += run_under(usual[i], lists, i + 1 == count);
    return failed != 0;
}
