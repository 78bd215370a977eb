#include "common/text.h"
#include "common/files.h"
#include "common/numbers.h"
#include "common/random.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char *const ENDINGS[] = {"\n", "\r\n", "\r"};
enum { LINES = 60000 };

/* Lines of uneven length, each holding its own number, so that endings straddle every refill. */
static void write_numbered_lines(const char *ending) {
    FILE *file = fopen("lines", "wb");
    fputs("\xEF\xBB\xBF", file);
    for (int line = 1; line <= LINES; line++)
        if (line % 3 == 0)
            fprintf(file, "%*s%d%s", line % 5, "", line, line < LINES ? ending : "");
        else
            fprintf(file, "%s%s", line % 2 ? "\t# a comment" : "", ending);
    fclose(file);
}

static void lines_are_counted_under_any_ending(void **state) {
    (void)state;
    for (int i = 0; i < 3; i++) {
        write_numbered_lines(ENDINGS[i]);
        text_file text;
        assert_true(text_open(&text, "lines", '#'));
        for (int64_t line = 3, number = 0; line <= LINES; line += 3) {
            assert_true(text_next_line(&text) && text_integer(&text, "it", 0, LINES, &number));
            assert_true(number == line && text.line == line && text_end_line(&text));
        }
        assert_false(text_next_line(&text));
        text_close(&text);
        assert_string_equal(text.error, "");
    }
}

static void parts_make_up_the_lines_under_any_ending(void **state) {
    (void)state;
    write_numbered_lines("\n");
    char *expected = read_text("lines");
    for (int i = 0; i < 3; i++) {
        write_numbered_lines(ENDINGS[i]);
        text_file text;
        assert_true(text_open(&text, "lines", '\0'));
        const char *next = expected + 3;
        size_t length = 0;
        for (const char *part; (part = text_next_part(&text, &length)); next += length) {
            assert_memory_equal(part, next, length);
            if (!text.mid_line) assert_int_equal(next[length++], '\n');
        }
        assert_true(*next == '\0' && text_ok(&text));
        assert_int_equal(text.line, LINES);
        text_close(&text);
    }
    free(expected);
}

static void assert_unreadable(const char *path, const char *error) {
    text_file text;
    text_open(&text, path, '\0');
    while (text_next_line(&text)) continue;
    text_close(&text);
    assert_contains(text.error, error);
}

static void what_is_not_text_is_refused(void **state) {
    (void)state;
    assert_unreadable("absent", "absent: cannot open: No such file");
    assert_unreadable(".", ".: cannot read: Is a directory");
    write_bytes("wide", "\xFF\xFEx\0\n\0", 6);
    assert_unreadable("wide", "wide:1: not plain text");

    char *line = malloc(3 * TEXT_MAX_LINE);
    memset(line, 'x', 3 * TEXT_MAX_LINE);
    write_bytes("long", line, 3 * TEXT_MAX_LINE);
    free(line);
    assert_unreadable("long", "long:1: the line is longer than the limit");
}

static void numbers_match_the_c_library(void **state) {
    (void)state;
    for (int64_t i = 0; i < 100000; i++) {
        random_stream stream = random_for(5, i);
        int64_t whole = (int64_t)random_bits(&stream) >> random_below(&stream, 64), integer = 0;
        char word[64];
        snprintf(word, sizeof word, "%" PRId64, whole);
        assert_true(parse_integer(word, &integer) && integer == whole);

        snprintf(word, sizeof word, "%.*f", (int)random_below(&stream, 18), (double)whole * 1e-7);
        double real = 0, expected = strtod(word, NULL);
        assert_true(parse_real(word, &real));
        assert_memory_equal(&real, &expected, sizeof real);
    }
    static const char *const neither[] = {"", "-", ".", "-.", "1.2.3", "1e", "--1", "1,5"};
    for (size_t i = 0; i < COUNT_OF(neither); i++)
        assert_false(parse_integer(neither[i], &(int64_t){0}) ||
                     parse_real(neither[i], &(double){0}));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lines_are_counted_under_any_ending),
        cmocka_unit_test(parts_make_up_the_lines_under_any_ending),
        cmocka_unit_test(what_is_not_text_is_refused),
        cmocka_unit_test(numbers_match_the_c_library),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
