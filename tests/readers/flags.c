#include "common/flags.h"
#include "common/assertions.h"

#include <stdlib.h>
#include <string.h>

static struct {
    const char *input, *output;
    int64_t pieces;
    double far;
    int cut;
    bool quiet;
} given;

static const flag FLAGS[] = {
    {"FILE", "the input", .path = &given.input, .required = true},
    {"--pieces", "how many", .integer = &given.pieces, .min = 1, .max = 100},
    {"--far", "how far", .real = &given.far, .max = 1},
    {"--cut", "which way", .choice = &given.cut,
     .choices = (const char *[]){"tiles", "strips", NULL}},
    {"--output", "where to", .path = &given.output},
    {"--quiet", "say less", .on = &given.quiet},
    {0}};

/* The error, or "" if there is none. */
static const char *parse(const char *line) {
    static char words[256], error[FLAGS_ERROR_SIZE];
    char *argv[16] = {"program"};
    int argc = 1;
    snprintf(words, sizeof words, "%s", line);
    for (char *word = strtok(words, " "); word; word = strtok(NULL, " ")) argv[argc++] = word;
    return flags_parse(FLAGS, argc, argv, error) ? "" : error;
}

static void every_kind_is_set(void **state) {
    (void)state;
    assert_string_equal(parse("--pieces 7 in.mtx --far=0.25 --cut strips --quiet --output=a=b"),
                        "");
    assert_string_equal(given.input, "in.mtx");
    assert_string_equal(given.output, "a=b");
    assert_int_equal(given.pieces, 7);
    assert_int_equal(given.cut, 1);
    assert_true(given.far == 0.25 && given.quiet);
}

static void errors_name_the_flag_and_the_cause(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"", "FILE is missing"},
        {"a b", "'b': one argument too many"},
        {"a --piece 3", "--piece: no such flag"},
        {"a --pieces", "--pieces: needs a value"},
        {"a --output --quiet", "--output: needs a value"},
        {"a --output=", "--output: the value is empty"},
        {"a --pieces 3x", "--pieces: '3x' is not a whole number"},
        {"a --pieces -3", "--pieces: -3 is outside the range 1 to 100"},
        {"a --pieces 18446744073709551617",
         "--pieces: 18446744073709551617 is outside the range 1 to 100"},
        {"a --far 0,5", "--far: '0,5' is not a number"},
        {"a --far nan", "--far: nan is outside the range 0 to 1"},
        {"a --cut rows", "--cut: 'rows' is not one of tiles|strips"},
        {"a --quiet=1", "--quiet: takes no value"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(parse(cases[i][0]), cases[i][1]);
}

static void help_shows_usage_and_defaults(void **state) {
    (void)state;
    given.pieces = 16;
    given.far = -1;
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    flags_help(FLAGS, "program", "Does things.", stream);
    fclose(stream);
    assert_contains(text, "Usage: program FILE [--pieces N] [--far X] [--cut tiles|strips]");
    assert_contains(text, "how many (default 16)\n");
    assert_contains(text, "how far\n");
    free(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_is_set),
        cmocka_unit_test(errors_name_the_flag_and_the_cause),
        cmocka_unit_test(help_shows_usage_and_defaults),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
