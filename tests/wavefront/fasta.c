/* The align example's FASTA reader, on files as people save them and on damaged ones. */
#include "align/fasta.h"
#include "common/random.h"
#include "shell/shell.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 3000 };

static char error[TEXT_ERROR_SIZE];

static void assert_reads(const char *text, const char *letters) {
    sequence read;
    write_text("in.fasta", text);
    if (!fasta_read("in.fasta", &read, error)) fail_msg("%s", error);
    assert_int_equal(read.length, strlen(letters));
    assert_memory_equal(read.letters, letters, strlen(letters));
    free(read.letters);
}

static void assert_rejects(const char *text, const char *cause) {
    sequence read;
    write_text("in.fasta", text);
    assert_false(fasta_read("in.fasta", &read, error));
    assert_contains(error, cause);
    assert_null(read.letters);
}

static void ordinary_forms_read_alike(void **state) {
    (void)state;
    assert_reads(">name and more\nACGT\nTTGA\n", "ACGTTTGA");
    assert_reads(">name\r\nacgt\r\nTTga", "ACGTTTGA");
    assert_reads(">name\rACGT\rTTGA\r", "ACGTTTGA");
    assert_reads("\xEF\xBB\xBF\n\n>caf\xC3\xA9 >1; x\n\n  ACGT TT\tGA  \n\n", "ACGTTTGA");
    assert_reads("; old-style comment\n>name\n;another\nACGTTTGA\n", "ACGTTTGA");
    assert_reads("ACGT\nTTGA\n", "ACGTTTGA");
    assert_reads(">protein\nmkv*\n", "MKV*");
}

static void a_line_may_be_a_whole_chromosome(void **state) {
    (void)state;
    const size_t length = 3 * TEXT_MAX_LINE;
    char *letters = calloc(length + 1, 1);
    assert_non_null(letters);
    assert_reads(memset(letters, 'G', length), letters);
    free(letters);
}

static void bad_files_name_the_line_and_cause(void **state) {
    (void)state;
    assert_rejects("", "holds no sequence");
    assert_rejects(">name\n\n", "holds no sequence");
    assert_rejects(">a\nACGT\r\n>b\nACGT\n", "in.fasta:3: a second sequence");
    assert_rejects("My sequences\n>a\nACGT\n", "in.fasta:2: there is text above");
    assert_rejects(">a\nACGT\nAC-T\n", "in.fasta:3: '-' is a gap");
    assert_rejects(">a\n1 acgt\n", "in.fasta:2: '1' is not a letter");
    assert_rejects(">a\nAC>b\n", "'>' is not a letter");
    assert_rejects(">a\nAC\x1B[0m\n", "the byte 0x1B");
    sequence read;
    assert_false(fasta_read("absent.fasta", &read, error));
    assert_contains(error, "absent.fasta: cannot open");
}

static void damaged_files_give_letters_or_a_reason(void **state) {
    (void)state;
    static const char sample[] = "; note\r\n>one sample\r\nACGTacgtNN\r\n\r\nTTGA ccga*\r\n";
    static const char telling[] = ">;\r\n \t*-aZ";
    const int64_t size = sizeof sample - 1;
    int accepted = 0;
    for (int round = 0; round < ROUNDS; round++) {
        random_stream random = random_for(5, round);
        char bytes[sizeof sample];
        memcpy(bytes, sample, sizeof sample);
        for (int64_t edits = 1 + random_below(&random, 4); edits > 0; edits--)
            bytes[random_below(&random, size)] =
                random_below(&random, 2) ? telling[random_below(&random, sizeof telling)]
                                         : (char)random_bits(&random);
        write_bytes("in.fasta", bytes,
                    (size_t)(size - random_below(&random, 2) * random_below(&random, size)));

        sequence read;
        const bool ok = fasta_read("in.fasta", &read, error);
        assert_int_equal(ok, error[0] == '\0');
        assert_in_range(read.length, ok, ok ? size : 0);
        for (int64_t i = 0; i < read.length; i++)
            assert_true(isupper((unsigned char)read.letters[i]) || read.letters[i] == '*');
        for (const char *c = error; *c; c++) assert_true(isprint((unsigned char)*c));
        accepted += ok;
        free(read.letters);
    }
    assert_in_range(accepted, ROUNDS / 10, ROUNDS - ROUNDS / 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ordinary_forms_read_alike),
        cmocka_unit_test(a_line_may_be_a_whole_chromosome),
        cmocka_unit_test(bad_files_name_the_line_and_cause),
        cmocka_unit_test(damaged_files_give_letters_or_a_reason),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
