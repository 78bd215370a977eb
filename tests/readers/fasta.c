#include "align/sequence.h"
#include "common/files.h"

#include <stdlib.h>
#include <string.h>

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
    assert_rejects("\x1F\x8B\x08", "if the file is compressed");
    assert_rejects("@read\nACGT\n+\nIIII\n", "in.fasta:1: '@' starts a FASTQ record");
    sequence read;
    assert_false(fasta_read("absent.fasta", &read, error));
    assert_contains(error, "absent.fasta: cannot open");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ordinary_forms_read_alike),
        cmocka_unit_test(a_line_may_be_a_whole_chromosome),
        cmocka_unit_test(bad_files_name_the_line_and_cause),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
