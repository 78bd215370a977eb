#include "everywhere.h"

#include <stdlib.h>
#include <string.h>

typedef struct machine {
    int ranks;
    const char *settings;
} machine;

static const machine ON_THREADS[] = {
    {1, "workers=2"},
    {1, "workers=5,replay=off"},
    {1, "workers=3,analysis=painter"},
    {1, "workers=3,analysis=warnock"},
    {1, "workers=2,check=on"},
    {0},
};

static const machine ON_RANKS[] = {
    {2, "workers=2,analysis=painter"},
    {3, "workers=1,analysis=warnock"},
    {4, "workers=1,analysis=raycast"},
    {0},
};

static const char *output_of(const char *command, machine where) {
    outcome run = run_example(where.ranks, where.settings, "%s", command);
    assert_succeeded(run);
    assert_contains(run.out, "checked: ");
    assert_contains(run.err, "start-up");
    assert_contains(run.err, "throughput");
    return run.out;
}

void assert_prints(const char *command, const char *text) {
    assert_contains(output_of(command, ON_THREADS[0]), text);
}

static void assert_same_on(const machine *machines, const char *command) {
    char *expected = strdup(output_of(command, (machine){1, "workers=1"}));
    for (; machines->ranks > 0; machines++)
        assert_string_equal(output_of(command, *machines), expected);
    free(expected);
}

void assert_same_on_threads(const char *command) { assert_same_on(ON_THREADS, command); }

void assert_same_on_ranks(const char *command) {
    if (!have_ranks()) skip();
    assert_same_on(ON_RANKS, command);
}

void assert_same_line(const char *command, const char *other, const char *start) {
    const char *out = output_of(command, ON_THREADS[0]);
    assert_contains(out, start);
    out = strstr(out, start);
    char *line = strndup(out, strcspn(out, "\n") + 1);
    assert_prints(other, line);
    free(line);
}

void assert_says_no(const char *command, const char *message) {
    assert_refused(run_example(1, "", "%s", command), message);
}
