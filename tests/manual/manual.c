/* Holds the manual to the product: its code is code that is compiled, its output is what that code
 * prints, and its pictures are what the library gives. `manual FOLDER` redraws the pictures. */
#include "common/shell.h"
#include "pictures.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DOCS PROJECT_DIR "/docs/"
#define EXAMPLES PROJECT_DIR "/examples/"

static char *without_indentation(char *text) {
    char *kept = text;
    for (const char *next = text; *next; next++)
        if (*next != ' ' || (kept > text && kept[-1] != '\n')) *kept++ = *next;
    *kept = '\0';
    return text;
}

static bool is_in_any(const char *code, const char *const *sources) {
    bool found = false;
    for (; *sources && !found; sources++) {
        char *source = without_indentation(read_text(*sources));
        found = strstr(source, code) != NULL;
        free(source);
    }
    return found;
}

static void assert_quotes(const char *path, const char *const *sources) {
    static const char opening[] = "```c\n";
    char *page = without_indentation(read_text(path));
    int blocks = 0;
    for (char *code = strstr(page, opening); code; blocks++) {
        char *end = strstr(code += strlen(opening), "```");
        assert_non_null(end);
        *end = '\0';
        if (!is_in_any(code, sources))
            fail_msg("%s shows code that is in no program:\n%s", path, code);
        code = strstr(end + 1, opening);
    }
    assert_true(blocks > 0);
    free(page);
}

static void the_code_shown_is_compiled(void **state) {
    (void)state;
    assert_quotes(DOCS "tutorial.md", (const char *[]){EXAMPLES "tutorial/rod_serial.c",
                                                       EXAMPLES "tutorial/rod_parallel.c",
                                                       EXAMPLES "tutorial/rod_settle.c", NULL});
    assert_quotes(DOCS "partitions.md",
                  (const char *[]){PROJECT_DIR "/tests/manual/pictures.c", NULL});
    assert_quotes(DOCS "mpi.md", (const char *[]){EXAMPLES "inside_mpi/main.c", NULL});
}

static void assert_shown(int ranks, const char *program, const char *expected, const char *path) {
    outcome run = run_example(ranks, "", "%s", program);
    assert_succeeded(run);
    assert_string_equal(run.out, expected);
    char *page = read_text(path);
    assert_contains(page, expected);
    free(page);
}

static void the_parallel_rod_is_the_serial_rod(void **state) {
    (void)state;
    char *serial = strdup(run_example(1, "", "rod_serial").out);
    assert_contains(serial, "the middle is at");
    assert_shown(1, "rod_parallel", serial, DOCS "tutorial.md");
    assert_shown(2, "rod_parallel", serial, DOCS "tutorial.md");
    free(serial);
}

static int steps_to_settle(void) {
    enum { CELLS = 20000 };
    static double heat[CELLS];
    for (int i = 1; i < CELLS - 1; i++) heat[i] = i % 100;
    int steps = 0;
    for (bool moving = true; moving; steps++) {
        double left = 0;
        moving = false;
        for (int i = 1; i < CELLS - 1; i++) {
            double before = heat[i];
            heat[i] = (left + 2 * before + heat[i + 1]) / 4;
            moving |= fabs(heat[i] - before) > 0.05;
            left = before;
        }
    }
    return steps;
}

static void the_rod_settles_when_a_plain_loop_does(void **state) {
    (void)state;
    char expected[64];
    snprintf(expected, sizeof expected, "settled after %d steps\n", steps_to_settle());
    assert_shown(1, "rod_settle", expected, DOCS "tutorial.md");
    assert_shown(2, "rod_settle", expected, DOCS "tutorial.md");
}

static void the_runtime_works_inside_mpi(void **state) {
    (void)state;
    if (!have_ranks()) skip();
    assert_shown(3, "inside_mpi", "every cell is right\n", DOCS "mpi.md");
}

static void the_pictures_are_current(void **state) {
    (void)state;
    draw_pictures();
    assert_same_file("grid.svg", DOCS "pictures/grid.svg");
    assert_same_file("graph.svg", DOCS "pictures/graph.svg");
    assert_same_file("regroup.svg", DOCS "pictures/regroup.svg");
}

int main(int argc, char **argv) {
    if (argc > 1) {
        assert_return_code(chdir(argv[1]), 0);
        draw_pictures();
        return 0;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_code_shown_is_compiled),
        cmocka_unit_test(the_parallel_rod_is_the_serial_rod),
        cmocka_unit_test(the_rod_settles_when_a_plain_loop_does),
        cmocka_unit_test(the_runtime_works_inside_mpi),
        cmocka_unit_test(the_pictures_are_current),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
