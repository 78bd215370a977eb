#include "shell.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

static char *last_out, *last_err;

bool have_ranks(void) { return ON_RANKS[0] != '\0'; }

outcome run_example(int ranks, const char *settings, const char *format, ...) {
    char line[PATH_MAX], launcher[PATH_MAX] = "", command[4 * PATH_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    if (ranks > 1 && have_ranks()) snprintf(launcher, sizeof launcher, "'%s' %d", ON_RANKS, ranks);
    snprintf(command, sizeof command,
             "VIEWSHED_OPTIONS='%s' %s '%s'/%s </dev/null >stdout 2>stderr", settings, launcher,
             EXAMPLES_DIR, line);

    int status = system(command);
    free(last_out);
    free(last_err);
    last_out = read_text("stdout");
    last_err = read_text("stderr");
    return (outcome){WIFEXITED(status) ? WEXITSTATUS(status) : -1, last_out, last_err};
}

void assert_succeeded(outcome run) {
    if (run.status != 0) fail_msg("exit status %d:\n%s", run.status, run.err);
}

void assert_refused(outcome run, const char *message) {
    assert_contains(run.err, message);
    assert_null(strstr(strstr(run.err, message) + 1, message));
    assert_in_range(run.status, 1, 2);
}

static const char *output_of(const char *command) {
    outcome run = run_example(1, "workers=2", "%s", command);
    assert_succeeded(run);
    return run.out;
}

void assert_prints(const char *command, const char *text) {
    assert_contains(output_of(command), text);
}

void assert_says_no(const char *command, const char *message) {
    assert_refused(run_example(1, "workers=2", "%s", command), message);
}

void assert_same_line(const char *command, const char *other, const char *start) {
    const char *out = output_of(command);
    assert_contains(out, start);
    out = strstr(out, start);
    char *line = strndup(out, strcspn(out, "\n") + 1);
    assert_prints(other, line);
    free(line);
}

void assert_same_everywhere(const char *command) {
    static const struct {
        int ranks;
        const char *settings;
    } ways[] = {
        {1, "workers=2"},
        {1, "workers=5,replay=off"},
        {1, "workers=3,analysis=painter"},
        {1, "workers=3,analysis=warnock"},
        {1, "workers=2,check=on"},
        {2, "workers=2,analysis=painter"},
        {3, "workers=1,analysis=warnock"},
        {4, "workers=1,analysis=raycast"},
    };
    const bool writes = strstr(command, " result") != NULL;
    outcome first = run_example(1, "workers=1", "%s", command);
    assert_succeeded(first);
    assert_contains(first.err, "start-up");
    assert_contains(first.err, "throughput");
    if (writes) assert_return_code(rename("result", "first"), 0);

    char *printed = strdup(first.out);
    for (size_t i = 0; i < COUNT_OF(ways) && (ways[i].ranks == 1 || have_ranks()); i++) {
        remove("result");
        outcome again = run_example(ways[i].ranks, ways[i].settings, "%s", command);
        assert_succeeded(again);
        assert_string_equal(again.out, printed);
        assert_null(strstr(again.err, "viewshed:"));
        if (writes) assert_same_file("first", "result");
    }
    free(printed);
}
